"""Obeying lines, one after another."""

import re
from pathlib import PureWindowsPath

from vga.bios.steps import Steps, Wait
from vga.dos.console import Break
from vga.dos.errors import Fatal, Refusal
from vga.dos.files import DosError
from vga.dos.files.tree import File
from vga.dos.kernel import Kernel
from vga.dos.processes import BY_CTRL_C, ENVIRONMENT, TAIL
from vga.dos.shell.batch import Batch, CommandList
from vga.dos.shell.control import command_if_true, turns_of_loop
from vga.dos.shell.copying import Copier
from vga.dos.shell.environment import Environment
from vga.dos.shell.errors import CommandFailed, UnsupportedCommand
from vga.dos.shell.file_commands import FILE_COMMANDS, FileCommands
from vga.dos.shell.launcher import LONGEST_TAIL, Launcher
from vga.dos.shell.redirection import ERRORS, change_terminal, redirect
from vga.dos.shell.screen import clear_screen, set_mode
from vga.dos.shell.syntax import DELIMITERS, Stage, split_keyword, split_program, stages_of, words_of
from vga.dos.shell.terminal import Terminal
from vga.machine.clock import Clock
from vga.ticks import MICROSECOND
from vga.x86.cpu import Cpu

_LINE_TICKS = 100 * MICROSECOND
_DEEPEST_CALL = 50
_UNSUPPORTED = ("DATE", "DIR", "TIME", "TRUENAME", "VOL")
_WITHOUT_EFFECT = ("REM", "CHCP", "PROMPT", "VERIFY")
_LOADER_SWITCHES = re.compile(r"\A(?:[ \t]*[/-][^ \t]*)*")  # of LOADHIGH, and of DOSBox's LOADFIX


class Shell:
    """One running copy."""

    def __init__(self, cpu: Cpu, kernel: Kernel, clock: Clock) -> None:
        self._kernel, self._clock, self._psp = kernel, clock, kernel.files.psp
        try:
            strings = kernel.processes.variables(kernel.memory.word(self._psp, ENVIRONMENT))
        except Refusal:
            strings = b""
        self._environment, self._terminal = Environment(strings), Terminal(kernel, clock)
        self._launcher = Launcher(cpu, kernel, self._environment)
        self._file_commands = FileCommands(kernel.drive, kernel.files, self._terminal)
        self._scripts = [CommandList([], echoes=True)]  # the running one last, after those that called it
        self._error_level = 0

    def run_file(self, path: str, tail: str) -> Steps[None]:
        """Run one program or batch file, and end with the last exit code."""
        yield from self._start(path, path, tail, is_first=True)
        yield from self._run_scripts()
        self._kernel.processes.end(self._error_level)

    def run_tail(self) -> Steps[None]:
        """Run the command that follows /C."""
        tail = self._kernel.memory.string(self._psp, TAIL + 1, b"\r", LONGEST_TAIL).decode("cp437")
        if not (option := re.search("/C", tail, re.IGNORECASE)):
            raise Fatal("started COMMAND.COM without /C, and there is no DOS prompt")
        self._scripts[0].queued.append("@" + tail[option.end() :].lstrip(f"{DELIMITERS}@"))
        yield from self._run_scripts()
        self._kernel.processes.end(0)

    def _run_scripts(self) -> Steps[None]:
        while self._scripts:
            script = self._scripts[-1]
            try:
                try:
                    yield from self._obey_next_line(script)
                except (CommandFailed, DosError) as complaint:
                    yield from self._terminal.say(str(complaint), handle=ERRORS)
            except Break:  # DOS would ask whether to end the batch job
                self._scripts.clear()
                yield from self._kernel.console.show_break()
            except UnsupportedCommand as what:
                raise Fatal(f"uses {what}{script.place}, which this DOS's shell does not support") from None

    def _obey_next_line(self, script: CommandList) -> Steps[None]:
        if (line := script.next_line(self._environment.variables)) is None:
            self._scripts.pop()
            return
        self._clock.spend(_LINE_TICKS)
        yield Wait(self._clock.now)
        if script.echoes and not line.startswith("@"):
            yield from self._terminal.say(f"\r\n{self._kernel.drive.full_path('.')}>{line}")
        keyword, rest = split_keyword(line := line.removeprefix("@"))
        # DOS obeys redirection even within a remark. Here only a bare REM does, as in `rem > empty.txt`.
        if keyword != "REM" or rest.lstrip(DELIMITERS).startswith((">", "|")):
            yield from self._obey_pipeline(stages_of(line))

    def _obey_pipeline(self, stages: list[Stage]) -> Steps[None]:
        """As in DOS, each command runs to its end before the next reads what it wrote."""
        script, pipes = self._scripts[-1], [File(self._kernel.drive.space) for _ in stages[1:]]
        turns = len(script.queued)
        try:
            for stage, source, target in zip(stages, [None, *pipes], [*pipes, None], strict=True):
                if not (self._scripts and (yield from self._obey_stage(stage, source, target))):
                    break
                if pipes and self._scripts and (self._scripts[-1] is not script or len(script.queued) != turns):
                    raise UnsupportedCommand("a batch file or FOR in a pipe")
        finally:
            for pipe in pipes:
                pipe.release()

    def _obey_stage(self, stage: Stage, source: File | None, target: File | None) -> Steps[bool]:
        """Returns False if a condition failed. Redirection comes first, so even then `>` empties its file."""
        undoings = redirect(self._kernel.files, stage, source, target)
        failure, command = None, None
        try:
            command, is_call = self._after_prefixes(stage.text)
            if command is not None:
                yield from self._obey(command, stage, is_call)
        except (CommandFailed, DosError, Break) as error:  # not `finally`, which would also run in a closed machine
            failure = error
        for undo in undoings:
            undo()
        if failure:
            raise failure
        return command is not None

    def _after_prefixes(self, text: str) -> tuple[str | None, bool]:
        """The command that follows any IF and CALL, or None if a condition fails; and whether there was a CALL."""
        command: str | None = text
        is_call = False
        while command is not None and (parts := split_keyword(command))[0] in ("IF", "CALL"):
            is_call |= parts[0] == "CALL"
            command = command_if_true(parts[1], self._kernel.drive, self._error_level) if parts[0] == "IF" else parts[1]
        return command, is_call

    def _obey(self, command: str, stage: Stage, is_call: bool) -> Steps[None]:
        kernel, terminal, script = self._kernel, self._terminal, self._scripts[-1]
        keyword, rest = split_keyword(command)
        argument = rest.strip(" \t").upper()
        match keyword:
            case _ if keyword in _WITHOUT_EFFECT:
                pass
            case _ if keyword in _UNSUPPORTED:
                raise UnsupportedCommand(keyword)
            case _ if keyword in FILE_COMMANDS:
                yield from self._file_commands.obey(keyword, rest)
            case "COPY":
                yield from Copier(kernel.drive, terminal, kernel.files.now()).copy(rest)
            case "ECHO" if argument in ("ON", "OFF"):
                script.echoes = argument == "ON"
            case "ECHO":
                yield from terminal.say(rest[1:] if argument else f"ECHO is {'on' if script.echoes else 'off'}")
            case "BREAK" if argument:
                kernel.always_checks_for_break = argument.lstrip("= ") == "ON"
            case "BREAK":
                yield from terminal.say(f"BREAK is {'on' if kernel.always_checks_for_break else 'off'}")
            case "CLS":
                yield from clear_screen(kernel)
            case "CTTY":
                change_terminal(kernel.files, rest)
            case "PAUSE":
                yield from terminal.pause()
            case "VER":
                yield from terminal.say("\r\nDOS version 5.00\r\n")
            case "SET":
                yield from terminal.say(*self._environment.set(rest))
            case "PATH":
                yield from terminal.say(*self._environment.path(rest))
            case "FOR":
                output = f">>{stage.target}" if stage.target else ""  # which the FOR itself has emptied, after a `>`
                output += f"<{stage.source}" if stage.source else ""
                script.queued.extendleft(turn + output for turn in reversed(turns_of_loop(rest, kernel.drive)))
            case "GOTO":
                script.go_to(rest)
            case "SHIFT":
                del script.parameters[:1]
            case "EXIT":
                self._scripts.clear()
            case "LH" | "LOADHIGH":  # there is no upper memory, so the program is loaded low
                yield from self._run_external(_LOADER_SWITCHES.sub("", rest), is_call)
            case _:
                yield from self._run_external(command, is_call)

    def _run_external(self, command: str, is_call: bool, above_64_kib: bool = False) -> Steps[None]:
        """CHOICE, LOADFIX, MODE, MORE and MOVE were programs, so a file of that name comes first."""
        name, tail = split_program(command)
        stem = PureWindowsPath(name.upper()).stem
        if name[1:2] == ":" and name[0] not in "Cc" and name[2:] in ("", "\\"):
            raise CommandFailed("Invalid drive specification")
        if name.upper() in ("", "C:", "C:\\"):
            return
        if path := self._launcher.find(name):
            self._kernel.post_mortem.note_opening(path, to_run=True)
            yield from self._start(path, name, tail, is_call, above_64_kib)
        elif stem == "CHOICE":
            self._error_level = yield from self._terminal.choice(tail)
        elif stem == "MODE":
            yield from set_mode(tail)
        elif stem == "MOVE":
            yield from self._file_commands.obey(stem, tail)
        elif stem == "MORE":
            yield from self._terminal.more()
        elif stem == "LOADFIX" and not above_64_kib:
            yield from self._run_external(_LOADER_SWITCHES.sub("", tail), is_call, above_64_kib=True)
        else:
            self._kernel.post_mortem.note_missing_command(name.upper())
            raise CommandFailed("Bad command or file name")

    def _start(
        self, path: str, name: str, tail: str, is_call: bool = False, above_64_kib: bool = False, is_first: bool = False
    ) -> Steps[None]:
        if not path.upper().endswith(".BAT"):
            how, self._error_level = divmod((yield from self._launcher.run(path, tail, above_64_kib, is_first)), 256)
            if how == BY_CTRL_C:
                self._scripts.clear()
            return
        if len(self._scripts) > _DEEPEST_CALL and is_call:
            raise UnsupportedCommand(f"CALL more than {_DEEPEST_CALL} deep")
        caller = self._scripts[-1] if is_call else self._scripts.pop()
        self._scripts.append(Batch(self._kernel.drive, path, [name, *words_of(tail)], caller.echoes))
