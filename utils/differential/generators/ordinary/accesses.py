"""Tasks that use the context, the packet, maps and records."""

from ..checks import Check
from .bounds import bounded
from .writer import Writer


def _read_context(w: Writer) -> None:
    first, second = (f"ctx->{field}"
                     for field in w.rng.choices(w.kind.readable, k=2))
    w.add("(" + w.pick(
        f"(u8){first}", f"(u16){first}", f"{first} >> 16", f"(s8){first}",
        f"{first} >> 8 & 255", f"(s64)(s32){first} >> 33", f"(s16){first}",
        f"__builtin_bswap32({first}) >> 16", f"{first} & 0xff00",
        f"{w.condition()} ? {first} : {second}", f"!{first} && !{second}",
        f"((u64){first} << 32 | {second}) % 1000003") + ")")


def _copy_context(w: Writer) -> None:
    """Neighbouring fields invite wider accesses than a context allows."""
    start = w.rng.randrange(len(w.kind.readable))
    value = w.look_up()
    for i, field in enumerate(w.kind.readable[start:start + 4]):
        w.emit(w.access(f"{value}->words[{i}] = ctx->{field};"))
    w.maybe_call(100)
    w.add(w.access(f"{value}->words[1]"))


def _write_context(w: Writer) -> None:
    start = w.rng.randrange(len(w.kind.writable))
    fields = w.kind.writable[start:start + w.rng.randint(1, 4)]
    value = w.pick("0", "7", "sum", "sum & 255")
    if w.chance(30):
        w.emit(f"if ({w.condition()}) ctx->{fields[0]} = {value};",
               f"else ctx->{w.pick(*w.kind.writable)} = {value};")
        return
    for field in fields:
        w.emit(f"ctx->{field} {w.pick('=', '=', '=', '|=', '+=')} {value};")


def _short(w: Writer, start: str, size: int, end: str) -> str:
    """The statement that gives up unless `size` bytes are at `start`."""
    return "if (" + w.pick(
        f"{start} + {size} > {end}", f"{start} + {size} > {end}",
        f"{end} < {start} + {size}", f"{start} + {size} >= {end}",
        f"!({start} + {size} <= {end})") + f") {w.fail}"


def _check(w: Writer, start: str, size: int, end: str) -> None:
    w.emit(w.check(Check.PACKET, _short(w, start, size, end), start))


def _use_packet(w: Writer, start: str, size: int) -> None:
    at = w.rng.randrange(size)
    form = w.rng.randrange(7 if w.kind.writes_packet else 4)
    if form < 2:
        w.add(w.access(f"{start}[{at}] + ({start}[{size - 1}] << 8)"))
    elif form == 2:
        copy = w.fresh("own")
        w.emit(f"u8 {copy}[{size}];",
               w.access(f"__builtin_memcpy({copy}, {start}, {size});"),
               f"ringbuf_output(&events, {copy}, {size}, 0);")
        w.add(f"{copy}[{at}]")
    elif form == 3:
        w.add(w.access(f"!__builtin_memcmp({start}, pattern, {min(size, 4)})"))
    else:
        w.emit(w.access(w.pick(
            f"{start}[{at}] ^= sum;",
            f"__builtin_memset({start} + {at}, 0, {size - at});",
            f"__builtin_memmove({start} + {at}, {start}, {size - at});")))
        w.add(w.access(f"{start}[{size - 1}]"))


def _packet_at(w: Writer) -> None:
    offset, size = bounded(w), w.rng.choice((1, 1, 2, 4, 8, 14, 20))
    data, end = w.packet()
    start = w.local("u8 *", f"{data} + {offset.name}", "p")
    if w.chance(20) and offset.largest < 40:
        # The program is as safe without either.
        w.emit(_short(w, data, offset.largest + size, end),
               _short(w, start, size, end))
    else:
        _check(w, start, size, end)
    w.maybe_call()
    _use_packet(w, start, size)


def _headers(w: Writer) -> None:
    """Each header says whether another follows, or how long it is."""
    at, end = w.packet()
    for _ in range(w.rng.randint(1, 3)):
        size = w.rng.choice((2, 4, 8, 14, 20))
        _check(w, at, size, end)
        _use_packet(w, at, size)
        w.emit(w.pick(f"{at} += {size};",
                      w.access(f"{at} += ({at}[0] & 15) * 4;"),
                      w.access(f"{at} += {at}[1] + 2;"),
                      w.access(f"if ({at}[1] & 1) {at} += {size};")))
        w.maybe_call(15)


def _two_values(w: Writer) -> None:
    keys = [w.local("u32", w.unknown("u32", 2)) for _ in range(2)]
    first, second = (w.local("struct value *", f"LOOKUP(values, &{key})", "p")
                     for key in keys)
    if w.chance(50):
        w.check_null(first, second)
        w.emit(w.access(f"{first}->words[2] = {second}->words[3] + sum;"))
    else:
        w.emit(f"if (!{first}) {first} = {second};")
        w.check_null(first)
    w.emit(w.access(w.pick(
        f"__sync_fetch_and_add(&{first}->total, 1);",
        f"__atomic_fetch_add(&{first}->total, 1, __ATOMIC_RELAXED);",
        f"{first}->total += sum;")))
    w.add(w.access(f"{first}->total + {first}->words[2]"))


def _record(w: Writer) -> None:
    """The verifier wants it submitted on every path."""
    index = bounded(w, 200)
    reserve = f"ringbuf_reserve(&events, {index.largest + 1}, 0)"
    record = w.local("u8 *", reserve)
    w.check_null(record)
    w.emit(w.access(f"{record}[{index.name}] = sum;"))
    submit = w.access(f"ringbuf_submit({record}, 0);")
    acquisition = f"{record} = {reserve};"
    with w.block(f"if ({w.condition()})"):
        w.emit(w.access(f"{record}[0] = 1;"), w.release(submit, acquisition),
               w.fail)
    w.emit(w.release(submit, acquisition))
    w.add(index.name)


def _locked(w: Writer) -> None:
    """No call may come between the two, and no exit."""
    index, key = bounded(w, 15), w.local("u32", "0")
    value = w.local("struct guarded *", f"LOOKUP(guarded_values, &{key})")
    w.check_null(value)
    count = w.access(f"{value}->counts[{index.name}]")
    lock = w.access(f"spin_lock(&{value}->lock);")
    unlock = w.access(f"spin_unlock(&{value}->lock);")
    w.emit(lock)
    with w.block(f"if ({w.condition()})"):
        w.emit(f"{count} = 5;", w.release(unlock, lock), w.fail)
    w.emit(f"{count} += sum / 3;")
    w.add(count)
    w.emit(w.release(unlock, lock))


def _translate_flags(w: Writer) -> None:
    flags, moved = w.local("u32", w.unknown("u32", 9999)), w.local("u32", "0")
    for bit in range(w.rng.randint(4, 24)):
        w.emit(f"if ({flags} & 1u << {w.rng.randrange(31)}) "
               f"{moved} |= 1u << {bit};")
    w.add(moved)


READING = (_read_context, _copy_context)
WRITING = (_write_context,)
# For the types that may use a spin lock.
LOCKING = (_locked,)
PACKET = (_packet_at, _packet_at, _headers, _headers)
TASKS = (_two_values, _record, _translate_flags)
