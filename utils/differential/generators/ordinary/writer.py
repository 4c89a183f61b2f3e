"""Writes one program: its inputs, its functions and its ways to give up."""

import contextlib
import random
from collections.abc import Iterator

from ..checks import Check, CheckedSource
from .kinds import KINDS


class Writer(CheckedSource):
    """Each function has `ctx` and the running result `sum`."""

    def __init__(self, name: str, rng: random.Random,
                 omitted: int | None = None) -> None:
        super().__init__(name, rng, omitted)
        self.kind, = rng.choices(KINDS, [kind.weight for kind in KINDS])
        # A statement that ends the task in hand.
        self.fail = ""

    def add(self, value: str) -> None:
        self.emit(self.pick(f"sum += {value};", f"sum = sum * 31 + {value};",
                            f"sum ^= {value};"))

    def global_variable(self, c_type: str, value: int) -> str:
        name = self.fresh_global("in")
        self.declare(f"{c_type} {name} = {value};")
        return name

    def unknown(self, c_type: str, below: int) -> str:
        """A number that the verifier does not know, most often a small one."""
        if self.kind.readable and self.chance(20):
            return f"ctx->{self.pick(*self.kind.readable)}"
        if self.chance(10):
            return f"pattern[{self.rng.randrange(20)}]"
        return self.global_variable(c_type, self.rng.randrange(below + 1))

    def condition(self) -> str:
        return self.unknown("u32", 3) + self.pick("", " & 1", " > 1", " == 2")

    def maybe_call(self, percent: int = 25) -> None:
        if self.chance(percent):
            self.emit("get_prandom_u32();")

    def check_null(self, *pointers: str) -> None:
        absent = " || ".join(f"!{pointer}" for pointer in pointers)
        with self.checking(Check.NULL, *pointers):
            self.emit(f"if ({absent}) {self.fail}")

    def look_up(self, map_name: str = "values") -> str:
        key = self.local("u32", self.pick("0", "1", self.unknown("u32", 1)))
        value = self.local("struct value *", f"LOOKUP({map_name}, &{key})")
        self.check_null(value)
        return value

    def packet(self) -> tuple[str, str]:
        field = f"(u8 *)(long)ctx->{self.kind.packet}"
        return (self.local("u8 *", field, "data"),
                self.local("u8 *", f"{field}_end", "end"))

    def define_program(self) -> contextlib.AbstractContextManager[None]:
        return self.define(self.kind.head(self._name))

    @contextlib.contextmanager
    def task(self) -> Iterator[None]:
        """A block of its own, which `fail` leaves."""
        outer, label = self.fail, self.fresh("skip")
        self.fail = self.pick(f"goto {label};", f"goto {label};",
                              f"return {self.rng.randrange(2)};")
        with self.block():
            yield
        self.emit(f"{label}:;")
        self.fail = outer

    @contextlib.contextmanager
    def subprogram(self, may_be_inlined: bool = False) -> Iterator[None]:
        """What is emitted meanwhile goes into a function, called from here."""
        linkages = ["static NOINLINE"] * 3 + ["static INLINE"] * may_be_inlined
        if self.kind.context != "words":
            # The optimiser drops an unused context, unless the callee is weak.
            linkages += ["NOINLINE", *["__attribute__((weak))"] * 2]
        name = self.fresh_global("f")
        with self.define(f"{self.pick(*linkages)} int {name}("
                         f"struct {self.kind.context} *ctx, u32 sum)"):
            with self.task():
                yield
            self.emit("return sum;")
        self.add(f"{name}(ctx, sum)")
