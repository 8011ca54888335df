"""An op's last few answers from the linker, so that it need not ask again each time that an object's class changes."""

from vga.fast.runtime import layout as at
from vga.fast.runtime.layout import Op
from vga.native.dialect import address_of, compiled, inlined, int64s_at, record_at

_FIRST_WORD, _END_WORD = Op.answer.offset // 8, Op.earlier_answers.offset // 8  # type: ignore[attr-defined]


@compiled
def recall(op: Op, key: int) -> bool:
    """If the op has an earlier answer for the key, make that its present answer."""
    for number in range(at.MOST_ANSWERS if op.earlier_answers else 0):
        if _earlier(op, number).answer_key == key:
            _copy_answer(_earlier(op, number), op)
            return True
    return False


@compiled
def remember(op: Op) -> None:
    """Cache the op's present answer, in the record that the linker has cleared for it."""
    for number in range(at.MOST_ANSWERS):
        earlier = _earlier(op, number)
        if earlier.answer_key == op.answer_key:
            earlier.answer_key = 0
    _copy_answer(op, _earlier(op, op.answers_given % at.MOST_ANSWERS))


@inlined
def _earlier(op: Op, number: int) -> Op:
    return record_at(Op, op.earlier_answers + number * at.OP_SIZE)


@inlined
def _copy_answer(source: Op, target: Op) -> None:
    for word in range(_FIRST_WORD, _END_WORD):
        int64s_at(address_of(target))[word] = int64s_at(address_of(source))[word]
