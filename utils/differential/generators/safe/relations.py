"""Tasks that are safe by a relation between numbers, checked only once."""

from ..checks import Check
from .writer import Writer


def _number(w: Writer, limit: int) -> str:
    return w.unknown(limit, w.pick("u8", "u16", "u32", "u32"))


def _refuse(w: Writer, wrong: str, *variables: str, fail: str = "",
            kind: Check = Check.BOUNDS) -> None:
    w.emit(w.check(kind, f"if ({wrong}) {fail or w.fail}", *variables))


def _short(w: Writer, pointer: str, size: str) -> str:
    return w.pick(f"{pointer} + {size} > end", f"end - {pointer} < {size}",
                  f"{size} > end - {pointer}")


def _bytes(w: Writer, size: int) -> str:
    """An array on the stack, whose bounds the verifier knows."""
    name = w.fresh("bytes")
    w.emit(f"u8 {name}[{size}];",
           f"__builtin_memcpy({name}, {w.table(size, 'u8')}, {size});")
    return name


def _walk(w: Writer) -> None:
    start = w.local("u8 *", f"data + {w.pick('0', '14', '(data[5] & 15)')}")
    length = w.local("u32", w.unknown(48, w.pick("u8", "u16")), "length")
    _refuse(w, _short(w, start, length), length, kind=Check.PACKET)
    head, element = w.rng.choice((
        (f"for (u32 i = 0; i < {length}; i++)", f"{start}[i]"),
        (f"for (u32 i = {length}; i--;)", f"{start}[i]"),
        (f"for (u8 *p = {start}; p < {start} + {length}; p++)", "*p"),
        (f"for (; {length} > 1; {length} -= 2, {start} += 2)",
         f"({start}[0] << 8 | {start}[1])")))
    w.emit(f"{head} {w.add(w.access(element, length))}")


def _skip(w: Writer) -> None:
    at = w.local("u8 *", "data + 2", "at")
    for _ in range(w.rng.randint(1, 3)):
        length = w.unknown(20, "u16")
        _refuse(w, _short(w, at, f"{length} + 2"), length, kind=Check.PACKET)
        w.emit(w.add(w.access(f"{at}[{length} + {w.pick('0', '1')}]")),
               f"{at} += {length} + 2;")


def _trailer(w: Writer) -> None:
    padding = w.unknown(40, "u8")
    _refuse(w, _short(w, "data", f"{padding} + 4"), padding,
            kind=Check.PACKET)
    w.emit(w.add(w.access(f"end[-{w.rng.randint(1, 4)} - {padding}]")))


def _records(w: Writer) -> None:
    at = w.local("u8 *", f"data + {w.rng.randrange(4)}", "at")
    with w.block(f"while (end - {at} >= 2)"):
        length = w.local("u32", f"{at}[1]{w.pick('', ' & 7')}", "length")
        _refuse(w, _short(w, at, f"2 + {length}"), length, fail="break;",
                kind=Check.PACKET)
        last = w.access(f"{at}[{length} + 1]")
        w.emit(w.pick(f"if ({length}) {w.add(last)}",
                      f"for (u32 i = 0; i < {length}; i++) "
                      + w.add(w.access(f"{at}[2 + i]", length))),
               f"{at} += 2 + {length};")


def _offset_and_size(w: Writer) -> None:
    size = w.size()
    buffer = _bytes(w, size)
    offset, length = _number(w, size // 2), _number(w, size // 2 + 1)
    w.emit(f"if (!{length}) {w.fail}")
    _refuse(w, w.pick(f"(u64){offset} + {length} > {size}",
                      f"{offset} > {size} || {length} > {size} - {offset}"),
            offset)
    to = w.pick(f"{buffer} + {offset}",
                f"{buffer} + ({size} - {offset} - {length})")
    w.emit(w.add(w.access(f"load_bytes(ctx, 5, {to}, {length})")),
           w.add(f"{buffer}[{size // 2}]"))


def _binary_search(w: Writer) -> None:
    size = w.size()
    table, wanted = _bytes(w, size), _number(w, 200)
    high = w.local("s32", w.unknown(size, "u8"), "high")
    _refuse(w, f"{high} > {size}", high)
    middle = w.pick(f"(low + {high}) / 2", f"low + ({high} - low >> 1)")
    w.emit(f"for (s32 low = 0; low < {high};) {{", f"s32 middle = {middle};",
           w.access(f"if ({table}[middle] < {wanted})", high),
           f"low = middle + 1; else {high} = middle;", "}", w.add(high))


def _terms_of_a_sum(w: Writer) -> None:
    size = w.size()
    table = _bytes(w, size)
    terms = [w.unknown(size // 3 + 1, "u16") for _ in range(3)]
    _refuse(w, f"{' + '.join(terms)} >= {size}", *terms)
    for count in (1, 2):
        index = " + ".join(w.rng.sample(terms, count))
        w.emit(w.add(w.access(f"{table}[{index}]")))


def _cursor_in_map(w: Writer) -> None:
    size = w.size()
    record, name = f"struct {w.fresh_global('log')}", w.fresh_global("map")
    w.declare(f"{record} {{ u32 used; u8 bytes[{size}]; }};")
    w.declare(f"ARRAY_MAP({name}, {record}, 1);")
    key = w.local("u32", "0", "key")
    log = w.local(f"{record} *", f"LOOKUP({name}, &{key})", "log")
    w.emit(f"if (!{log}) {w.fail}")
    for _ in range(w.rng.randint(1, 2)):
        length = w.unknown(size // 2, "u8")
        _refuse(w, f"(u64){log}->used + {length} > {size}", length)
        w.maybe_call(50)
        w.emit(f"for (u32 i = 0; i < {length}; i++)",
               w.access(f"{log}->bytes[{log}->used + i] = i + 1;", length),
               f"{log}->used += {length};")
    w.emit(w.add(f"{log}->used + {log}->bytes[1]"))


def _callback(w: Writer) -> None:
    size = w.size()
    record = f"struct {w.fresh_global('state')}"
    w.declare(f"{record} {{ u32 kept; u8 bytes[{size}]; }};")
    count = _number(w, size)
    _refuse(w, f"{count} > {size}", count)
    place = w.pick("i", "state->kept")
    callback = w.function(
        "long", f"u64 i, {record} *state",
        f"if ({w.table(64, 'u8')}[i & 63] & 1) {{ "
        + w.access(f"state->bytes[{place}] = i;", count)
        + " state->kept++; } return 0;", "static")
    state = w.local(record, "{}", "state")
    w.emit(f"loop({count}, {callback}, &{state}, 0);",
           w.add(f"{state}.kept + {state}.bytes[1]"))


def _search(w: Writer) -> None:
    """More steps than the verifier takes."""
    size = w.rng.choice((200, 1000))
    text, word = w.table(size, "u8"), _bytes(w, 8)
    length = w.unknown(3, "u8")
    _refuse(w, f"{length} > 8", length)
    w.emit(f"for (u32 at = 0, i; at + {length} <= {size}; at++) {{",
           f"for (i = 0; i < {length}; i++)",
           w.access(f"if (({text}[at + i] ^ {word}[i]) & 3) break;", length),
           f"sum += i == {length};", "}")


def _indices_in_array(w: Writer) -> None:
    size = w.size()
    table, found, count = _bytes(w, size), w.fresh("found"), w.fresh("count")
    length = w.unknown(size, "u8")
    _refuse(w, f"{length} > {size}", length)
    w.emit(f"{w.pick('u8', 'u16', 's32')} {found}[6];", f"u32 {count} = 0;",
           f"for (u32 i = 0; i < {length} && {count} < 6; i++)",
           f"if ({w.table(256, 'u8')}[i] & 1) {found}[{count}++] = i;",
           f"while ({count})",
           w.add(w.access(f"{table}[{found}[--{count}]]", length)))


TASKS = (_walk, _skip, _trailer, _records, _offset_and_size, _binary_search,
         _terms_of_a_sum, _cursor_in_map, _callback, _search,
         _indices_in_array)
