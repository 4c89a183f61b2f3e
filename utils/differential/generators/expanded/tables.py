"""Tasks for constant tables that hold pointers."""

from .shapes import (Record, Shape, any_pointer, any_shape, braces,
                     constant_table)
from .writer import Writer


def _element(w: Writer) -> Shape:
    return any_shape(w, 75, 1 if w.in_kernel else 2)


def _count(w: Writer) -> int:
    return w.rng.choice((1, 2, 2, 3, 3, 4, 5, 8))


def _read(w: Writer, element: Shape, place: str) -> None:
    """In place, through a pointer, from a copy, or in another function."""
    form = w.rng.randrange(7)
    if form == 0:
        place = f"(*{w.local(f'const {element.name} *', f'&{place}', 'p')})"
    elif form == 1:
        place = w.local(element.name, place)
    elif form == 2:
        copy = w.fresh("copy")
        w.emit(f"{element.name} {copy};",
               f"memcpy(&{copy}, &{place}, sizeof {copy});")
        place = copy
    elif form in (3, 4):
        reader, star = w.fresh_global("read"), "*" * (form == 3)
        with w.define(f"{w.linkage()} u64 {reader}(const {element.name} "
                      f"{star}it, u64 x, u64 hash)"):
            element.visit(f"({star}it)")
            w.emit("return hash;")
        w.emit(f"hash = {reader}({'&' * len(star)}{place}, x, hash);")
        return
    element.visit(place)


def _look_up(w: Writer) -> None:
    element, count = _element(w), _count(w)
    table = constant_table(w, element, count)
    for _ in range(w.rng.randint(1, 2)):
        index = w.index(count)
        _read(w, element, w.pick(
            f"{table}[{index}]", f"{table}[{count - 1} - {index}]",
            f"{table}[{index} & ~1]",
            f"({table} + {count})[-1 - (int){index}]",
            f"(*({w.condition()} ? {table} + {index} : {table}))"))


def _long_table(w: Writer) -> None:
    element, count = any_pointer(w, 0), w.rng.choice((17, 33, 70, 260))
    table = constant_table(w, element, count)
    _read(w, element, f"{table}[{w.index(count)}]")


def _one_of_two(w: Writer) -> None:
    element, count = _element(w), _count(w)
    first, second = (constant_table(w, element, count + extra)
                     for extra in (0, 1))
    is_local = w.chance(20)
    if is_local:
        second = w.fresh("own")
        w.emit(f"{element.name} {second}[] = "
               f"{braces([element.initialiser() for _ in range(count + 1)])};")
    choice = f"{w.condition()} ? {first} : {second}{w.pick('', ' + 1')}"
    if not is_local and w.chance(40):
        choice = w.function(f"const {element.name} *", "u64 x",
                            f"return {choice};", w.linkage()) + "(x)"
    table = w.local(f"const {element.name} *", choice, "p")
    _read(w, element, f"{table}[{w.index(count)}]")


def _grid(w: Writer) -> None:
    element, name = _element(w), w.fresh_global("grid")
    rows, columns = w.rng.randint(2, 3), w.rng.randint(2, 4)
    contents = braces([braces([element.constant() for _ in range(columns)])
                       for _ in range(rows)])
    w.declare(f"static const {element.name} {name}[][{columns}] = {contents};")
    row = f"{name}[{w.index(rows)}]"
    if w.chance(30):
        row = w.local(f"const {element.name} *", row, "p")
    _read(w, element, f"{row}[{w.index(columns)}]")


def _local_table(w: Writer) -> None:
    """Clang copies it from a constant, and the program may then change it."""
    element, count, name = _element(w), w.rng.randint(2, 4), w.fresh("own")
    if w.chance(50):
        w.emit(f"{element.name} {name}[] = "
               f"{braces([element.constant() for _ in range(count)])};")
    else:
        w.emit(f"{element.name} {name}[{count}];",
               f"memcpy({name}, {constant_table(w, element, count + 1)}"
               f"{w.pick('', ' + 1', ' + (x & 1)')}, sizeof {name});")
    if w.chance(40):
        w.emit(f"{name}[{w.index(count)}] = {element.value()};")
    _read(w, element, f"{name}[{w.index(count)}]")


def _partial_copy(w: Writer) -> None:
    """The copy has the table's size, but not all of its contents."""
    element, count, name = any_pointer(w), w.rng.randint(2, 4), w.fresh("own")
    element.nullable = True
    table = constant_table(w, element, count)
    w.emit(f"{element.name} {name}[{count}] = {{0}};",
           f"if ({w.pick('1', w.condition())}) memcpy({name}, {table}, "
           f"{w.index(count + 1)} * sizeof *{name});")
    _read(w, element, f"{name}[{w.index(count)}]")


def _walk(w: Writer) -> None:
    element, count = _element(w), _count(w)
    table, at = constant_table(w, element, count), w.fresh("p")
    start, step = w.pick("0", w.index(count)), w.rng.randint(1, 2)
    head, place = w.rng.choice((
        (f"{table} + {start}; {at} < {table} + {count}; {at}++", f"(*{at})"),
        (f"{table} + {count}; {at} != {table} + {start}; {at}--", f"{at}[-1]"),
        (f"{table}; {at} != {table} + {count // step * step}; {at} += {step}",
         f"{at}[{step - 1}]")))
    with w.block(f"for (const {element.name} *{at} = {head})"):
        _read(w, element, place)
        if w.chance(30):
            w.emit("if (hash % 5 == 0) break;")


def _until_null(w: Writer) -> None:
    """The null ends a list, and another list may follow in the table."""
    element, name = any_pointer(w), w.fresh_global("list")
    entries = [element.target() for _ in range(_count(w))] + ["0"]
    if w.chance(30):
        entries += [element.target(), "0"]
    w.declare(f"static const {element.name} {name}[] = {braces(entries)};")
    at, start = w.fresh("p"), w.pick("0", w.index(len(entries)))
    head, place = w.rng.choice((
        (f"const {element.name} *{at} = {name} + {start}; *{at}", f"(*{at})"),
        (f"u32 {at} = {start}; {name}[{at}]", f"{name}[{at}]")))
    with w.block(f"for ({head}; {at}++)"):
        element.follow(place)


def _graph(w: Writer) -> None:
    """Entries point to entries of their own table."""
    payload, name = Record(w, [_element(w)]), w.fresh_global("graph")
    count = w.rng.randint(2, 5)

    def edge() -> str:
        return "0" if w.chance(20) else f"&{name}[{w.rng.randrange(count)}]"

    nodes = [braces([braces([edge(), edge()]), payload.constant()])
             for _ in range(count)]
    w.declare(f"static const struct {name} {{ const struct {name} *next[2]; "
              f"{payload.name} it; }} {name}[{count}] = {braces(nodes)};")
    at = w.local(f"const struct {name} *", f"&{name}[{w.index(count)}]", "p")
    with w.repeat(w.rng.randint(2, 4)) as i:
        _read(w, payload, f"{at}->it")
        w.emit(f"{at} = {at}->next[{w.pick('0', f'x >> {i} & 1')}];",
               f"if (!{at}) break;")


def _search(w: Writer) -> None:
    """A function returns an entry's address, or null."""
    element, count = _element(w), _count(w)
    table = constant_table(w, element, count)
    find = w.function(f"const {element.name} *", "u64 i",
                      f"return i < {count} ? &{table}[i] : 0;", w.linkage())
    found = w.local(f"const {element.name} *", f"{find}({w.up_to(count)})")
    with w.block(f"if ({found})"):
        _read(w, element, f"(*{found})")


TASKS = (_look_up, _look_up, _long_table, _one_of_two, _grid, _local_table,
         _partial_copy, _walk, _until_null, _graph, _search)
