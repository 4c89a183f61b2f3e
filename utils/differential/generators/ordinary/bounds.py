"""Tasks in which a number is bounded, then tested and changed, and at last
used where the verifier needs the bound."""

from dataclasses import dataclass

from ..checks import Check
from .writer import Writer

# No object is larger than this.
_MOST = 1000


@dataclass(frozen=True)
class Bounded:
    name: str
    c_type: str
    largest: int


def _ones(value: int) -> int:
    return (1 << value.bit_length()) - 1


def _start(w: Writer) -> Bounded:
    c_type = w.pick(*["u64"] * 3, "u32", "u32", "u16", "u8", "s32", "s64")
    largest = w.rng.choice((3, 7, 10, 15, 20, 31, 40, 63, 100))
    source = w.unknown(w.pick(c_type, "u32", "u8"), largest)
    form = w.rng.randrange(8)
    if form < 2:
        mask = w.rng.choice((_ones(largest), _ones(largest), largest))
        shifted = w.pick(source, source, f"{source} >> 2")
        masked = f"{shifted} {w.check(Check.MASK, f'& {mask}')}"
        return Bounded(w.local(c_type, masked), c_type, mask)
    if form == 2:
        return Bounded(w.local(c_type, w.pick(
            f"(u8){source}", f"(u32){source} >> 24")), c_type, 255)
    name = w.local(c_type, source)
    outside = w.pick(f"{name} > {largest}", f"{name} >= {largest + 1}")
    if c_type.startswith("s"):
        outside = f"{name} < 0 || {outside}"
    with w.checking(Check.BOUNDS, name):
        w.emit(f"if ({outside}) " + (f"{name} = {largest};" if form == 3
                                     else w.fail))
    return Bounded(name, c_type, largest)


def _test(w: Writer, value: Bounded) -> None:
    name = value.name
    bit = 1 << w.rng.randrange(max(1, value.largest.bit_length()))
    test = w.pick(
        f"{name} & {bit}", f"!({name} & {bit})", f"{name} & {w.pick(*'137')}",
        f"{name} % {w.pick(*'248')}", f"({name} & 6) == 2",
        f"{name} & {w.global_variable('u32', 4)}", f"{name} == {bit}",
        f"!{name}", f"({name} ^ {bit}) < 2", f"{name} & ~{bit * 2 - 1}")
    w.emit(f"if ({test}) " + w.pick(w.fail, w.fail, "sum += 3;",
                                    "get_prandom_u32();"))


def _changed(w: Writer, value: Bounded) -> tuple[str, int]:
    name, top, n = value.name, value.largest, w.rng.randint(1, 3)
    bits = w.rng.randint(1, _ones(top) | 3)
    form = w.rng.randrange(10)
    if form < 2:
        other = _start(w)
        either = _ones(top | other.largest)
        return w.rng.choice((
            (f"{name} ^ {other.name}", either),
            (f"{name} | {other.name}", either),
            (f"{name} + {other.name}", top + other.largest),
            (f"{name} * {other.name}", top * other.largest),
            (f"{name} << ({other.name} & 3)", top << 3),
            (f"{name} << 2 | ({other.name} & 3)", top << 2 | 3),
            (f"MIN({name}, {other.name})", top),
            (f"{w.condition()} ? {name} : {other.name} ^ {bits}",
             either | _ones(bits))))
    if form == 2:
        same = w.function(value.c_type, f"{value.c_type} x",
                          f"return x + {n};",
                          w.pick("static NOINLINE", "static"))
        return f"{same}({name})", top + n
    if form == 3:
        return w.local(f"volatile {value.c_type}", name), top
    return w.rng.choice((
        (f"{name} ^ {bits}", _ones(top | bits)),
        (f"{name} | {bits}", _ones(top | bits)),
        (f"{name} << {n}", top << n), (f"{name} >> {n}", top >> n),
        (f"{name} * {2 * n + 1}", top * (2 * n + 1)),
        (f"{name} * {6 * n}", top * 6 * n), (f"{name} + {bits}", top + bits),
        (f"{top} - {name}", top), (f"{name} & ~3", top),
        (f"({name} + 3) & ~3", top + 3),
        (f"{name} ^ {name} >> {n}", _ones(top)),
        (f"~{name} & {_ones(top)}", _ones(top)),
        (f"{name} ? {name} - 1 : 0", top), (f"{name} > {top // 2}", 1)))


def bounded(w: Writer, most: int = _MOST) -> Bounded:
    value = _start(w)
    for _ in range(w.rng.choice((0, 1, 1, 2, 2, 3))):
        w.maybe_call(15)
        if w.chance(45):
            _test(w, value)
            continue
        expression, largest = _changed(w, value)
        if largest <= _MOST:
            c_type = w.pick(value.c_type, value.c_type, "u32", "u64")
            if largest > 255 and c_type == "u8":
                c_type = "u32"
            value = Bounded(w.local(c_type, expression), c_type, largest)
    if value.largest > most:
        with w.checking(Check.BOUNDS, value.name):
            w.emit(f"if ({value.name} > {most}) {w.fail}")
        value = Bounded(value.name, value.c_type, most)
    w.maybe_call(15)
    return value


def table(w: Writer, count: int) -> str:
    """The verifier bounds a global only by its whole section, so most tables
    are the end of a map's value."""
    element = w.pick("u8", "u8", "u16", "u32")
    if w.chance(75):
        value = w.look_up()
        start = w.local(f"{element} *",
                        w.access(f"({element} *)({value} + 1) - {count}"), "p")
        w.emit(w.access(
            f"probe_read_kernel({start}, {min(count, 20)}, pattern);"))
        return start
    name = w.fresh_global("table")
    contents = ", ".join(str(w.rng.randrange(200))
                         for _ in range(min(count, 32)))
    w.declare(f"{element} {name}[{count}] = {{{contents}}};")
    return name


def _index(w: Writer) -> None:
    index = bounded(w)
    element = w.access(f"{table(w, index.largest + 1)}[{index.name}]")
    if w.chance(25):
        w.emit(f"{element} += 3;")
        w.maybe_call()
    w.add(element)


def _index_stack(w: Writer) -> None:
    index, name = bounded(w, 63), w.fresh("own")
    w.emit(f"u8 {name}[{index.largest + 1}];",
           f"probe_read_kernel({name}, sizeof {name}, pattern);")
    w.add(w.access(f"{name}[{index.name}]"))


def _length(w: Writer) -> None:
    length, name = bounded(w, 100), w.fresh("own")
    if w.chance(50):
        w.emit(f"u8 {name}[{length.largest + 1}] = {{0}};")
    else:
        w.emit(f"u8 *{name} = (u8 *)({w.look_up()} + 1) - "
               f"{length.largest + 1};")
    if w.kind.section in ("tc", "socket", "lwt_in") and w.chance(60):
        size = w.pick(length.name, f"{length.name} + 1")
        w.emit(f"if ({w.pick(f'!({size})', f'{size} < 1')}) {w.fail}",
               w.access(f"if (skb_load_bytes(ctx, 2, {name}, {size})) "
                        + w.fail))
    else:
        w.emit(w.access(f"probe_read_kernel({name}, {length.name}, pattern);"))
    w.add(f"{name}[0] + {name}[{length.largest // 2}]")


def _loop(w: Writer) -> None:
    count = bounded(w, 12)
    array, i = table(w, count.largest + 1), w.fresh("i")
    c_type = w.pick("u32", "s32", "u64")
    w.emit(w.pick("", "#pragma nounroll"))
    with w.block(w.pick(
            f"for ({c_type} {i} = 0; {i} < {count.name}; {i}++)",
            f"for ({c_type} {i} = 0; {i} < {count.largest} && {i} != "
            f"{count.name}; {i}++)",
            f"for ({c_type} {i} = {count.name}; {i} > 0; {i}--)",
            f"for ({c_type} {i} = 0; {i} <= {count.largest}; {i}++)")):
        w.add(f"{array}[{i}]")
        if w.chance(30):
            w.emit(f"if ({array}[{i}] == 7) break;")


def _switch(w: Writer) -> None:
    value = bounded(w)
    element = w.access(f"{table(w, value.largest + 1)}[{value.name}]")
    with w.block(f"switch ({value.name})"):
        for case in w.rng.sample(range(12), w.rng.randint(2, 6)):
            w.emit(f"case {case}:", w.pick(
                "", f"sum += {case * 7}; break;", w.fail,
                f"sum ^= {element}; break;"))
        w.emit("default:")
        w.add(element)


def _complete_switch(w: Writer) -> None:
    """The default cannot happen, and the source says so."""
    value = bounded(w, 5)
    with w.block(f"switch ({value.name})"):
        for case in range(value.largest + 1):
            w.emit(f"case {case}:")
            w.maybe_call(40)
            w.add(w.pick(str(case * 5 + 1), f"pattern[{case}]"))
            w.emit("break;")
        w.emit("default: __builtin_unreachable();")


TASKS = (_index, _index, _index, _index, _index_stack, _length, _length, _loop,
         _switch, _complete_switch)
