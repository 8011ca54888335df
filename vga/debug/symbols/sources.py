"""What a program's source can add to its lines, or say against them."""

import re
from collections.abc import Callable
from itertools import groupby

from vga.debug.symbols.table import UNNAMED, LineSpan, SourceFile

_C_COMMENT = r"//.*|/\*(?:(?!\*/).)*(?:\*/)?"
_PASCAL_COMMENT = r"\{[^}]*\}?|\(\*(?:(?!\*\)).)*(?:\*\))?"
_COMMENTS = {".C": _C_COMMENT, ".CPP": _C_COMMENT, ".ASM": r";.*", ".PAS": _PASCAL_COMMENT}
_ROUTINE_END = {".C": "}", ".CPP": "}", ".PAS": "end"}
_C_HEAD = re.compile(r"[^(=;]*?([\w:~]+)\s*\(")
_PROCEDURE = re.compile(r"(?i)\s*([\w@$?]+)\s+(proc|endp)\b")
_INCLUDE = re.compile(r"(?i)\s*include\s+([^\s;]+)")
_BLOCK = re.compile(r"(?i)\s*(?:(endm)|(?:\S+\s+)?(?:macro|rept|irpc?))\b")
_NO_INSTRUCTION = re.compile(
    r"(?i)\s*(?:$|;|[.%]|(?:extrn|public|global|include|if\w*|else\w*|endif|assume|page|title|purge)\b"
    r"|(?:\S+\s+)?(?:equ|d[bwdqt]|struc|ends|record|label|segment|group)\b|\S+\s*=)"
)


def fits_text(spans: list[LineSpan], source: SourceFile) -> bool:
    """Lines that were added or taken out leave code on a blank line or a comment, or a routine with no head or end."""
    suffix = source.path.suffix.upper()
    no_code, end = re.compile(rf"\s*(?:{_COMMENTS.get(suffix, '')})?\s*"), _ROUTINE_END.get(suffix, "")
    if any(no_code.fullmatch(source.text(span.line)) for span in spans):
        return False
    for function, group in groupby(spans, lambda span: span.function):
        lines = [span.line for span in group]
        first, last = source.text(min(lines)).lower(), source.text(max(lines)).lower()
        has_name = function.rpartition(":")[2].lower() in first
        if end not in last or (end == "}" and not has_name and not set(first) & set("(){")):
            return False
    return True


def with_own_names(spans: list[LineSpan], source: SourceFile) -> list[LineSpan]:
    """A map has only public names. Assembly's PROCs and the heads of C's functions give the others."""
    suffix, procedures, current = source.path.suffix.upper(), {}, ""
    for line, text in enumerate(source.lines if suffix == ".ASM" else (), 1):
        if found := _PROCEDURE.match(text):
            current = found[1] if found[2].lower() == "proc" else ""
        procedures[line] = current
    named = []
    for function, group in groupby(spans, lambda span: span.function):
        routine = list(group)
        if function.startswith(UNNAMED):
            head = _C_HEAD.match(source.text(routine[0].line)) if _ROUTINE_END.get(suffix) == "}" else None
            function = head[1] if head else UNNAMED
        named += [span._replace(function=procedures.get(span.line) or function) for span in routine]
    return named


def includes_code(source: SourceFile, source_of: Callable[[str], SourceFile | None], depth: int = 0) -> bool:
    """Whether assembly may take instructions from another file. A map gives their lines as if they were its own."""
    open_blocks = 0
    for text in source.lines:
        if found := _INCLUDE.match(text):
            included = source_of(found[1])
            if not included or depth > 8 or includes_code(included, source_of, depth + 1):
                return True
        elif found := _BLOCK.match(text):
            open_blocks += -1 if found[1] else 1
        elif depth and not open_blocks and not _NO_INSTRUCTION.match(text.rstrip("\x1a")):
            return True
    return False
