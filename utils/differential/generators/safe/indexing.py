"""Tasks that index a table or give a helper a length."""

from ..checks import Check
from .writer import INTEGER_TYPES, Writer


def _access(w: Writer, element: str) -> None:
    element = w.access(element)
    if w.chance(30):
        w.emit(f"{element} += 3;")
        w.maybe_call()
    w.emit(w.add(element))


def _index(w: Writer) -> None:
    size = w.size()
    index = w.checked(w.rng.choice((0, 0, 1, 3)), size - 1)
    for _ in range(w.rng.randint(1, 2)):
        _access(w, f"{w.table(size)}[{index}]")


def _computed_index(w: Writer) -> None:
    low = w.rng.randint(0, 3)
    high = low + w.size()
    value = w.checked(low, high)
    index, largest = w.rng.choice((
        (f"{value} - {low}", high - low), (f"{high} - {value}", high - low),
        (f"{value} + 2", high + 2), (f"{value} * 2 + 1", high * 2 + 1),
        (f"{value} * 3", high * 3), (f"{value} / 2", high // 2),
        (f"{value} >> 2", high >> 2), (f"(u32){value} / 3", high // 3)))
    _access(w, f"{w.table(largest + 1)}[{index}]")


def _provable_check(w: Writer) -> None:
    """The source checks what the optimizer can prove."""
    size = w.size()
    c_type = w.pick("u16", "u32", "u64")
    word = w.local(c_type, w.setting(c_type, w.rng.randrange(1, 60000)))
    linkage = w.pick("NOINLINE", "static NOINLINE")
    form = w.rng.randrange(6)
    if form == 0:
        source = f"{word} % {size}"
    elif form == 1:
        source = f"{word} % {w.checked(1, size)}"
    elif form == 2:
        w.emit(f"if (!{word}) {w.fail}")
        size = 64 + w.chance(50)
        source = f"__builtin_{w.pick('ctzll', 'clzll', 'popcountll')}({word})"
    elif form == 3:
        body = w.pick(f"return x % {size};", f"return x < {size} ? x : 0;")
        source = f"{w.function('u32', 'u32 x', body, linkage)}({word})"
    elif form == 4:
        size, source = 2, w.setting("_Bool", w.rng.randrange(2))
    else:
        table = w.table(size)
        callee = w.function("u32", "u32 i", f"if (i >= {size}) return 0; "
                            f"return {table}[i];", linkage)
        w.emit(w.add(f"{callee}({word} % {size})"))
        return
    index_type = w.pick("u32", "u64", "s32")
    index = w.local(index_type, source)
    # The program is as safe without it.
    w.give_up_outside(index, index_type, 0, size - 1)
    _access(w, f"{w.table(size)}[{index}]")


def _grid(w: Writer) -> None:
    rows, columns = (w.rng.choice((4, 6, 8, 8)) for _ in range(2))
    c_type = w.pick(*INTEGER_TYPES)
    row, column = w.unknown(rows, c_type), w.unknown(columns, c_type)
    with w.checking(Check.BOUNDS, row, column):
        w.emit(f"if ({w.outside(row, c_type, 0, rows - 1)} || "
               f"{w.outside(column, c_type, 0, columns - 1)}) {w.fail}")
    w.maybe_call()
    _access(w, f"{w.table(rows * columns)}[{row} * {columns} + {column}]")


def _conditional_access(w: Writer) -> None:
    size = w.size()
    c_type = w.pick(*INTEGER_TYPES)
    index, table = w.unknown(size, c_type), w.table(size, "u32")
    wrong = w.outside(index, c_type, 0, size - 1)
    if w.chance(50):
        w.emit(w.add(f"({wrong} ? 7 : {table}[{index}])"))
        return
    find = w.function("u32 *", f"{c_type} {index}",
                      f"if ({wrong}) return 0; return &{table}[{index}];")
    found = w.local("u32 *", f"{find}({index})")
    w.maybe_call()
    test = w.check(Check.NULL, f"if ({found})", found)
    w.emit(f"{test} {w.add(w.access('*' + found))}")


def _many_indices(w: Writer) -> None:
    size = w.size()
    c_type = w.pick(*INTEGER_TYPES)
    indices = [w.unknown(size, c_type) for _ in range(w.rng.randint(3, 6))]
    w.maybe_call(70)
    for index in indices:
        w.require(index, c_type, 0, size - 1)
    table = w.table(size)
    for index in indices:
        w.maybe_call(60)
        _access(w, f"{table}[{index}]")


def _buffer(w: Writer, size: int) -> str:
    if size > 40 or w.chance(40):
        return w.table(size, "u8")
    name = w.fresh("buffer")
    w.emit(f"u8 {name}[{size}] = {{}};")
    return name


def _length(w: Writer) -> None:
    size = w.size()
    buffer = _buffer(w, size)
    form = w.rng.randrange(4)
    if form == 0:
        c_type = w.pick("u32", "u64", "s32")
        total = w.local(c_type, w.checked(0, size))
        used = w.unknown(size, c_type)
        w.emit(f"if ({used} < 0 || {used} >= {total}) {w.fail}")
        length = w.local(c_type, f"{total} - {used}")
        w.require(length, c_type, 1, size)
    elif form == 1:
        low = w.rng.randint(2, 8)
        length = f"{w.checked(low + 1, low + size)} - {low}"
    else:
        length = w.checked(w.rng.choice((1, 1, 2, 4)), size)
    w.emit(w.access(f"if (load_bytes(ctx, 0, {buffer}, {length})) {w.fail}"),
           w.add(f"{buffer}[{w.rng.randrange(size)}]"))
    if w.chance(40):
        w.emit(w.add(w.access(f"{buffer}[{length} - 1]")))


def _append(w: Writer) -> None:
    first, second = w.rng.randint(4, 20), w.rng.randint(4, 20)
    buffer = _buffer(w, first + second)
    offset, length = w.checked(0, first), w.checked(1, second)
    w.emit(w.access(f"load_bytes(ctx, 3, {buffer} + {offset}, {length});"),
           w.add(w.access(f"{buffer}[{offset}]")))


TASKS = (_index, _index, _computed_index, _provable_check, _grid,
         _conditional_access, _many_indices, _length, _length, _append)
