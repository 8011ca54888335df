"""What the measured cases cannot show: blame, findings, Python's arguments and Pascal's names."""

import numpy as np
import pytest

import vga
from borland_cases import page
from support import shown
from vga import borland
from vga.borland import Graphics


def started(driver=borland.VGA, mode=borland.VGAHI):
    pc = vga.PC()
    graphics = Graphics(pc)
    graphics.initgraph(driver, mode)
    return pc, graphics


@pytest.mark.parametrize("mode", [(borland.VGA, borland.VGAHI), (borland.CGA, borland.CGAC1)])
def test_blame_names_the_line_of_each_pixel_within_one_byte(mode):
    def main(pc):
        g = Graphics(pc)
        g.initgraph(*mode)
        g.putpixel(0, 0, 1)
        image = g.getimage(0, 0, 0, 0)
        g.cleardevice()
        g.bar(9, 10, 40, 20)
        g.line(10, 0, 10, 30)
        g.putpixel(11, 15, 2)
        g.putimage(13, 15, image, borland.COPY_PUT)
        g.circle(100, 50, 10)
        g.floodfill(100, 50, g.getcolor())
        pc.getch()

    session = shown(main, trace=True)
    points = [*((x, 15) for x in range(8, 15)), (90, 50), (91, 50), (89, 50)]
    calls = [session.blame(x, y).source.text.partition("(")[0].removeprefix("g.") for x, y in points]
    assert " ".join(calls) == "cleardevice bar line putpixel bar putimage bar circle floodfill cleardevice"


def test_large_fills_under_the_beam_are_no_finding_and_the_program_s_own_still_are():
    def main(pc):
        g = Graphics(pc)
        g.initgraph()
        for colour in range(1, 30):
            g.setfillstyle(borland.SOLID_FILL, colour)
            g.bar(0, 0, 639, 479)
            g.cleardevice()
        for value in range(30):
            pc.a000.fill(value, 0, 38400)

    session = vga.start(main, bus="isa")
    session.run_until(lambda session: session.finished)
    assert [(finding.kind, finding.source.text) for finding in session.findings] == [
        ("tearing", "pc.a000.fill(value, 0, 38400)")
    ]


@pytest.mark.parametrize("draw", ["bar(3, 3, 30, 9)", "line(0, 3, 9, 9)", "putimage(3, 3, g.getimage(0, 0, 9, 9), 1)"])
def test_the_program_can_store_bytes_of_its_own_between_calls(draw):
    pc, g = started()
    g.setwritemode(borland.XOR_PUT)
    g.setfillstyle(borland.HATCH_FILL, 5)
    eval(f"g.{draw}")
    pc.a000[8000] = 0x81
    assert page(pc)[100, :8].tolist() == [15, 0, 0, 0, 0, 0, 0, 15]


def test_pascal_s_names_and_arrays_of_points_draw_the_same():
    (c_pc, c), (pascal_pc, pascal) = started(), started(borland.Detect, 0)
    c.setfillstyle(borland.XHATCH_FILL, borland.LIGHTRED)
    c.fillpoly(3, [1, 2, 90, 30, 20, 70])
    pascal.SetFillStyle(borland.XHatchFill, borland.LightRed)
    pascal.FillPoly(3, [(1, 2), (90, 30), (20, 70), (5, 5)])
    assert page(c_pc).any()
    assert (page(c_pc) == page(pascal_pc)).all()
    with pytest.raises(AttributeError, match="SetColour"):
        pascal.SetColour(1)


def test_a_constant_has_one_value_in_both_languages():
    by_letters = {}
    for name in set(borland.__all__) - {"CurrentDriver"}:
        value = getattr(borland, name)
        assert by_letters.setdefault(name.replace("_", "").upper().replace("LN", "LINE"), value) == value, name


def test_arguments_are_converted_as_by_c_s_prototypes():
    _, g = started()
    g.moveto(-3.9, np.uint8(200))
    g.moverel(65536 + 1, np.float32(100.5))
    assert (g.getx(), g.gety()) == (-2, 300)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda g: g.line("1", 2, 3, 4), TypeError, "must be an integer"),
        (lambda g: g.outtextxy(0, 0, 42), TypeError, "use str"),
        (lambda g: g.drawpoly(3, [1, 2, 3, 4]), ValueError, "need 6 coordinates"),
        (lambda g: g.setfillpattern([1, 2], 1), ValueError, "8 bytes"),
        (lambda g: g.putimage(0, 0, g.getimage(0, 0, 9, 9)[:30], 0), ValueError, "needs 84 bytes"),
        (lambda g: g.getimage(0, 0, 30000, 30000), ValueError, "larger than the screen"),
        (lambda g: g.closegraph() or g.circle(9, 9, 5), RuntimeError, "call initgraph"),
    ],
)
def test_a_mistake_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call(started()[1])


@pytest.mark.parametrize(("driver", "mode", "code"), [(borland.HERCMONO, 0, -2), (borland.VGA, 7, -10), (40, 0, -4)])
def test_initgraph_gives_its_error_and_stays_in_text(driver, mode, code):
    pc = vga.PC()
    g = Graphics(pc)
    assert (g.initgraph(driver, mode), g.graphresult(), pc.int10(ah=0x0F).al) == ((code, mode), code, 3)
    with pytest.raises(RuntimeError, match=g.grapherrormsg(code).partition(" (")[0]):
        g.cleardevice()


def test_restorecrtmode_and_closegraph_go_back_to_the_first_mode():
    pc = vga.PC()
    pc.int10(ax=1)
    g, modes = Graphics(pc), []
    for step in (g.initgraph, g.restorecrtmode, lambda: g.setgraphmode(1), g.initgraph, g.closegraph):
        step()
        modes.append(pc.int10(ah=0x0F).al)
    assert modes == [0x12, 1, 0x10, 0x12, 1]


def test_a_cga_image_has_the_measured_layout_and_moves_to_any_column():
    pc, g = started(borland.CGA, borland.CGAC0)
    g.setfillstyle(borland.SOLID_FILL, 1)
    g.bar(0, 0, 40, 1)
    g.putpixel(3, 0, 2)
    image = g.getimage(1, 0, 9, 1)
    assert image[:10].hex() == "08000100595540555540"
    g.putimage(102, 51, image, borland.NOT_PUT)
    assert page(pc)[51, 101:112].tolist() == [0, 2, 2, 1, 2, 2, 2, 2, 2, 2, 0]


def test_the_second_page_at_480_rows_begins_where_the_first_ends():
    pc, g = started()
    g.setactivepage(1)
    g.putpixel(0, 0, 15)
    assert (page(pc).any(), pc.a000[38400]) == (False, 0x80)


def test_the_calls_draw_and_are_blamed_the_same_in_a_fast_routine():
    def draw(g, crt):
        for step in range(8):
            g.SetColor(step + 1)
            g.line(0, 9 * step, 300, 200)
            g.pieslice(400, 200, 45 * step, 45 * step + 30, 50.5)
            g.putpixel(step, 300, g.getpixel(0, 9 * step))
            crt.TextAttr += 1

    def program(routine):
        def main(pc):
            g = Graphics(pc)
            g.initgraph()
            routine(g, borland.Crt(pc))
            pc.getch()

        return main

    assert vga.compare(program(draw), program(vga.fast(draw)), pictures=2)
    assert shown(program(vga.fast(draw)), trace=True).blame(7, 300).source.text.startswith("g.putpixel")


def test_records_have_the_field_names_of_pascal_s_graph_unit():
    _, g = started()
    g.SetViewPort(1, 2, 30, 40, borland.ClipOn)
    g.SetLineStyle(borland.UserBitLn, 0xF0F0, borland.ThickWidth)
    g.SetFillStyle(borland.HatchFill, borland.Red)
    g.SetTextStyle(borland.DefaultFont, borland.VertDir, 3)
    g.SetPalette(1, 9)
    g.Arc(20, 21, 0, 90, 10)
    view, line, fill, text = g.GetViewSettings(), g.GetLineSettings(), g.GetFillSettings(), g.GetTextSettings()
    arc, palette = g.GetArcCoords(), g.GetPalette()
    assert (view.x1, view.Y1, view.x2, view.y2, view.Clip) == (1, 2, 30, 40, True)
    assert (line.LineStyle, line.Pattern, line.Thickness, fill.Pattern, fill.Color) == (4, 0xF0F0, 3, 7, 4)
    assert (text.Font, text.Direction, text.CharSize, text.Horiz, text.Vert) == (0, 1, 3, 0, 2)
    assert (arc.X, arc.Y, arc.Xstart, arc.YStart, arc.Xend, arc.Yend) == (20, 21, 30, 21, 20, 11)
    assert (palette.Size, palette.Colors[1], palette[1], g.GetDefaultPalette().colors[1]) == (16, 9, 9, 1)
    with pytest.raises(AttributeError, match="ViewportType has no 'x3'"):
        _ = view.x3


@pytest.mark.parametrize("suffix", ["", "_far"])
def test_the_drivers_and_fonts_of_graphics_h_can_be_registered(suffix):
    g = Graphics(vga.PC())
    for driver in ("CGA", "EGAVGA", "IBM8514", "Herc", "ATT", "PC3270"):
        assert g.registerbgidriver(getattr(borland, f"{driver}_driver{suffix}")) >= 0
    fonts = [getattr(borland, f"{font}_font{suffix}") for font in ("triplex", "small", "sansserif", "gothic")]
    assert [g.registerbgifont(font) for font in fonts] == [1, 2, 3, 4]
