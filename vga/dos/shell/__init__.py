"""COMMAND.COM, as far as batch files and C's `system` need it. It has no prompt.

The behaviour is that of Microsoft's published MS-DOS 4.0, except where a comment says otherwise. LOADHIGH, LOADFIX and
CHOICE came later, so they follow what DOS 6's manual is remembered to say.
"""

from vga.dos.shell.environment import first_variables
from vga.dos.shell.interpreter import Shell
from vga.dos.shell.launcher import shell_program

__all__ = ["Shell", "first_variables", "shell_program"]
