"""Tasks that are safe because a string ends."""

from ..checks import Check
from .writer import Writer


def _string(w: Writer, needs_end: bool = True) -> str:
    size = w.rng.choice((12, 24, 40, 64))
    source, text = w.fresh_global("text"), w.fresh("text")
    letters = "".join(w.rng.choices("abc /=", k=size))
    w.declare(f'char {source}[] = "{letters}";')
    w.emit(f"char {text}[{size}];",
           f"__builtin_memcpy({text}, {source}, {size});")
    last = w.pick(str(size - 1), f"{w.unknown(size, 'u32')} % {size}")
    end = f"{text}[{last}] = 0;"
    w.emit(w.check(Check.BOUNDS, end, text) if needs_end else end)
    return text


def _hash(w: Writer, start: str, *variables: str) -> None:
    w.emit(w.access(f"for (const char *c = {start}; *c; c++)", *variables),
           w.add("*c"))


def _rest(w: Writer) -> None:
    routine = w.pick("strchr", "strrchr")
    # strrchr stops the program if the string has no end.
    text = _string(w, needs_end=routine == "strchr")
    found = w.local("char *", f"__builtin_{routine}({text}, '/')", "found")
    _hash(w, w.pick(f"{found} ? {found} + 1 : {text}",
                    f'{found} ? {found} : "none"'))


def _last_word(w: Writer) -> None:
    text = _string(w)
    word = w.local("char *", "0", "word")
    w.emit(w.access(f"for (char *p = {text}; *p; p++)"),
           f"if (*p == ' ') {word} = p + 1;",
           w.check(Check.NULL, f"if (!{word}) {w.fail}", word))
    _hash(w, word, text)


def _fields(w: Writer) -> None:
    """Keeps a pointer to each, and ends it in place."""
    text, fields, count = _string(w), w.fresh("fields"), w.fresh("count")
    w.emit(f"char *{fields}[5];", f"u32 {count} = 0;",
           w.access(f"for (char *p = {text}; *p && {count} < 5;) {{"),
           f"{fields}[{count}++] = p;", "while (*p && *p != ' ') p++;",
           "if (*p) *p++ = 0;", "}")
    which = w.unknown(3, "u32")
    w.emit(w.check(Check.BOUNDS, f"if ({which} >= {count}) {w.fail}", which))
    _hash(w, f"{fields}[{which}]", text)


def _either(w: Writer) -> None:
    _hash(w, f"{w.unknown(2, 'u32')} ? {_string(w)} : {_string(w)}")


def _squeeze(w: Writer) -> None:
    text = _string(w)
    to = w.local("char *", text, "to")
    w.emit(w.access(f"for (char *from = {text}; *from; from++)"),
           f"if (*from != ' ') *{to}++ = *from;", f"*{to} = 0;")
    _hash(w, text)


TASKS = (_rest, _last_word, _fields, _either, _squeeze)
