"""Tasks that loop over a table."""

from ..checks import Check
from .writer import Writer

_COUNTER_TYPES = ("s32", "s32", "u32", "u32", "u64", "s64", "u8", "u16")


def _body(w: Writer, element: str, limit: str = "") -> str:
    element = w.access(element, limit)
    body = w.add(element)
    if w.chance(25):
        body = f"if ({element} == {w.rng.randrange(200)}) break; {body}"
    if w.chance(20):
        body += " call_helper();"
    return f"{{ {body} }}"


def _up_to_length(w: Writer) -> None:
    size = w.size()
    table, counter = w.table(size, "u8"), w.pick(*_COUNTER_TYPES)
    body = _body(w, f"{table}[i]")
    if w.chance(50):
        test = f"i {w.pick('<', '<', '!=')} {w.checked(0, size)}"
    else:
        # A negative length would be huge beside an unsigned counter.
        signed = "s32" if counter.startswith("s") else "u16"
        length = w.unknown(size, w.pick("u32", signed, "u64", "u8"))
        test = w.pick(f"i < {length} && i < {size}",
                      f"i < {size} && i < {length}",
                      f"i < MIN({length}, {size})")
    w.emit(f"for ({counter} i = 0; {test}; i++) {body}")


def _from_start(w: Writer) -> None:
    size = w.size()
    table, counter = w.table(size), w.pick("u32", "u64", "s32")
    start = (w.checked(0, size) if counter == "s32"
             else w.unknown(size, counter))
    step = w.pick("i++", "i++", "i += 2", "i += 3")
    w.emit(f"for ({counter} i = {start}; i < {size}; {step}) "
           f"{_body(w, f'{table}[i]')}")


def _down(w: Writer) -> None:
    size = w.size()
    table, length = w.table(size), w.checked(0, size)
    unsigned = w.pick("u32", "u64")
    head, index = w.rng.choice((
        (f"for (s32 i = {length} - 1; i >= 0; i--)", "i"),
        (f"for ({unsigned} i = {length}; i > 0; i--)", "i - 1"),
        (f"for ({unsigned} i = {length}; i; i--)", "i - 1")))
    w.emit(f"{head} {_body(w, f'{table}[{index}]', length)}")


def _by_pointer(w: Writer) -> None:
    size = w.size()
    element = w.pick("u8", "u32", "u64")
    table = w.table(size, element)
    length = w.checked(0, size) if w.chance(60) else str(size)
    w.emit(f"for ({element} *p = {table}; p {w.pick('<', '!=')} {table} + "
           f"{length}; p++) {_body(w, '*p', length)}")


def _ring(w: Writer) -> None:
    size = w.size()
    table, slot = w.table(size), w.local("u32", w.checked(0, size - 1))
    advance = w.pick(f"{slot} = ({slot} + 1) % {size};",
                     f"if (++{slot} >= {size}) {slot} = 0;",
                     f"if (++{slot} == {size}) {slot} = 0;")
    w.emit(f"for (s32 i = 0; i < {w.rng.randint(3, 9)}; i++) {{",
           f"if ({slot} >= {size}) break;", w.add(f"{table}[{slot}]"),
           advance, "}")


def _window(w: Writer) -> None:
    size = w.size()
    table = w.table(size)
    offset, length = (w.local("u32", w.checked(0, size)) for _ in range(2))
    w.emit(f"if ({offset} + {length} > {size}) {w.fail}",
           f"for (u32 i = 0; i < {length}; i++) {{",
           f"if ({offset} + i >= {size}) break;",
           w.add(f"{table}[{offset} + i]"), "}")


def _chunks(w: Writer) -> None:
    size = w.rng.choice((8, 12, 16))
    c_type = w.pick("u32", "u64", "s32")
    chunk, left = w.table(size, "u8"), w.unknown(60, c_type)
    part = w.check(Check.BOUNDS, f"MIN({left}, {size})", left, without=left)
    w.emit(f"for (u32 i = 0, at = 0; i < 4 && {left} > 0; i++) {{",
           f"{c_type} n = {part};",
           w.access(f"load_bytes(ctx, at, {chunk}, n);", left),
           w.add(f"{chunk}[0]"), f"at += n; {left} -= n;", "}")


def _tally(w: Writer) -> None:
    size = w.rng.choice((12, 24, 32))
    table = w.table(size)
    limit = w.unknown(200, w.pick("u32", "u64", "s32"))
    test = f"{table}[i] {w.pick('>', '<=', '==', '!=')} {limit}"
    total = w.local("u32", "0")
    step = w.pick(f"{total} += {test};", f"{total} |= (u32)({test}) << i;",
                  f"if ({test}) {total} |= 1u << i;",
                  f"{total} = {total} * 2 + ({test});")
    w.emit(f"for (s32 i = 0; i < {size}; i++) {step}",
           w.add(w.access(f"{w.table(16)}[({total} ^ {total} >> 9) "
                          f"{w.check(Check.MASK, '& 15')}]")))


TASKS = (_up_to_length, _up_to_length, _from_start, _down, _by_pointer, _ring,
         _window, _chunks, _tally)
