"""Random expressions without side effects or undefined behaviour."""

import random
from collections.abc import Callable

from ..scalars import S32, S64, SCALARS, U8, U32, U64, Scalar, edge_value
from .scope import Array, Place, Scope

_Form = Callable[[Scalar, int], str]
_RELATIONS = ("==", "!=", "<", "<=", ">", ">=")

# Stands for whatever differs between two copies of a statement.
HOLE = "@"


class Expressions:
    def __init__(self, scope: Scope, rng: random.Random) -> None:
        self._scope = scope
        self._rng = rng
        self._memory = scope.writable + scope.constant
        self._places = self._memory.places()
        # Constants come back, for equal values to be found in registers.
        self._constants = [edge_value(rng, rng.choice((8, 32, 64)))
                           for _ in range(3)]
        self.with_holes = False

        forms: list[tuple[_Form, float]] = [
            (self._arithmetic, 8), (self._conversion, 5), (self._mask, 3),
            (self._shift, 4), (self._truth, 3), (self._select, 2.5),
            (self._extremum, 1), (self._no_overflow, 1.5),
            (self._division, 1), (self._bit_builtin, 0.7),
            (self._halves, 1), (self._wide, 0.15)]
        self._forms = [form for form, _ in forms]
        self._weights = [weight * rng.choice((0.1, 1, 1, 3))
                         for _, weight in forms]

    def value(self, type: Scalar, depth: int = 2) -> str:
        """An operand of exactly this type."""
        if depth <= 0 or self._rng.random() < 0.15:
            return f"({type}){self._leaf()}"
        form = self._rng.choices(self._forms, self._weights)[0]
        return f"({type})({form(type, depth - 1)})"

    def constant(self, type: Scalar) -> str:
        rng = self._rng
        return type.literal(rng.choice(self._constants) if rng.random() < 0.4
                            else edge_value(rng, type.bits))

    def condition(self, depth: int = 1) -> str:
        rng = self._rng
        kind, type = rng.random(), self.any_type()
        if kind < 0.15 and depth > 0:
            return (f"({self.condition(depth - 1)}) "
                    f"{rng.choice(('&&', '||', '&', '|', '^'))} "
                    f"({self.condition(depth - 1)})")
        left = self.value(type, depth)
        if kind < 0.35:
            bits = rng.choice((type.literal(1 << rng.randrange(type.bits)),
                               type.literal(1 << type.bits - 1),
                               self._operand(type, 0)))
            return f"({left} & {bits}) {rng.choice(('==', '!='))} 0"
        if kind < 0.45:
            low = rng.randint(-3, 12)
            return (f"{left} >= {type.literal(low)} && "
                    f"{left} <= {type.literal(low + rng.randrange(300))}")
        if kind < 0.55:
            return f"{left} {rng.choice(_RELATIONS)} 0"
        right = self._operand(rng.choice((type, type, self.any_type())), 0)
        return f"{left} {rng.choice(_RELATIONS)} {right}"

    def any_type(self) -> Scalar:
        return self._rng.choice((*SCALARS, U32, S32, U32, U64, S64))

    def element(self, array: Array) -> Place:
        index = (str(self._rng.randrange(array.length))
                 if self._rng.random() < 0.6
                 else f"{self._register().text} & {array.length - 1}")
        return Place(f"{array.name}[{index}]", array.element)

    def word_in(self, array: Array) -> tuple[Scalar, str]:
        """A word among bytes: its type, and the arguments of LOAD or STORE."""
        word = Scalar(self._rng.choice((16, 32, 64)), False)
        offset = self._rng.randint(0, array.length - word.size)
        if self._rng.random() < 0.7:
            offset -= offset % word.size
        known = offset | array.alignment | word.size
        return word, f"{word.bits}, {known & -known}, {array.name} + {offset}"

    def _register(self) -> Place:
        return self._rng.choice(self._scope.variables + self._scope.counters)

    def _leaf(self) -> str:
        rng = self._rng
        kind = rng.random()
        if self.with_holes and rng.random() < 0.3:
            return HOLE
        if kind < 0.2 and self._places:
            return rng.choice(self._places).text
        if kind < 0.35 and self._memory.arrays:
            array = rng.choice(self._memory.arrays)
            if array.element == U8 and rng.random() < 0.5:
                return self._word_from_bytes(array)
            return self.element(array).text
        return self._register().text

    def _word_from_bytes(self, array: Array) -> str:
        rng = self._rng
        if rng.random() < 0.7:
            word, arguments = self.word_in(array)
            return f"({Scalar(word.bits, rng.random() < 0.5)})" \
                   f"LOAD({arguments})"
        size = rng.choice((2, 4))
        start = rng.randrange(0, array.length - size + 1, 2)
        offsets = range(start, start + size)[::rng.choice((1, -1))]
        return "(" + " | ".join(f"(u32){array.name}[{offset}] << {8 * i}"
                                for i, offset in enumerate(offsets)) + ")"

    def _operand(self, type: Scalar, depth: int) -> str:
        if self._rng.random() < 0.4:
            return self.constant(type)
        return self.value(type, depth)

    def _arithmetic(self, type: Scalar, depth: int) -> str:
        left = f"({type.wrapping}){self.value(type, depth)}"
        operator = self._rng.choice("++--*&|^^~")
        if operator == "~":
            return self._rng.choice("~-") + left
        operands = [left, self._operand(type, depth)]
        self._rng.shuffle(operands)
        return f" {operator} ".join(operands)

    def _no_overflow(self, type: Scalar, depth: int) -> str:
        """Signed arithmetic, from which the optimiser learns ranges."""
        wide = self._rng.choice((S32, S64))
        narrow = Scalar(wide.bits // 2, True)
        other = Scalar(narrow.bits, self._rng.random() < 0.5)
        return (f"({wide}){self.value(narrow, depth)} "
                f"{self._rng.choice('+-*')} {self._operand(other, depth)}")

    def _conversion(self, type: Scalar, depth: int) -> str:
        return self.value(self.any_type(), depth + self._rng.randint(0, 1))

    def _mask(self, type: Scalar, depth: int) -> str:
        width = self._rng.choice((1, 7, 8, 8, 15, 16, 16, 31, 32, 32, 33))
        return f"{self.value(type, depth)} & {type.literal(2**width - 1)}"

    def _shift(self, type: Scalar, depth: int) -> str:
        rng = self._rng
        bits = type.wrapping.bits
        count = rng.choice((
            rng.randrange(type.bits), rng.randrange(type.bits),
            type.bits // 2, type.bits - 1,
            f"({self.value(self.any_type(), 0)} & "
            f"{rng.choice((7, bits - 1, bits - 1))})"))
        if rng.random() < 0.55:
            return f"{self.value(type, depth)} >> {count}"
        return f"({type.wrapping}){self.value(type, depth)} << {count}"

    def _halves(self, type: Scalar, depth: int) -> str:
        if self._rng.random() < 0.5:
            return f"{self.value(self._rng.choice((U64, S64)), depth)} >> 32"
        return (f"(u64){self.value(U32, depth)} << 32 | "
                f"{self._operand(U32, depth)}")

    def _truth(self, type: Scalar, depth: int) -> str:
        return f"{self._rng.choice(('', '', '-'))}({self.condition(depth)})"

    def _select(self, type: Scalar, depth: int) -> str:
        return (f"({self.condition(depth)}) ? {self._operand(type, depth)} : "
                f"{self._operand(type, 0)}")

    def _extremum(self, type: Scalar, depth: int) -> str:
        left = self.value(type, depth)
        if type.signed and self._rng.random() < 0.3:
            return f"{left} < 0 ? -({type.wrapping}){left} : {left}"
        right = self._operand(type, 0)
        return f"{left} {self._rng.choice('<>')} {right} ? {left} : {right}"

    def _division(self, type: Scalar, depth: int) -> str:
        rng = self._rng
        promoted = Scalar(type.wrapping.bits, type.signed)
        divisor = rng.choice((
            self.constant(type), self.value(type, 0),
            type.literal(rng.choice((2, 3, 7, 8, 10, 1000, -3, -4)))))
        return (f"{rng.choice(('div', 'mod'))}_{promoted}("
                f"{self.value(type, depth)}, {divisor})")

    def _bit_builtin(self, type: Scalar, depth: int) -> str:
        rng = self._rng
        bits = max(type.bits, 16)
        operand = self.value(Scalar(bits, False), depth)
        count = self._operand(Scalar(bits, False), 0)
        return rng.choice((
            *[f"__builtin_bswap{bits}({operand})"] * 5,
            f"__builtin_rotateleft{bits}({operand}, {count})",
            f"__builtin_popcountg({operand})",
            f"__builtin_clzg({operand}, {bits})",
            f"__builtin_ctzg({operand}, {bits})",
            f"__builtin_{rng.choice(('add', 'sub', 'mul'))}_overflow("
            f"{self.value(type, 0)}, {self._operand(type, 0)}, &({type}){{}})"
        ))

    def _wide(self, type: Scalar, depth: int) -> str:
        half = self._rng.choice((U64, S64))
        return (f"((unsigned __int128){self.value(half, depth)} "
                f"{self._rng.choice('+-*')} {self._operand(half, 0)}) >> "
                f"{self._rng.choice((1, 32, 63, 64, 64, 65))}")
