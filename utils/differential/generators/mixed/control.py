"""Random branches, switches and loops around simple statements."""

import itertools
import random
from collections.abc import Callable

from ..scalars import U8, edge_value
from .actions import Actions, observe
from .expressions import HOLE, Expressions
from .scope import Place, Scope

_MAX_NESTING = 3
_MAX_UNROLLED_NESTING = 2


def indent(lines: list[str]) -> list[str]:
    return ["  " + line for line in lines]


class Control:
    """A size is a number of simple statements."""

    def __init__(self, scope: Scope, returns_integer: bool,
                 rng: random.Random, unrolls: bool) -> None:
        self._returns_integer = returns_integer
        self._scope = scope
        self._rng = rng
        self._expressions = Expressions(scope, rng)
        self._actions = Actions(scope, self._expressions, rng)
        self._nesting = 0
        self._labels = itertools.count()
        kinds: list[tuple[Callable[[int], list[str]], float]] = [
            (self._branch, 3),
            (self._unrolled_loop, 9) if unrolls else (self._loop, 3),
            (self._switch, 1.2),
            (self._similar_tails, 1.5), (self._table_switch, 0.4),
            (self._leave, 3 if unrolls else 1), (self._partly_defined, 0.5),
            (self._loop_with_two_entries, 0 if unrolls else 0.4),
            (self._early_reads, 2)]
        self._kinds = [kind for kind, _ in kinds]
        self._weights = [weight * rng.choice((0.2, 1, 1, 3))
                         for _, weight in kinds]

    def block(self, size: int) -> list[str]:
        rng = self._rng
        lines: list[str] = []
        self._nesting += 1
        while size > 0:
            if (size == 1 or self._nesting > _MAX_NESTING
                    or rng.random() < 0.55):
                lines.append(self._actions.action())
                size -= 1
            else:
                part = rng.randint(2, min(size, 6))
                lines += rng.choices(self._kinds, self._weights)[0](part)
                size -= part
        self._nesting -= 1
        return indent(lines)

    def _branch(self, size: int) -> list[str]:
        first = self._rng.randint(1, size - 1)
        lines = [f"if ({self._expressions.condition()}) {{",
                 *self.block(first)]
        if rest := size - 1 - first:
            lines += ["} else {", *self.block(rest)]
        return [*lines, "}"]

    def _leave(self, size: int) -> list[str]:
        jump = "goto done;"
        if self._returns_integer and self._rng.random() < 0.5:
            jump = f"return {self._rng.choice(('hash', '0', '1'))};"
        if self._scope.counters:
            jump = self._rng.choice((jump, "break;", "continue;", "continue;"))
        # Two conditions, so that what follows mostly runs.
        return [f"if (({self._expressions.condition(0)}) && "
                f"({self._expressions.condition(0)})) {{",
                *self.block(size - 1), f"  {jump}", "}"]

    def _partly_defined(self, size: int) -> list[str]:
        """A variable that is set only on the paths that read it."""
        type = self._expressions.any_type()
        return ["{", *indent([
            f"{type} late; u32 set = {self._expressions.condition(0)};",
            f"if (set) late = ({type})low64({self._expressions.value(type)});",
            "HIDE(set);"]), *self.block(size - 1),
            f"  if (set) {observe('late')}", "}"]

    def _early_reads(self, size: int) -> list[str]:
        """Values from before memory changes, which only some paths need."""
        rng, scope = self._rng, self._scope
        places = scope.writable.places() + [
            self._expressions.element(array)
            for array in scope.writable.arrays + 3 * scope.shared]
        chosen = rng.sample(places, min(len(places), rng.randint(1, 4)))
        names = [f"early{next(self._labels)}" for _ in chosen]
        reads = [f"{place.type} {name} = {place.text};"
                 for place, name in zip(chosen, names)]
        writes = [self._actions.write() for _ in range(rng.randint(1, 2))]
        return ["{", *indent([
            *reads, *writes, f"if ({self._expressions.condition(0)}) {{",
            *indent([observe(name) for name in names]),
            *self.block(size - 1), "}"]), "}"]

    def _loop_with_two_entries(self, size: int) -> list[str]:
        number = next(self._labels)
        return ["{", f"  u32 left = {self._expressions.value(U8, 0)} & 3;",
                f"  if ({self._expressions.condition(0)}) "
                f"goto middle{number};",
                f"top{number}:", *self.block(size // 2),
                f"middle{number}:", *self.block(size - size // 2),
                f"  if (left--) goto top{number};", "}"]

    def _loop(self, size: int) -> list[str]:
        rng = self._rng
        type = self._expressions.any_type()
        i = f"i{len(self._scope.counters)}"
        trips = rng.choice((
            str(rng.randint(2, 4)),
            *[f"({self._expressions.value(U8, 0)} & 7)"] * 3))
        start = self._expressions.value(type, 0)
        header = rng.choice((
            f"{type} {i} = 0; {i} < {trips}; {i}++",
            f"{type} {i} = {trips}; {i} > 0; {i}--",
            # These two may wrap around.
            f"{type} {i} = {start}, end = ({type.wrapping}){i} + {trips}; "
            f"{i} != end; {i} = ({type.wrapping}){i} + 1",
            f"{type} {i} = {start}; {i} > 0; {i} >>= {type.bits // 4}"))
        # Unrolling costs much time and shows the backend little that is new.
        pragma = ["#pragma nounroll"] if rng.random() < 0.85 else []
        return [*pragma, f"for ({header}) {{",
                *self._body(Place(i, type), size - 1), "}"]

    def _body(self, counter: Place, size: int) -> list[str]:
        self._scope.counters.append(counter)
        body = self.block(size)
        self._scope.counters.pop()
        return body

    def _unrolled_loop(self, size: int) -> list[str]:
        if len(self._scope.counters) == _MAX_UNROLLED_NESTING:
            return self._branch(size)
        rng = self._rng
        type = self._expressions.any_type()
        i = f"i{len(self._scope.counters)}"
        trips = rng.randint(3, 7)
        # Only a long body becomes a function.
        body = self._body(Place(i, type), size + 3)
        start, loop = rng.choice((
            (0, [f"for (; {i} < {trips}; {i}++) {{", *body, "}"]),
            (3 * trips, [f"for (; {i} > 0; {i} -= 3) {{", *body, "}"]),
            (0, ["do {", *body, f"}} while (++{i} != {trips});"])))
        return ["{", *indent([
            f"{type} {i} = {start};", "#pragma unroll", *loop,
            *([observe(i)] if rng.random() < 0.3 else [])]), "}"]

    def _selector(self, count: int) -> tuple[str, list[str]]:
        """What to switch on, and so many distinct cases for it."""
        rng = self._rng
        type = self._expressions.any_type()
        value = self._expressions.value(type, 1)
        if rng.random() < 0.25:
            cases = [edge_value(rng, type.bits) for _ in range(count)]
        else:
            span = rng.choice([n for n in (8, 16, 32, 64) if n >= count][:2])
            base = rng.choice((0, 0, edge_value(rng, type.bits)))
            cases = [base + n for n in rng.sample(range(span), count)]
            if base or rng.random() < 0.6:
                mask = rng.choice((span, 2 * span)) - 1
                value = (f"({type})(({type.wrapping})({value} & {mask}) + "
                         f"{type.literal(base)})")
        return value, list(dict.fromkeys(map(type.literal, cases)))

    def _switch(self, size: int) -> list[str]:
        rng = self._rng
        value, cases = self._selector(rng.randint(size, 3 * size))
        labels = [f"case {case}:" for case in cases]
        if rng.random() < 0.7:
            labels.insert(rng.randrange(len(labels)), "default:")
        lines = [f"switch ({value}) {{"]
        for arm in range(min(size, len(labels))):
            lines += [" ".join(labels[arm::size]), *self.block(1)]
            if rng.random() < 0.8:
                lines.append("  break;")
        return [*lines, "}"]

    def _table_switch(self, size: int) -> list[str]:
        target = self._actions.variable()
        value, cases = self._selector(self._rng.randint(4, 16))
        return [f"switch ({value}) {{",
                *(f"case {case}: {target.text} = "
                  f"{self._expressions.constant(target.type)}; break;"
                  for case in cases), "}"]

    def _similar_tails(self, size: int) -> list[str]:
        """Arms that end alike, but for an operand here and there."""
        rng, expressions = self._rng, self._expressions
        expressions.with_holes = True
        tail = [self._actions.action() for _ in range((size + 1) // 3)]
        expressions.with_holes = False
        source = self._actions.variable().text

        def arm() -> list[str]:
            type = expressions.any_type()
            operand = rng.choice((f"({type}){source}",
                                  expressions.value(type, 0),
                                  expressions.constant(type)))
            return self.block(rng.randint(0, 1)) + indent(
                [line.replace(HOLE, operand) for line in tail])

        lines = [f"if ({expressions.condition()}) {{", *arm()]
        if rng.random() < 0.4:
            lines += [f"}} else if ({expressions.condition(0)}) {{", *arm()]
        if rng.random() < 0.8:
            lines += ["} else {", *arm()]
        return [*lines, "}"]
