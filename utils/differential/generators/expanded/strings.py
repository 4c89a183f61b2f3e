"""Tasks for the routines that work on strings."""

from dataclasses import dataclass

from .memory import see_order
from .writer import Buffer, Writer

_LETTERS = ("\\176", "\\177", "\\200", "\\201")
_HUGE = ((1 << 64) - 1, (1 << 64) - 8, 1 << 63, (1 << 63) - 1, 1 << 32,
         (1 << 32) + 1, 1 << 31)


@dataclass(frozen=True)
class _Text:
    start: str
    length: str
    # Bytes from the start to the end of its buffer, and the most that can be.
    room: str
    size: int


def literal(w: Writer, length: int) -> str:
    return '"' + "".join(w.rng.choices(_LETTERS, k=length)) + '"'


def _size(w: Writer) -> int:
    return w.rng.choice((1, 2, 3, 4, 7, 8, 9, 12) if w.in_kernel else
                        (1, 2, 3, 4, 8, 8, 9, 16, 17, 31, 64, 300))


def _place(w: Writer, size: int, seed: str = "x") -> tuple[Buffer, str]:
    """A buffer, and an offset with `size` bytes behind it at the least."""
    slack = w.rng.choice((0, 0, 1, 3, 7))
    at = w.index(slack + 1) if slack else "0"
    return w.buffer(size + slack, "fill_text", f"({seed} - {at})"), at


def _written(w: Writer, size: int, terminated: bool = True) -> _Text:
    """All such strings have the same letters, but for a change or none."""
    buffer, at = _place(w, size)
    start = w.local("char *", f"{buffer.start} + {at}", "text")
    room = f"({buffer.size} - {at})"
    if w.chance(30):
        w.emit(f"if {w.condition()} {start}[{w.index(size)}] = "
               f"{w.pick('1', '0xff', '0x7f')};")
    if not terminated:
        return _Text(start, room, room, buffer.size)
    length = w.local("u64", w.pick(f"{room} - 1", w.up_to(size - 1)))
    w.emit(f"{start}[{length}] = 0;")
    return _Text(start, length, room, buffer.size)


def _constant(w: Writer, size: int) -> _Text:
    text = literal(w, size - 1)
    form = w.rng.randrange(5)
    if form == 0:
        shorter, which = w.rng.randrange(size), w.condition()
        length = f"({which} ? {size - 1} : {shorter})"
        start = w.local("const char *",
                        f"{which} ? {text} : {literal(w, shorter)}", "text")
        return _Text(start, length, f"({length} + 1)", size)
    if form in (1, 2):
        name = w.fresh_global("text")
        specifiers = w.pick("static const", "const", "")
        w.declare(f"{specifiers} char {name}[] = {text};" if form == 1 else
                  f"{specifiers} struct {{ int n; char rest[]; }} {name} = "
                  f"{{1, {text}}};")
        text = name if form == 1 else f"{name}.rest"
    at = w.pick("0", w.index(size))
    return _Text(f"(&{text}[{at}])", f"({size - 1} - {at})",
                 f"({size} - {at})", size)


def _string(w: Writer) -> _Text:
    size = _size(w)
    return _constant(w, size) if w.chance(25) else _written(w, size)


def _limit(w: Writer, size: int) -> str:
    """Any number will do for a string that has its null."""
    form = w.rng.randrange(5)
    if form == 0:
        return str(w.rng.choice((0, 1, size - 1, size, size + 1)))
    if form == 1:
        return w.pick(f"{w.rng.choice(_HUGE):#x}",
                      w.hidden(w.rng.choice(_HUGE)))
    if form == 2:
        return f"(u64){w.up_to(size)} - 1"
    return w.up_to(size + 1)


def _limited(w: Writer) -> tuple[_Text, str]:
    """A string and any limit, or an array without a null and one within."""
    if w.chance(70):
        text = _string(w)
        return text, _limit(w, text.size)
    text = _written(w, _size(w), terminated=False)
    return text, w.pick(text.room, f"MIN({text.room}, {w.up_to(text.size)})")


def _wanted(w: Writer) -> str:
    return w.pick("0", "0x7f", "0x80", "-128", "0x181", "0x100", "'a'",
                  f"LETTER({w.unknown()})", f"(char)LETTER({w.unknown()})",
                  f"(int)({w.unknown()} & 0x181)")


def _see_found(w: Writer, call: str, start: str) -> None:
    found = w.local("const char *", call)
    w.see(w.pick(f"{found} ? {found} - {start} : -1", f"!{found}",
                 f"{found} ? *{found} + ({found} - {start}) : 5"))


def _measure(w: Writer) -> None:
    if w.chance(50):
        text, limit = _limited(w)
        w.see(f"strnlen({text.start}, {limit})")
        return
    text = _string(w)
    if w.chance(25):
        length = w.local("u64", "0")
        w.emit(f"while ({text.start}[{length}]) {length}++;")
    else:
        length = w.local("u64", f"strlen({text.start})")
    w.see(length)
    w.see(f"{text.start}[{length} / 2]")


def _measure_wide(w: Writer) -> None:
    count = _size(w)
    array = w.variable("__WCHAR_TYPE__", f"[{count}]", 4 * count)
    with w.repeat(count) as i:
        w.emit(f"{array}[{i}] = 1u << (x + {i} * 8 & 31);")
    end = w.index(count)
    w.emit(f"{array}[{end}] = 0;")
    w.see(f"wcslen({array} + {w.pick('0', f'{end} / 2', end)})")


def _compare(w: Writer) -> None:
    other = _string(w)
    text, limit = _limited(w) if w.chance(50) else (_string(w), "")
    operands = ", ".join(w.rng.sample((text.start, other.start), 2))
    case = w.pick("", "", "case")
    see_order(w, f"strn{case}cmp({operands}, {limit})" if limit
              else f"str{case}cmp({operands})")


def _search(w: Writer) -> None:
    text = _string(w)
    _see_found(w, f"{w.pick('strchr', 'strrchr')}({text.start}, {_wanted(w)})",
               text.start)


def _search_for_several(w: Writer) -> None:
    text = _string(w)
    size = w.rng.choice((1, 2, 3, 7))
    other = _constant(w, size) if w.chance(50) else _written(w, size)
    operands = f"{text.start}, {other.start}"
    if w.chance(50):
        w.see(f"{w.pick('strspn', 'strcspn')}({operands})")
    else:
        _see_found(w, f"{w.pick('strstr', 'strpbrk')}({operands})", text.start)


def _search_memory(w: Writer) -> None:
    """memchr stops at the first match, so then any limit is defined."""
    text = _string(w)
    if w.chance(50):
        wanted = w.pick("0", f"{text.start}[{text.length} / 2]")
        limit = _limit(w, text.size)
    else:
        wanted = _wanted(w)
        limit = w.pick(text.room, f"MIN({text.room}, {w.up_to(text.size)})")
    _see_found(w, f"memchr({text.start}, {wanted}, {limit})", text.start)


def _split(w: Writer) -> None:
    """Each search starts where the last one ended."""
    text = _written(w, _size(w))
    at = w.local("char *", text.start, "p")
    with w.repeat(2 if w.in_kernel else 5):
        w.emit(f"{at} = strchr({at}, {w.pick('0x7f', '0x80')});",
               f"if (!{at}) break;",
               w.pick(f"*{at}++ = 0;", f"{at}++;"), f"SEE(strlen({at}));")
    w.see(f"strlen({text.start})")


def _copy(w: Writer) -> None:
    text = _string(w)
    buffer, at = _place(w, text.size, w.unknown())
    # The last form makes the null the buffer's last byte.
    to = w.local("char *", f"{buffer.start} + "
                 + w.pick(at, f"({buffer.size - 1} - {text.length})"))
    w.see(f"{w.pick('strcpy', 'stpcpy')}({to}, {text.start}) - {to}")
    w.emit(buffer.see())


def _copy_limited(w: Writer) -> None:
    terminated = w.chance(70)
    size = _size(w)
    text = _string(w) if terminated else _written(w, size, False)
    buffer, at = _place(w, size, w.unknown())
    limit = w.pick(str(size), w.up_to(size))
    if terminated and w.chance(30):
        limit = f"{buffer.size} - {at}"
    to = w.local("char *", f"{buffer.start} + {at}")
    w.see(f"{w.pick('strncpy', 'stpncpy')}({to}, {text.start}, {limit})"
          f" - {to}")
    w.emit(buffer.see())


def _append(w: Writer) -> None:
    parts = [_string(w) for _ in range(w.rng.randint(1, 2))]
    first = _size(w)
    buffer, at = _place(w, first + sum(part.size - 1 for part in parts))
    to = w.local("char *", f"{buffer.start} + {at}")
    fills = " - ".join([str(buffer.size - 1), at, *(p.length for p in parts)])
    w.emit(f"{to}[{w.pick(w.index(first), fills)}] = 0;")
    for part in parts:
        w.see(f"strcat({to}, {part.start}) == {to}")
    w.emit(buffer.see())


TASKS = (_measure, _measure, _measure_wide, _compare, _compare, _search,
         _search_for_several, _search_memory, _split, _copy, _copy_limited,
         _append)
