"""Tasks with pointers that may be null, and with fields of the context."""

from ..checks import Check
from .writer import Writer


def _lookup(w: Writer, size: int, record: str = "") -> tuple[str, str]:
    """Returns a pointer that may be null, and the type that it points to."""
    if not record:
        record = f"struct {w.fresh_global('record')}"
        w.declare(f"{record} {{ u64 total; u32 bins[{size}]; u32 last; }};")
    name = w.fresh_global("map")
    w.declare(f"ARRAY_MAP({name}, {record}, 4);")
    key = w.local("u32", w.setting("u32", w.rng.randrange(5)), "key")
    return w.local(f"{record} *", f"LOOKUP({name}, &{key})", "found"), record


def _check(w: Writer, *pointers: str) -> str:
    absent = " || ".join(f"!{pointer}" for pointer in pointers)
    return w.check(Check.NULL, f"if ({absent}) {w.fail}", *pointers)


def _histogram(w: Writer) -> None:
    size = w.size()
    found, _ = _lookup(w, size)
    early = f"if (!{found}) {w.fail}" * w.chance(50)
    w.emit(early)
    index = w.checked(0, size - 1)
    w.emit(early or _check(w, found),
           w.access(f"{found}->bins[{index}] += 5;"),
           w.access(f"{found}->total++;"),
           w.add(w.access(f"{found}->bins[{size // 2}]")),
           w.add(w.access(f"{found}->bins[{index}]")))


def _optional_in_loop(w: Writer) -> None:
    found, _ = _lookup(w, 4)
    field = w.pick("bins[byte & 3]", "last", "bins[i & 3]")
    w.emit(f"for (s32 i = 0; i < {w.rng.choice((3, 20, 40))}; i++) {{",
           "u8 byte = 0;", "if (load_bytes(ctx, i, &byte, 1)) break;",
           w.check(Check.NULL, f"if ({found})", found)
           + w.access(f" {found}->{field} += byte;"), "}",
           w.add(f"({found} ? {found}->bins[1] + {found}->last : 1)"))


def _two_lookups(w: Writer) -> None:
    first, record = _lookup(w, 4)
    second, _ = _lookup(w, 4, record)
    form = w.rng.randrange(4)
    if form == 0:
        w.emit(w.add(w.pick(f"(!{first} && !{second})",
                            f"({first} || {second} ? 3 : 8)",
                            f"(!!{first} + !!{second})")))
    elif form == 1:
        w.emit(_check(w, first, second),
               w.add(w.access(f"++{first}->last + {second}->total")))
    elif form == 2:
        w.emit(f"if (!{first} && !{second}) {w.fail}", "call_helper();",
               f"if ({first}) {w.add(f'++{first}->last')}",
               f"if ({second}) {w.add(f'++{second}->bins[2]')}")
    else:
        either = w.local(f"{record} *", f"{first} ? {first} : {second}")
        w.emit(_check(w, either), w.add(w.access(f"++{either}->last")))


def _optional_field(w: Writer) -> None:
    found, _ = _lookup(w, 4)
    other = w.pick("0", f"&{w.setting('u32', 9)}")
    field = w.local("u32 *", f"{found} ? &{found}->last : {other}")
    w.maybe_call()
    w.emit(f"if ({field}) {w.add(f'++*{field}')}")


def _context_field(w: Writer) -> None:
    """The fields differ from the native ones, so stay out of the result."""
    sink = w.setting("u32", 0)
    choices = ["ctx->ingress_ifindex", "ctx->rx_queue_index",
               w.setting("u32", 5)]
    w.rng.shuffle(choices)
    which = w.unknown(3, "u32")
    w.emit(w.pick(
        f"{sink} = {which} ? {choices[0]} : {choices[1]};",
        f"if ({which} == 2) {{ call_helper(); {sink} = {choices[0]}; }} "
        f"else {sink} = {choices[1]};",
        f"switch ({which}) {{ case 0: {sink} = {choices[0]}; break; "
        f"case 1: {sink} = {choices[1]}; break; "
        f"default: {sink} = {choices[2]}; }}"))


TASKS = (_histogram, _optional_in_loop, _two_lookups, _optional_field,
         _context_field)
