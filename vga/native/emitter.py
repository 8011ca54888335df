"""Builds one function of machine code through LLVM, numba's back end, with none of numba's type inference.

Every value except a condition is a 64-bit word, and a float is kept as its bits. Python ints serve as constants.
"""

from collections.abc import Callable, Sequence
from functools import cache, reduce
from itertools import count
from typing import Any, TypeAlias

from llvmlite import binding, ir

from vga.native.dialect import bits_of_float

Word: TypeAlias = Any
Condition: TypeAlias = Any
Label: TypeAlias = Any
Variable: TypeAlias = Any
Way: TypeAlias = Callable[[Label], tuple[Word, ...]]  # emits code that gives some words, or jumps to the label

_WORD, _FLOAT = ir.IntType(64), ir.DoubleType()
_numbers = count()


class Emitter:
    """The function takes one argument and returns one word. Its code lasts as long as the process."""

    def __init__(self) -> None:
        self._function = ir.Function(ir.Module(), ir.FunctionType(_WORD, [_WORD]), f"routine{next(_numbers)}")
        self.argument: Word = self._function.args[0]
        self._prologue = ir.IRBuilder(self._function.append_basic_block())
        self._start = self.label()
        self._builder = ir.IRBuilder(self._start)

    def variable(self, first: int = 0) -> Variable:
        variable = self._prologue.alloca(_WORD)
        self._prologue.store(_WORD(first), variable)
        return variable

    def get(self, variable: Variable) -> Word:
        return self._builder.load(variable)

    def set(self, variable: Variable, value: Word) -> None:
        self._builder.store(_word(value), variable)

    def load(self, address: Word, offset: int = 0, bits: int = 64) -> Word:
        return self._builder.zext(self._builder.load(self._pointer(address, offset, bits)), _WORD)

    def store(self, address: Word, offset: int, value: Word, bits: int = 64) -> None:
        self._builder.store(self._builder.trunc(_word(value), ir.IntType(bits)), self._pointer(address, offset, bits))

    def operate(self, instruction: str, a: Word, b: Word) -> Word:
        """`instruction` is LLVM's name for it: add, and_, ashr, sdiv and so on. Conditions may be combined too."""
        return getattr(self._builder, instruction)(_word(a), _word(b))

    def operate_checked(self, instruction: str, a: Word, b: Word) -> tuple[Word, Condition]:
        """For add, sub and mul: the result, and whether it fitted."""
        pair = getattr(self._builder, f"s{instruction}_with_overflow")(_word(a), _word(b))
        return self._builder.extract_value(pair, 0), self._builder.not_(self._builder.extract_value(pair, 1))

    def compare(self, a: Word, operator: str, b: Word, signed: bool = True) -> Condition:
        return (self._builder.icmp_signed if signed else self._builder.icmp_unsigned)(operator, _word(a), _word(b))

    def operate_on_floats(self, instruction: str, a: Word, b: Word) -> Word:
        return self._builder.bitcast(getattr(self._builder, instruction)(self._float(a), self._float(b)), _WORD)

    def compare_floats(self, a: Word, operator: str, b: Word) -> Condition:
        """As Python does: with a NaN, only != holds."""
        compare = self._builder.fcmp_unordered if operator == "!=" else self._builder.fcmp_ordered
        return compare(operator, self._float(a), self._float(b))

    def is_below(self, number: Word, limit: float) -> Condition:
        """Whether a float is nearer to zero than the limit, which a NaN is not."""
        return self.compare(self.operate("and_", number, (1 << 63) - 1), "<", bits_of_float(limit))

    def int_to_float(self, number: Word) -> Word:
        return self._builder.bitcast(self._builder.sitofp(_word(number), _FLOAT), _WORD)

    def float_to_int(self, number: Word) -> Word:
        """Rounded towards zero. It must fit."""
        return self._builder.fptosi(self._float(number), _WORD)

    def both(self, first: Condition, *others: Condition) -> Condition:
        return reduce(self._builder.and_, others, first)

    def negate(self, condition: Condition) -> Condition:
        return self._builder.not_(condition)

    def select(self, condition: Condition, if_true: Word, if_false: Word) -> Word:
        return self._builder.select(condition, _word(if_true), _word(if_false))

    def call(self, address: int, *arguments: Word) -> Word:
        kind = ir.FunctionType(_WORD, [_WORD] * len(arguments))
        function = self._builder.inttoptr(_WORD(address), kind.as_pointer())
        return self._builder.call(function, list(map(_word, arguments)))

    def label(self) -> Label:
        return self._function.append_basic_block()

    def place(self, label: Label) -> None:
        """Go on emitting at the label. The code before falls through to it, unless that ended in a jump."""
        self.jump(label)
        self._builder.position_at_end(label)

    def jump(self, label: Label) -> None:
        if not self._builder.block.is_terminated:
            self._builder.branch(label)

    def branch(self, condition: Condition, if_true: Label, if_false: Label) -> None:
        self._builder.cbranch(condition, if_true, if_false)

    def unless(self, usually: Condition, elsewhere: Label) -> None:
        """Jump if the condition does not hold, which is seldom."""
        onward = self.label()
        self._builder.cbranch(usually, onward, elsewhere).set_weights([200, 1])
        self._builder.position_at_end(onward)

    def quick_or(self, usually: Condition, quick: tuple[Word, ...], slow: Callable[[], Any]) -> tuple[Word, ...]:
        """`quick` if the condition holds, and otherwise the result of the code that `slow` emits."""

        def quickly(detour: Label) -> tuple[Word, ...]:
            self.unless(usually, detour)
            return quick

        return self.first_that_applies([quickly], lambda: slow() or ())

    def first_that_applies(self, ways: Sequence[Way], last: Callable[[], tuple[Word, ...]]) -> tuple[Word, ...]:
        """Try each way in turn; one gives up by jumping to its label. The result is the first success, or `last`'s."""
        done, arrivals = self.label(), []
        for way in ways:
            elsewhere = self.label()
            arrivals.append((way(elsewhere), self._builder.block))
            self.jump(done)
            self.place(elsewhere)
        arrivals.append((last(), self._builder.block))
        self.place(done)
        words = tuple(self._builder.phi(_WORD) for _ in arrivals[0][0])
        for arrived, block in arrivals:
            for word, value in zip(words, arrived, strict=True):
                word.add_incoming(_word(value), block)
        return words

    def leave(self, result: Word) -> None:
        self._builder.ret(_word(result))

    def finish(self) -> int:
        """Compile the function, and return its address."""
        self._prologue.branch(self._start)
        machine, engine = _engine()
        module = binding.parse_assembly(str(self._function.module))
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
        passes.run(module, binding.create_pass_builder(machine, binding.create_pipeline_tuning_options()))
        engine.add_module(module)
        engine.finalize_object()
        return int(engine.get_function_address(self._function.name))

    def _float(self, bits: Word) -> Any:
        return self._builder.bitcast(_word(bits), _FLOAT)

    def _pointer(self, address: Word, offset: int, bits: int) -> Any:
        address = self._builder.add(_word(address), _WORD(offset)) if offset else _word(address)
        return self._builder.inttoptr(address, ir.IntType(bits).as_pointer())


def _word(value: Word) -> Word:
    return _WORD(int(value)) if isinstance(value, int) else value


@cache
def _engine() -> tuple[Any, Any]:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    machine = binding.Target.from_default_triple().create_target_machine(opt=1, jit=True)
    return machine, binding.create_mcjit_compiler(binding.parse_assembly(""), machine)
