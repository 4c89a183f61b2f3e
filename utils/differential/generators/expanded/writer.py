"""Writes one program: its unknown numbers, its memory and its functions."""

import contextlib
import random
from collections.abc import Iterator
from dataclasses import dataclass

from ..scalars import edge_value
from ..source import Source

# The limit for which interpreted programs are compiled. They crowd it on
# purpose, and it still leaves room for the spills of -O0.
STACK_SIZE = 16384


@dataclass(frozen=True)
class Buffer:
    # An expression of type `char *`, or an array.
    start: str
    size: int
    # The whole object, to see that nothing beside the buffer was written.
    around: str
    around_size: int

    def see(self) -> str:
        return f"SEE(digest({self.around}, {self.around_size}));"


class Writer(Source):
    """Each function has an unknown `x` and its running result `hash`. A
    program's behaviour is defined for every `x`, in either byte order."""

    def __init__(self, name: str, rng: random.Random, in_kernel: bool) -> None:
        super().__init__(name, rng)
        self.in_kernel = in_kernel

    def linkage(self, may_be_global: bool = False) -> str:
        if may_be_global and self.chance(25):
            return "NOINLINE"
        return self.pick("static NOINLINE", "static NOINLINE", "static")

    @contextlib.contextmanager
    def repeat(self, count: int | str) -> Iterator[str]:
        counter = self.fresh("i")
        pragma = self.pick("", '_Pragma("nounroll") ')
        with self.block(f"{pragma}for ({self.pick('u32', 's32', 'u64')} "
                        f"{counter} = 0; {counter} < {count}; {counter}++)"):
            yield counter

    def see(self, value: str) -> None:
        self.emit(f"SEE({value});")

    def unknown(self) -> str:
        return f"(x >> {self.rng.randrange(40)})"

    def condition(self) -> str:
        return f"(x >> {self.rng.randrange(64)} & 1)"

    def edge(self, bits: int = 64) -> str:
        """An unknown number that is often at the limit of some width."""
        values = ", ".join(hex(edge_value(self.rng, bits) % (1 << 64))
                           for _ in range(8))
        table = self.fresh_global("edges")
        self.declare(f"u64 {table}[] = {{{values}}};")
        return f"{table}[{self.unknown()} & 7]"

    def up_to(self, largest: int) -> str:
        """A variable from zero to `largest`, and often one of the two."""
        c_type = self.pick("u32", "s32", "u64", "u64", "s64", "u16")
        mask = (1 << largest.bit_length()) - 1
        form = self.rng.randrange(4)
        if form == 0 and mask == largest:
            return self.local(c_type, f"{self.unknown()} & {mask}", "n")
        if form == 1:
            return self.local(c_type, f"{self.unknown()} % {largest + 1}", "n")
        value = self.local(c_type, f"{self.unknown()} & {mask * 2 + 1}", "n")
        self.emit(f"if ({value} > {largest}) {value} = "
                  f"{self.rng.choice((largest, largest, 0))};")
        return value

    def index(self, count: int) -> str:
        return (str(self.rng.randrange(count)) if self.chance(15)
                else self.up_to(count - 1))

    def hidden(self, value: int) -> str:
        """A number that neither the compiler nor the verifier knows."""
        name = self.fresh_global("setting")
        self.declare(f"u64 {name} = {value:#x};")
        return name

    def variable(self, c_type: str, suffix: str = "", size: int = 0) -> str:
        """An uninitialised object on the stack, in a section or in a map."""
        form = self.rng.randrange(5)
        if form < 2 and size <= (72 if self.in_kernel else 2500):
            name = self.fresh("own")
            self.emit(f"{c_type} {name}{suffix};")
            return name
        name = self.fresh_global("memory")
        if form == 2 and self.in_kernel:
            # A narrow atomic operation needs the whole word around it.
            self.declare(f"typedef struct {{ {c_type} it{suffix}; int end[0]; "
                         f"}} {name}_value;")
            self.declare(f"ARRAY_MAP({name}, {name}_value, 1);")
            value = self.local(f"{name}_value *",
                               f"LOOKUP({name}, &(u32){{0}})")
            self.emit(f"if (!{value}) return 0;")
            return f"{value}->it"
        self.declare(f"{self.pick('static ', '')}{c_type} {name}{suffix};")
        return name

    def buffer(self, size: int, fill: str = "fill", seed: str = "") -> Buffer:
        """Bytes that are an object, a part of one, or one of two objects."""
        seed = seed or self.unknown()
        aligned = self.pick("", "", *(f" __attribute__((aligned({n})))"
                                      for n in (2, 4, 8, 8)))
        before, after = 0, 0
        if self.chance(30):
            before, after = (self.rng.choice((0, 1, 4, 8)) for _ in range(2))
        total = before + size + after
        name = self.variable("char", f"[{total}]{aligned}", total)
        self.emit(f"{fill}({name}, {total}, {seed} - {before});")
        start = f"({name} + {before})" if before else name
        form = self.rng.randrange(10)
        if form == 0:
            other = self.buffer(size + self.rng.choice((0, 3, 8)), fill, seed)
            start = self.local(
                "char *", f"{self.condition()} ? {start} : {other.start}", "p")
            return Buffer(start, size, start, size)
        if form == 1:
            start = self.local("char *", start, "p")
            self.emit(f"HIDE({start});")
        if form == 2 and not self.in_kernel:
            same = self.function("char *", "char *p", "return p;",
                                 self.linkage(may_be_global=True))
            start = self.local("char *", f"{same}({start})", "p")
        return Buffer(start, size, name, total)
