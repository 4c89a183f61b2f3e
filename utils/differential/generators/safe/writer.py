"""Writes one program: its names, its unknown inputs and its checks."""

import contextlib
import random
from collections.abc import Iterator

from ..checks import Check, CheckedSource

INTEGER_TYPES = ("u8", "u16", "u32", "u32", "u64", "u64", "s32", "s32", "s64")
ELEMENT_TYPES = ("u8", "u8", "u16", "u32", "u32", "u64")
# Every program checks that the packet is this long before anything else.
CHECKED_BYTES = 16


def bits(integer_type: str) -> int:
    return int(integer_type[1:])


class Writer(CheckedSource):
    """The program has `ctx`, `data`, `end` and the running result `sum`."""

    def __init__(self, name: str, rng: random.Random,
                 omitted: int | None = None) -> None:
        super().__init__(name, rng, omitted)
        self.fail = ""
        self._held: list[str] = []

    def add(self, value: str) -> str:
        """The statement that makes the result depend on `value`."""
        return self.pick(f"sum += {value};", f"sum = sum * 31 + {value};",
                         f"sum ^= {value};")

    def maybe_call(self, percent: int = 25) -> None:
        if self.chance(percent):
            self.emit("call_helper();")

    def size(self) -> int:
        return self.rng.choice((4, 5, 8, 10, 12, 16, 20, 24, 32, 37, 48, 64))

    def table(self, count: int, element: str = "") -> str:
        name = self.fresh_global("table")
        values = ", ".join(str(self.rng.randrange(1, 200))
                           for _ in range(count))
        self.declare(f"{element or self.pick(*ELEMENT_TYPES)} "
                     f"{name}[{count}] = {{{values}}};")
        return name

    def setting(self, c_type: str, value: int) -> str:
        """A global, whose value neither compiler nor verifier knows."""
        name = self.fresh_global("in")
        self.declare(f"{c_type} {name} = {value}{'ull' * (value >> 31 > 0)};")
        return name

    def unknown(self, limit: int, c_type: str, lowest: int = 0) -> str:
        """A variable that is most often from `lowest` to below `limit`."""
        value = self.rng.randrange(lowest, limit)
        if self.chance(12):
            value = self.rng.choice((0, limit, limit + 1, 127))
        form = self.rng.randrange(9)
        if form == 0 and value < CHECKED_BYTES:
            source = f"data[{value}]"
        elif form == 1 and bits(c_type) < 64:
            word = self.local("u64", self.setting("u64", 0x35 << 40 | value))
            self._body.append(self.add(f"{word} >> 40") * self.chance(50))
            source = word
        elif form == 2:
            shift = self.rng.choice((4, 8, 16, 24))
            word = self.setting("u32", value << shift | 5)
            source = f"({word} >> {shift}){self.pick('', ' & 0xff')}"
        elif form == 3 and value <= 64:
            source = f"packet_length(ctx) - {64 - value}"
        elif form == 4:
            word = self.setting("u16", value << 8)
            source = f"__builtin_bswap16({word})"
        elif form == 5:
            first = self.rng.randint(0, value)
            source = (f"{self.setting('u32', first)} + "
                      f"{self.setting('u32', value - first)}")
        else:
            source = self.setting(c_type, value)
        return self.local(c_type, source)

    def outside(self, value: str, c_type: str, low: int, high: int) -> str:
        """A condition that `value` is not from `low` to `high`."""
        above = self.pick(f"{value} > {high}", f"{value} >= {high + 1}")
        if low == 0 and c_type.startswith("u"):
            return above
        below = self.pick(f"{value} < {low}", f"{value} <= {low - 1}")
        if low == 1 and c_type.startswith("u") and self.chance(50):
            below = self.pick(f"!{value}", f"{value} == 0")
        return self.pick(f"{below} || {above}", f"{above} || {below}")

    def require(self, value: str, c_type: str, low: int, high: int) -> None:
        """A check that gives up unless `value` is from `low` to `high`."""
        with self.checking(Check.BOUNDS, value):
            self.give_up_outside(value, c_type, low, high)

    def give_up_outside(self, value: str, c_type: str, low: int,
                        high: int) -> None:
        wrong = self.outside(value, c_type, low, high)
        form = self.rng.randrange(7)
        if form == 0:
            valid = self.function(
                self.pick("int", "_Bool"), f"{c_type} x",
                f"return x >= {low} && x <= {high};")
            self.emit(f"if (!{valid}({value})) {self.fail}")
        elif form == 1:
            for part in wrong.split(" || "):
                self.emit(f"if ({part}) {self.fail}")
        elif form == 2:
            self.emit(f"if (UNLIKELY({wrong})) {self.fail}")
        elif form == 3:
            self.emit(f"if (!({value} >= {low} && {value} <= {high})) "
                      f"{self.fail}")
        else:
            self.emit(f"if ({wrong}) {self.fail}")

    def confine(self, value: str, c_type: str, low: int, high: int) -> None:
        """Makes `value` be from `low` to `high` in any way."""
        with self.checking(Check.BOUNDS, value):
            if self.chance(75):
                self.give_up_outside(value, c_type, low, high)
            elif self.chance(50):
                self.emit(f"if ({self.outside(value, c_type, low, high)}) "
                          f"{value} = {self.rng.randint(low, high)};")
            else:
                self.emit(f"if ({value} < {low}) {value} = {low};",
                          f"{value} = MIN({value}, {high});")

    def checked(self, low: int, high: int) -> str:
        c_type = self.pick(*INTEGER_TYPES)
        value = self.unknown(high + 1, c_type, low)
        self.maybe_call(15)
        self.confine(value, c_type, low, high)
        self.maybe_call()
        return value

    def hold_values(self, count: int) -> None:
        """Keeps registers busy from here to the end."""
        for _ in range(count):
            value = self.setting("u32", self.rng.randrange(1000))
            self._held.append(self.local("u32", value, "held"))
        self.maybe_call(100 if count else 0)

    @contextlib.contextmanager
    def task(self) -> Iterator[None]:
        """A block of its own, which `fail` leaves."""
        label = self.fresh("skip")
        self.fail = self.pick(f"goto {label};", f"goto {label};",
                              f"return sum + {self._count};")
        self.emit("{")
        yield
        self.emit("}", f"{label}:;")

    def finish(self) -> str:
        return "\n".join([
            *self._declarations,
            f"PROGRAM({self._name}) {{",
            "u8 *data = (u8 *)(long)ctx->data;",
            "u8 *end = (u8 *)(long)ctx->data_end;",
            "u32 sum = 0;",
            f"if (data + {CHECKED_BYTES} > end) return 0;",
            *filter(None, self._body),
            *(self.add(value) for value in self._held),
            "return sum;", "}", ""])
