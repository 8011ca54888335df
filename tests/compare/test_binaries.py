"""The rule, on small binaries and their ports."""

from functools import partial

import pytest

import vga
from dos_programs import JMP, JNZ, JZ, Address, Jump, Label, assemble, call, data, dos, hook, leave, mov
from support import polling_read, takes_a_key_if_there_is_one, verdict
from vga.compare import limits


class TestBinaries:
    START = assemble(call(0x10, ax=0x13), "6800A0 07 31FF")  # push 0A000h, pop es, xor di, di
    DRAW, ERASE = "26C6050F", "26C60500 47"  # mov byte [es:di], 15; the same with 0, and inc di

    @pytest.fixture
    def binary(self, tmp_path):
        pytest.importorskip("numba")

        def build(*parts, mips=20):
            (tmp_path / "TEST.COM").write_bytes(assemble(*parts))
            return vga.binary(tmp_path / "TEST.COM", mips=mips)

        return build

    def walking(self, pause):
        return [self.START, Label("turn"), self.DRAW, pause, self.ERASE, "83FF08", Jump(JNZ, "turn"), leave()]

    @staticmethod
    def walker(pc, steps=range(8), pause=vga.PC.vsync):
        pc.int10(ax=0x13)
        for x in steps:
            pc.a000[x] = 15
            pause(pc)
            pc.a000[x] = 0

    @pytest.mark.parametrize("mips", [3, 60])
    @pytest.mark.parametrize(
        ("pause", "ports"),
        [
            (["F4"], vga.PC.halt),
            (["E460"], vga.PC.kbhit),
            ([mov(cx=20), "E461 E2FC"], lambda pc: pc.delay(1)),  # in al, 61h; loop
            (dos(ah=0x0B), vga.PC.kbhit),
            (dos(ah=0x2C), vga.PC.gettime),
            (call(0x1A, ah=0), vga.PC.gettime),
            (call(0x33, ax=3), lambda pc: pc.int33(ax=3)),
            (["1E 6A40 1F A16C00 1F"], vga.PC.gettime),  # mov ax, [40h:6Ch]
            (["1E 6A40 1F A11A00 1F"], vga.PC.kbhit),  # mov ax, [40h:1Ah]
        ],
        ids=["hlt", "port 60h", "port 61h", "DOS's key", "DOS's time", "ticks", "mouse", "40:6C", "key buffer"],
    )
    def test_any_wait_or_poll_shows_a_picture(self, binary, pause, ports, mips):
        original, port = binary(self.walking(pause), mips=mips), partial(self.walker, pause=ports)
        assert verdict(original, port) == (True, 9)
        assert not vga.compare(original, partial(port, steps=range(0, 8, 2)))

    @pytest.mark.parametrize("mips", [3, 60])
    def test_a_counting_loop_is_no_wait_but_its_animation_counts(self, binary, mips):
        original = binary(self.walking([mov(cx=1000), "E2FE"]), mips=mips)  # loop $
        assert vga.compare(original, self.walker)
        assert vga.compare(original, partial(self.walker, steps=range(0, 8, 2))).same is None

    @pytest.mark.parametrize(("retraces", "same"), [(35, True), (1, False), (40, False)])
    def test_retraces_are_counted(self, binary, retraces, same):
        wait = [mov(cx=35, dx=0x3DA), "EC A808 75FB EC A808 74FB E2F4"]  # until out of retrace, until in it; loop
        port = partial(self.walker, pause=lambda pc: [pc.vsync() for _ in range(retraces)])
        assert vga.compare(binary(self.walking(wait)), port).same is same

    def test_a_pixel_that_the_port_draws_last_is_reported_in_its_own_picture(self, binary):
        def spoilt(pc):
            pc.a000[99] = 4 * (pc.a000[2] == 15)
            pc.halt()

        difference = vga.compare(binary(self.walking(["F4"])), partial(self.walker, pause=spoilt)).difference
        assert (difference.picture, difference.pixel, difference.count) == (3, (99, 0), 1)

    @pytest.mark.parametrize("halts", [0, 1])
    @pytest.mark.parametrize("mips", [3, 60])
    def test_the_port_gets_a_reading_that_the_original_takes_long_after_drawing(self, binary, mips, halts):
        count = [mov(bp=60), "31C9 E2FE 4D 75F9"]  # 60 times 65536 turns
        seeded = [call(0x1A, ah=0), dos(ah=8), "26891602 00", leave()]  # mov [es:2], dx
        original = binary(self.START, self.DRAW, "F4" * halts, count, seeded, mips=mips)

        def port(pc):
            pc.int10(ax=0x13)
            pc.a000[0] = 15
            if halts:
                pc.halt()
            seed = pc.int1a(ah=0).dx
            pc.getch()
            pc.a000.word[2] = seed

        assert verdict(original, port, keys=[(1, "a")]) == (True, 2)

    def test_redrawing_while_it_waits_is_not_taken_for_a_matter_of_speed(self, binary, monkeypatch):
        monkeypatch.setattr(limits, "MOST_SIZE", 100_000)
        redraw = [mov(cx=4000, al=1), "F3AA 31FF", self.DRAW, "F4"]  # rep stosb; xor di, di
        loop = [Label("turn"), redraw, call(0x16, ah=1), Jump(JZ, "turn")]
        original = binary(self.START, loop, "47", self.DRAW, leave())

        def port(pc):
            pc.int10(ax=0x13)
            while not pc.kbhit():
                pc.a000.fill(1, 0, 4000)
                pc.a000[0] = 15
                pc.halt()
            pc.a000[2] = 15

        assert verdict(original, port, keys=[(1, "a")]) == (False, 1)

    @pytest.mark.parametrize(
        ("seed", "ports"),
        [(dos(ah=0x2C), lambda pc: pc.gettime()[3]), (["8B166C00"], lambda pc: pc.segment(0x40)[0x6C])],
        ids=["Randomize", "the tick count"],
    )
    def test_a_seed_right_after_a_library_s_timing_of_its_delay(self, binary, seed, ports):
        timing = ["6A40 1F A16C00 050200", Label("wait"), "3B066C00", Jump(JNZ, "wait")]  # for two ticks
        original = binary(self.START, timing, seed, "2688160500", self.DRAW, leave())  # mov [es:5], dl

        def port(pc):
            pc.int10(ax=0x13)
            pc.a000[5], pc.a000[0] = ports(pc), 15

        assert verdict(original, port) == (True, 1)

    def test_a_port_that_draws_at_each_tick_keeps_in_step(self, binary):
        draw = ["39DA 7407 89D3", self.DRAW, "47"]  # unless DX is BX: mov bx, dx; draw; inc di
        original = binary(
            self.START, Label("turn"), call(0x1A, ah=0), draw, call(0x16, ah=1), Jump(JZ, "turn"), leave()
        )

        def port(pc):
            pc.int10(ax=0x13)
            x = seen = 0
            while True:
                if (ticks := pc.int1a(ah=0).dx) != seen:
                    pc.a000[x], x, seen = 15, x + 1, ticks
                if pc.kbhit():
                    break

        assert verdict(original, port, keys=[(90, "a")]) == (True, 91)

    def test_the_report_has_the_original_s_next_picture_and_not_its_last(self, binary):
        original = binary(self.START, dos(ah=0x2C), self.DRAW, "F4", leave())

        def port(pc):
            pc.int10(ax=0x13)
            pc.a000[9] = 15
            pc.halt()

        assert vga.compare(original, port).difference.count == 2

    def test_the_port_gets_the_original_s_noise(self, binary):
        original = binary(self.START, mov(cx=50), "E440 AA E2FB", leave())  # in al, 40h; stosb; loop

        def port(pc):
            pc.int10(ax=0x13)
            for x in range(50):
                pc.a000[x] = pc.inp(0x40)

        assert verdict(original, port) == (True, 1)

    def test_a_timeout_on_the_bios_s_tick_count_may_not_be_skipped(self, binary):
        timeout = ["6A40 1F A16C00 050900", Label("wait"), "3B066C00", Jump(JNZ, "wait")]  # until it is nine more
        original = binary(self.START, self.DRAW, "F4 47", self.DRAW, timeout, "47", self.DRAW, leave())

        def port(ms, pc):
            pc.int10(ax=0x13)
            pc.a000[0] = 15
            pc.halt()
            pc.a000[1] = 15
            pc.delay(ms)
            pc.a000[2] = 15

        assert verdict(original, partial(port, 495)) == (True, 3)
        assert verdict(original, partial(port, 20)) == (False, 2)

    @pytest.mark.parametrize("wait", [call(0x16, ah=0), dos(ah=7), dos(ah=8)], ids=["BIOS", "getch", "DOS"])
    def test_the_port_must_wait_for_a_key_too(self, binary, wait):
        original = binary(self.START, self.DRAW, wait, "47", self.DRAW, leave())

        def port(wait, pc):
            pc.int10(ax=0x13)
            pc.a000[0] = 15
            wait(pc)
            pc.a000[1] = 15

        for ports_wait, expected in ((polling_read, (True, 2)), (takes_a_key_if_there_is_one, (False, 1))):
            assert verdict(original, partial(port, ports_wait), keys=[(1, "a")]) == expected

    def test_one_that_animates_with_no_pause_passes_through_the_port_s_pictures(self, binary):
        fill = [mov(cx=20000), "31FF F3AA FEC0"]  # xor di, di; rep stosb; inc al
        original = binary(self.START, mov(al=1), Label("turn"), fill, "3C64", Jump(JNZ, "turn"), leave())

        def port(pc):
            pc.int10(ax=0x13)
            for colour in range(1, 100):
                pc.a000.fill(colour, 0, 20000)
                pc.vsync()

        assert verdict(original, port) == (True, 99)

    def test_counting_until_a_tick_depends_on_the_cpu_s_speed_however_late(self, binary):
        count = ["6A40 1F A16C00", "43 3B066C00 74F9", "26891E2000 26C606240001"]  # inc bx until the tick; show BX
        original = binary(self.walking(["F4"])[:-1], count, "F4", leave())

        def port(pc):
            self.walker(pc, pause=vga.PC.halt)
            pc.gettime()
            pc.a000[99] = 1
            pc.halt()

        result = vga.compare(original, port)
        assert (result.same, result.matched) == (None, 9)
        assert "not the same at 20 and at 60" in result.reason

    def test_a_picture_that_comes_back_at_the_end_is_no_matter_of_speed(self, binary):
        original = binary(self.walking([])[:1], "26C606640001", self.walking([])[1:])  # a backdrop, first

        def port(pc):
            pc.int10(ax=0x13)
            pc.a000[100] = 1
            for x in (0, 50):
                pc.vsync()
                pc.a000[x] = 15

        assert vga.compare(original, port).same is False

    def test_counting_until_retrace_depends_on_the_cpu_s_speed(self, binary):
        count = [mov(dx=0x3DA), "43 EC A808 74FA", "26891E0000 26C606040001"]  # inc bx until retrace; show BX
        assert "not the same at 20 and at 60" in vga.compare(binary(self.START, count, leave()), self.walker).reason

    def test_pictures_that_depend_on_the_cpu_s_speed_cannot_be_judged(self, binary):
        count = [Label("count"), "43 803E", Address("flag"), "00", "BE0002 8904 894402 894404", Jump(JZ, "count")]
        show = ["26891E0000 26C606040001", dos(ah=8), leave()]  # mov [es:0], bx; mov byte [es:4], 1
        handler = [Label("tick"), "2EFE06", Address("flag"), "CF", data("flag", b"\0"), "0000"]
        original = binary(
            hook(0x1C, "tick"), self.START, count, show, handler, Label("old tick"), Label("old tick segment"), "0000"
        )
        result = vga.compare(original, self.walker)
        assert result.same is None
        assert "not the same at 20 and at 60 MIPS" in result.reason

    @pytest.mark.parametrize("mips", [3, 60])
    def test_an_arrow_at_port_60h_is_seen_by_the_same_poll(self, binary, mips):
        original = binary(self.START, Label("turn"), self.DRAW, "47 E460 3C4D", Jump(JNZ, "turn"), leave(), mips=mips)

        def port(pc):
            pc.int10(ax=0x13)
            for x in range(100):
                pc.a000[x] = 15
                if pc.inp(0x60) == 0x4D:
                    break

        assert verdict(original, port, keys=[(5, "right")]) == (True, 6)  # it looks once in vain

    def test_randomize_gives_both_one_seed(self, binary):
        # As Turbo Pascal does it, after two other reads: the seed's words are CX and DX.
        seed = [dos(ah=0x2C)] * 3, "26890E0000 2689160200"
        original = binary(self.START, mov(cx=9), "F4 E2FD", *seed, Label("idle"), "F4", Jump(JMP, "idle"))

        def port(pc):
            pc.int10(ax=0x13)
            pc.delay(470)
            pc.gettime(), pc.gettime(), pc.pascal_randomize()
            pc.a000.dword[0] = pc.rand_seed
            assert pc.rand_seed & 0xFFFF == 12 << 8 | 34  # the hour and the minute
            pc.delay(60000)

        assert verdict(original, port) == (True, 1)
