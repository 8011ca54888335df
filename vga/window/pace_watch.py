"""Finds out why a program is behind the wall clock, by sampling where it is."""

import dis
import sys
from collections import Counter
from collections.abc import Callable
from types import CodeType, FrameType

from vga.debug.tracing.python_locator import is_ours, source_line
from vga.fast import THUNK_MARK
from vga.fast.decorator import is_decorated
from vga.native.compiler import INSTALL_ADVICE
from vga.session.controls import Controls, CpuSpeed
from vga.session.interruption.watchdog import in_debugger_or_compiler
from vga.ticks import TICKS_PER_SECOND

_SPELL_SECONDS, _SPELL_SAMPLES = 0.7, 20  # the least for a spell; a stalled host gives too few samples to count
_FULL_SPEED = 0.95  # emulated seconds for each real second
_COSTLY_SHARE = 0.15  # tracing is turned off if more of the samples than this are in the tracer
_SPELLS_BEFORE_ADVICE = 3
_HEADROOM = 0.8  # the advice for a slow binary is this share of the MIPS that the host reached
_TRACING_MODULES = ("vga.debug.tracing.tracer", "vga.debug.tracing.traced_stores")
_LIBRARIES = sys.stdlib_module_names | {"vga", "numpy"}


class PaceWatch:
    """Turns tracing off if tracing makes the program late. Otherwise gives the user advice, once.

    The program is judged after each *spell*: most of a second in which the window's loop never had time to sleep.
    """

    def __init__(self, controls: Controls, say: Callable[[str], None], may_stop_tracing: bool) -> None:
        self._controls, self._say = controls, say
        self.may_stop_tracing = may_stop_tracing
        self._should_stop_tracing = self._has_advised = False
        self.rest()

    def rest(self) -> None:
        """Forget the samples and the slow spells, as when the program has caught up or is paused."""
        self._slow_spells, self._has_waited = 0, False
        self._began: tuple[float, int] | None = None  # the wall clock and the tick at the spell's start
        self._samples = self._in_tracer = 0
        self._in_routine: Counter[CodeType] = Counter()  # samples with each of the program's routines on the stack
        self._depths: dict[CodeType, int] = {}  # how deep in the stack each routine was
        self._at_instruction: Counter[tuple[CodeType, int]] = Counter()  # samples by the innermost routine and offset

    def sample(self, now: float, frame: FrameType | None) -> None:
        """Take one sample. A signal handler calls this while the program is late, with the frame it interrupted."""
        if in_debugger_or_compiler(frame):
            self.rest()
            return
        self._began = self._began or (now, self._controls.tick)
        self._count(frame)
        seconds = now - self._began[0]
        if seconds >= _SPELL_SECONDS and self._samples >= _SPELL_SAMPLES:
            self._judge((self._controls.tick - self._began[1]) / TICKS_PER_SECOND / seconds)
        # In the program's own code no access is half done, so the tracer can be taken away.
        if frame and str(frame.f_globals.get("__name__")).partition(".")[0] not in _LIBRARIES:
            self.act()

    def act(self) -> None:
        """Turn tracing off, if the last spell called for that. Call this only between two accesses."""
        if self._should_stop_tracing and self.may_stop_tracing and self._controls.can_stop_tracing:
            self._controls.set_tracing(False)
            self._say("Tracing is off: it was costing the frame rate. Ctrl+T turns it on for good.")
            self.rest()
        self._should_stop_tracing = False

    def _count(self, frame: FrameType | None) -> None:
        """Add one sample of the stack to the spell's counts."""
        frames = []
        while frame:
            frames.append(frame)
            frame = frame.f_back
        program = [frame for frame in frames if not is_ours(frame.f_code)] if self._controls.in_program else []
        self._samples += 1
        self._in_tracer += any(frame.f_globals.get("__name__") in _TRACING_MODULES for frame in frames)
        self._in_routine.update(dict.fromkeys((frame.f_code for frame in program), 1))
        self._depths |= {frame.f_code: depth for depth, frame in enumerate(reversed(program))}
        self._at_instruction.update([(frame.f_code, frame.f_lasti) for frame in program[:1]])

    def _judge(self, speed: float) -> None:
        """End a spell, whose `speed` is emulated time over real time.

        At speed 0 the program is calculating, or stuck, and has no rate to keep.
        """
        is_slow, controls = 0 < speed < _FULL_SPEED, self._controls
        slow_spells = self._slow_spells + 1 if is_slow else 0
        has_waited = controls.has_waited() or self._has_waited
        # A binary is traced in compiled code, where samples cannot see it.
        costly = self._in_tracer > _COSTLY_SHARE * self._samples or (is_slow and controls.cpu_speed is not None)
        if speed < _FULL_SPEED and costly and self.may_stop_tracing and controls.can_stop_tracing:
            self._should_stop_tracing = True
        elif slow_spells >= _SPELLS_BEFORE_ADVICE and not self._has_advised:
            self._has_advised = True
            cpu = controls.cpu_speed
            advice = self._advice_for_binary(cpu, speed) if cpu else self._advice_for_port(has_waited)
            self._say(f"The program runs at {speed:.0%} of its rate. {advice}")
        self.rest()
        # A wait seen in the first slow spell may date from before the program became slow, so it is not carried on.
        self._slow_spells, self._has_waited = slow_spells, has_waited and slow_spells > 1

    def _advice_for_binary(self, cpu: CpuSpeed, speed: float) -> str:
        if not cpu.is_compiled:
            return f"Its CPU runs uncompiled: {INSTALL_ADVICE}."
        slower = f"try --mips {max(1, int(_HEADROOM * cpu.mips * speed))}"
        if self._controls.tracing:
            return f"Turn tracing off with Ctrl+T once no breakpoint is set, or {slower}."
        return f"This computer cannot keep up with {cpu.mips:g} MIPS: {slower}."

    def _advice_for_port(self, has_waited: bool) -> str:
        if self._in_tracer > self._samples / 2:
            return "Most of the time goes in tracing, which Ctrl+T turns off once no breakpoint is set."
        if not self._at_instruction:
            return "The time goes in the window: try a smaller one, or close the inspector."
        # Name the innermost routine that is in most samples and has a loop. That passes over helpers such as putpixel.
        busy = [code for code, samples in self._in_routine.items() if samples > self._samples / 2]
        busy.sort(key=self._depths.__getitem__, reverse=True)
        looping = [code for code in busy if any("BACKWARD" in op.opname for op in dis.get_instructions(code))]
        innermost, offset = self._at_instruction.most_common(1)[0][0]
        compiled = sum(count for (code, _), count in self._at_instruction.items() if code.co_qualname == THUNK_MARK)
        routine = looping[0] if looping else innermost
        where, advice = source_line(routine, 0).brief, f"put @vga.fast on {routine.co_name}"
        if compiled > self._samples / 2:
            where = f"{source_line(innermost, offset).brief}, which is compiled"
            advice = "see what stays slow, under Speed in the porting guide"
        elif any(map(is_decorated, busy)) and not any(code.co_qualname == THUNK_MARK for code in self._in_routine):
            advice = f"have @vga.fast compile it: leave out --no-fast and --pdb, or {INSTALL_ADVICE}"
        if has_waited:
            return f"Most of the time goes in {where}: {advice}."
        pacing = "nothing paces it: put pc.vsync() or pc.delay(ms) in the main loop"
        return f"Most of the time goes in {where}, and {pacing}. If it is slow still, {advice}."
