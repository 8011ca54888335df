"""INT 10h and the other services, for any kind of program. They reach the card only by ports and memory."""
