"""Tasks that parse the packet, whose byte number i is i."""

from ..checks import Check
from .writer import CHECKED_BYTES, Writer


def _short(w: Writer, pointer: str, size: int | str) -> str:
    """A condition that there are not `size` bytes at `pointer`."""
    forms = [f"{pointer} + {size} > end", f"!({pointer} + {size} <= end)",
             f"end < {pointer} + {size}"]
    if size == 1:
        forms.append(f"{pointer} >= end")
    return w.pick(*forms)


def _check(w: Writer, variable: str, pointer: str, size: int,
           fail: str) -> str:
    """The statement that guards `pointer`, which moves with `variable`."""
    return w.check(Check.PACKET, f"if ({_short(w, pointer, size)}) {fail}",
                   variable)


def _header_length(w: Writer, byte: str) -> str:
    c_type = w.pick("u32", "s32", "u64", "u8", "u16")
    length = w.local(c_type, w.pick(f"({byte} & 15) * 4", f"({byte} >> 2) * 4",
                                    f"{byte} & 31", byte))
    if w.chance(50):
        w.require(length, c_type, w.rng.randint(1, 4), 60)
    return length


def _headers(w: Writer) -> None:
    """One header after another, by a pointer or by an offset."""
    by_offset = w.chance(50)
    start = w.rng.choice((0, 2, 14))
    cursor = (w.local(w.pick("u32", "s32", "u64"), str(start), "offset")
              if by_offset else w.local("u8 *", f"data + {start}", "next"))
    here = f"(data + {cursor})" if by_offset else cursor
    for number in range(w.rng.randint(1, 3)):
        size = w.rng.choice((1, 2, 4, 8))
        # The program's own check covers most of the first header.
        w.emit(_check(w, cursor, here, size, w.fail) if number
               else f"if ({_short(w, here, size)}) {w.fail}")
        w.maybe_call(15)
        w.emit(w.add(w.access(f"{here}[{w.rng.randrange(size)}]")))
        byte = w.access(f"{here}[0]")
        if w.chance(30):
            w.emit(f"if ({byte} & 1) {cursor} += 4;")
        else:
            w.emit(f"{cursor} += {_header_length(w, byte)};")
    w.emit(_check(w, cursor, here, 2, w.fail), w.add(w.access(f"{here}[1]")))


def _either_header(w: Writer) -> None:
    header = w.fresh("header")
    w.emit(f"u8 *{header};", f"if ({w.unknown(2, 'u32')}) {{")
    for closing in ("} else {", "}"):
        byte = f"data[{w.rng.randrange(CHECKED_BYTES)}]"
        w.emit(f"{header} = data + {w.rng.choice((0, 14))} + "
               f"{_header_length(w, byte)};",
               _check(w, header, header, w.rng.choice((4, 8)), w.fail),
               closing)
    w.maybe_call()
    w.emit(w.add(w.access(f"{header}[{w.rng.randrange(4)}]")))


def _options(w: Writer) -> None:
    """A list of options, each with a kind and a length."""
    by_offset = w.chance(50)
    cursor = (w.local(w.pick("u32", "s32", "u64"), "2", "offset")
              if by_offset else w.local("u8 *", "data + 2", "next"))
    here = f"(data + {cursor})" if by_offset else cursor
    w.emit(f"for (s32 i = 0; i < {w.rng.randint(3, 8)}; i++) {{",
           _check(w, cursor, here, 2, "break;"))
    kind = w.access(f"{here}[0]")
    w.emit(f"if ({kind} == 0) break;", w.add(kind),
           f"if ({kind} == 1) {{ {cursor}++; continue; }}" * w.chance(40),
           w.access(f"u8 length = {here}[1];"),
           f"if ({w.outside('length', 'u8', 2, 40)}) break;" * w.chance(60),
           f"{cursor} += length;", "}")


def _scan(w: Writer) -> None:
    start = w.pick("data", "data + 14", "data + (data[5] & 15) * 4")
    first = w.local("u8 *", start, "first")
    rounds = w.rng.choice((8, 20, 40))
    width = w.rng.choice((1, 1, 2))
    w.emit(f"for ({w.pick('s32', 'u32', 'u64')} i = 0; i < {rounds}; i++) {{")
    here = f"({first} + i)" if w.chance(60) else first
    w.emit(_check(w, first, here, width, "break;"))
    last = w.access(f"{here}[{width - 1}]")
    if w.chance(50):
        w.emit(f"if (*{here} == {w.rng.randrange(64)}) "
               f"{{ {w.add(last)} break; }}")
    else:
        w.emit(w.add(last))
    w.emit(f"{first} += {width};" * (here == first), "}")


def _at_offset(w: Writer) -> None:
    offset = w.checked(w.rng.choice((0, 0, 14)), w.rng.choice((40, 100)))
    size = w.rng.choice((1, 2, 4))
    here = f"(data + {offset})"
    w.emit(_check(w, offset, here, size, w.fail))
    w.maybe_call()
    if w.chance(50):
        w.emit(w.access(f"if ({here}[0] & 1)"))
    w.emit(w.add(w.access(f"data[{offset} + {size - 1}]")))


def _payload(w: Writer) -> None:
    """The whole payload is checked, and then each part that is read."""
    length = w.checked(4, 40)
    start = w.local("u8 *", f"data + {CHECKED_BYTES}", "payload")
    w.emit(f"if ({_short(w, start, length)}) {w.fail}")
    if w.chance(50):
        w.emit(f"if ({_short(w, start, 4)}) {w.fail}", w.add(f"{start}[3]"))
    else:
        w.emit(f"for (u32 i = 0; i < {length}; i++) {{",
               f"if ({_short(w, f'{start} + i', 1)}) break;",
               w.add(f"{start}[i]"), "}")


TASKS = (_headers, _headers, _either_header, _options, _scan, _at_offset,
         _payload)
