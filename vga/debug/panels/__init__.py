"""What each panel of the inspector shows, as data that needs no display."""
