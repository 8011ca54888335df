"""Builds with Borland's own compilers, where VGA_TOOLS has them."""

import pytest

import vga

C = """\
#include <graphics.h>
struct { int x; float y[2]; unsigned on : 1; } thing = {-3, {0.5, 2}, 1};
static void dot(int depth) {
  if (depth) dot(depth - 1);
  else putpixel(5, 6, RED);
}
int main(void) {
  int driver = DETECT, mode;
  initgraph(&driver, &mode, "C:\\\\TURBOC3\\\\BGI");
  dot(100);
  for (;;) {}
}
"""
PASCAL = """\
uses Graph, LongUnitName;
var thing: record x: Integer; y: array[1..2] of Real; name: string[9] end; driver, mode, untouched: Integer;
begin
  thing.x := -3; thing.y[1] := 0.5; thing.y[2] := 2; thing.name := 'hi'; driver := Detect;
  InitGraph(driver, mode, 'E:\\BP\\BGI');
  Dot;
  repeat until untouched = 1
end.
"""
UNIT = """\
unit LongUnitName;
interface uses Graph; procedure Dot;
implementation
procedure Dot; begin
  PutPixel(5, 6, Red)
end;
end.
"""


@pytest.fixture
def run(users_tools):
    def run(path, text):
        path.write_text(text)
        try:
            session = vga.start(vga.binary(path, tools=users_tools), trace=True)
        except vga.BinaryError as error:
            if "building it needs" in str(error):
                pytest.skip("needs that compiler in VGA_TOOLS")
            raise
        session.step(40)
        return session

    return run


@pytest.mark.parametrize("name", ["my first try.c", "my first try.cpp"])
def test_c(run, tmp_path, name):
    session = run(tmp_path / name, C)
    assert [place.brief for place in session.blame(5, 6).stack] == [
        f"{name}:10 in main",
        f"{name}:4 in dot",
        f"{name}:5 in dot",
    ]
    assert session.variable("thing") == {"x": -3, "y": [0.5, 2], "on": 1}
    with pytest.raises(vga.BinaryError, match=f"{name}:10: Undefined symbol 'many'"):
        run(tmp_path / name, C.replace("100", "many"))


def test_pascal(run, tmp_path):
    (tmp_path / "LongUnitName.pas").write_text(UNIT)
    session = run(tmp_path / "my first try.pas", PASCAL)
    assert [(place.line, place.text) for place in session.blame(5, 6).stack] == [
        (6, "Dot;"),
        (5, "PutPixel(5, 6, Red)"),
    ]
    assert (session.variable("thing"), session.variable("untouched")) == ({"X": -3, "Y": [0.5, 2], "NAME": "hi"}, 0)
