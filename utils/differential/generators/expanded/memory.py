"""Tasks for the routines that work on blocks of memory."""

from .writer import Writer


def _size(w: Writer) -> int:
    """Often where an expansion changes its method."""
    if w.in_kernel or w.chance(70):
        return w.rng.choice((w.rng.randint(1, 70), 8, 16, 17, 32, 33, 64))
    return (w.rng.choice((128, 136, 256, 512, 1024, 1056, 2048))
            + w.rng.choice((0, 0, -1, 1, 7, 8, 9, 31)))


def _length(w: Writer, largest: int) -> str:
    if w.chance(45):
        return str(largest)
    unit = min(largest, w.rng.choice((1, 1, 1, 2, 4, 8, 12, 16)))
    rest = w.rng.choice((0, 0, largest % unit))
    return f"({w.up_to(largest // unit)} * {unit} + {rest})"


def _offset(w: Writer, largest: int) -> str:
    if not largest or w.chance(50):
        return str(w.rng.choice((0, largest, w.rng.randint(0, largest))))
    return _length(w, largest)


def _slack(w: Writer) -> int:
    return w.rng.choice((0, 0, 1, 3, 4, 8, 16, 40))


def _call(w: Writer, routine: str, to: str, second: str, length: str) -> None:
    """Directly, where the compiler cannot see the objects, or as a loop of
    which the optimiser may make a call."""
    if w.chance(15):
        with w.repeat(length) as i:
            w.emit(f"{to}[{i}] = {second}"
                   + (";" if routine == "memset" else f"[{i}];"))
        return
    name = w.pick("", "__builtin_") + routine
    if w.chance(20):
        kind = "int" if routine == "memset" else "const char *"
        fixed = length if length.isdigit() else "n"
        name = w.function("void *", f"char *to, {kind} from, u64 n",
                          f"return {name}(to, from, {fixed});", w.linkage())
    call = f"{name}({to}, {second}, {length})"
    w.emit(f"SEE({call} == {to});" if w.chance(20) else f"{call};")


def _copy(w: Writer) -> None:
    size, slack = _size(w), _slack(w)
    target, source = w.buffer(size + slack), w.buffer(size + slack)
    to, start = (f"({buffer.start} + {_offset(w, slack)})"
                 for buffer in (target, source))
    _call(w, w.pick("memcpy", "memcpy", "memmove"), to, start,
          _length(w, size))
    w.emit(target.see())


def _overlap(w: Writer) -> None:
    size, slack = _size(w), _slack(w) or 2
    buffer = w.buffer(size + slack)
    source = buffer.start
    if w.chance(20):
        source = w.local("char *", f"{w.condition()} ? {source} : "
                         f"{w.buffer(size + slack).start}")
    to, start = (f"({base} + {_offset(w, slack)})"
                 for base in (buffer.start, source))
    _call(w, "memmove", to, start, _length(w, size))
    w.emit(buffer.see())


def _elements(w: Writer) -> None:
    """Wider elements give the routines their alignment."""
    bits = w.rng.choice((16, 32, 64))
    count = max(4, _size(w) * 8 // bits)
    array = w.variable(f"u{bits}", f"[{count}]", count * bits // 8)
    with w.repeat(count) as i:
        w.emit(f"{array}[{i}] = x * ({i} + 3);")
    slack = w.rng.randint(1, 3)
    to, start = _offset(w, slack), _offset(w, slack)
    length = _length(w, count - slack)
    w.emit(w.pick(
        f"memmove({array} + {to}, {array} + {start}, {length} * {bits // 8});",
        f"for (u64 i = {length}; i > 0; i--) {array}[i] = {array}[i - 1];",
        f"memset({array} + {to}, {w.unknown()}, {length} * {bits // 8});"))
    with w.repeat(count) as i:
        w.see(f"{array}[{i}]")


def _set(w: Writer) -> None:
    size, slack = _size(w), _slack(w)
    buffer = w.buffer(size + slack)
    to = f"({buffer.start} + {_offset(w, slack)})"
    value = w.pick("0", "0xff", "0x180", "-2", f"(int){w.unknown()}")
    _call(w, "memset", to, value, _length(w, size))
    w.emit(buffer.see())


def _assign(w: Writer) -> None:
    """A struct may be assigned to itself."""
    size, record = _size(w), w.fresh_global("block")
    w.declare(f"typedef struct {{ _Alignas({w.pick('1', '2', '4', '8')}) "
              f"u8 bytes[{size}]; }} {record};")
    array = w.variable(record, "[3]", 3 * size + 24)
    w.emit(f"fill({array}, sizeof {array}, x);")
    to, start = w.index(3), w.index(3)
    w.emit(w.pick(
        f"{array}[{to}] = {array}[{start}];",
        f"{array}[{to}] = ({record}){{{{x}}}};",
        f"*(volatile {record} *)&{array}[{to}] = {array}[{start}];"))
    for element in range(3):
        w.see(f"digest({array}[{element}].bytes, {size})")


def see_order(w: Writer, call: str) -> None:
    """Only the sign of a comparison is specified."""
    order = w.local("int", call)
    w.see(w.pick(f"{order} == 0", f"{order} < 0", f"{order} > 0",
                 f"({order} > 0) - ({order} < 0)"))


def _compare(w: Writer) -> None:
    size, slack, seed = _size(w), _slack(w), w.unknown()
    left, right = (w.buffer(size + slack, seed=seed) for _ in range(2))
    for _ in range(w.rng.randint(1, 2)):
        at = w.up_to(size + slack - 1)
        w.emit(f"if {w.condition()} {left.start}[{at}] ^= "
               f"{w.pick('0x80', '1', w.unknown())};")
    at = _offset(w, slack)
    arguments = (f"({left.start} + {at}, {right.start} + {at}, "
                 f"{_length(w, size)})")
    if w.chance(25):
        w.see(f"!bcmp{arguments}")
    else:
        see_order(w, f"memcmp{arguments}")


TASKS = (_copy, _overlap, _overlap, _elements, _set, _assign, _compare)
