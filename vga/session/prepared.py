"""A DOS program that has been found and, if it is a listing, built."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from vga.debug.symbols.finding import SymbolFinder
from vga.debug.symbols.loaded import Symbols
from vga.debug.symbols.table import SymbolTable
from vga.debug.tracing.x86_locator import X86Locator
from vga.dos.computer import Computer, check_disk
from vga.dos.disk import Disk, find_program
from vga.dos.files import Drive
from vga.dos.files.shelf import dos_path
from vga.dos.kinds import LISTING_SUFFIXES, enclosing_zip
from vga.listings.tools import Tools
from vga.machine.speed import Speed
from vga.port.pc import PC
from vga.session.program import Process


@dataclass(frozen=True)
class Prepared:
    disk: Disk
    table: SymbolTable | None
    products: dict[str, bytes]  # of its build, by DOS name
    files: list[Path]  # that were read for it
    remarks: list[str]  # on its build
    doubts: list[str]  # on its debug information

    @property
    def text(self) -> str:
        """The program's bytes, in which to look for the names of files."""
        file = self.disk.program_file
        return file.start(file.size).decode("cp437")

    def load(self, pc: PC, args: str, speed: Speed) -> Process:
        computer, notices = Computer(pc._machine, pc._firmware, self.disk, args, speed), list(self.doubts)
        table_of = cache(partial(self._table_of, computer.drive, notices.extend))
        symbols = Symbols(dos_path(self.disk.program), table_of, computer.cpu.renumber_sites)
        computer.processes.on_load = symbols.note_load
        computer.products = {(*self.disk.folder, name): data for name, data in self.products.items()}
        locator = X86Locator(computer.cpu, pc._machine.space.cells, str(self.disk.file.path), computer.memory, symbols)
        return Process(computer.run, locator, computer, self.files, notices=notices)

    def _table_of(self, drive: Drive, remark: Callable[[list[str]], None], path: str) -> SymbolTable | None:
        if path == dos_path(self.disk.program):
            return self.table
        table = (finder := SymbolFinder(drive, path)).find()
        remark(finder.remarks)
        return table


def prepare(path: Path, root: Path | None, folders: Sequence[Path], build_args: str) -> Prepared:
    """Raises BinaryError."""
    disk, tools = find_program(path, root), Tools(folders)
    if disk.file.path.suffix.upper() in LISTING_SUFFIXES:
        from vga.listings.building import build

        disk, products, sources, built_in, remarks = build(disk, tools, build_args)
    else:
        disk, products, sources, built_in, remarks = tools.added_to(disk), {}, [], [], []
    check_disk(disk)
    finder = SymbolFinder(disk.new_drive(), dos_path(disk.program), built_in)
    table = finder.find()
    if products and not (table and table.spans) and not finder.remarks:
        finder.remarks.append(f"{disk.file.name} has no lines, as when inline assembly goes through MASM and not TASM.")
    files = [enclosing_zip(path) or path, *sources, *finder.files]
    return Prepared(disk, table, products, files, remarks, finder.remarks)
