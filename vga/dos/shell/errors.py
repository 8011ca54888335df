"""How a command fails."""


class CommandFailed(Exception):
    """The shell prints the message on standard error, as DOS's would, and goes on with the next line."""


class UnsupportedCommand(Exception):
    """The run ends. The message names what was used."""
