"""Programs of many types, in the style that stock mostly gets past the
verifier. They are for finding what loads from stock and not from us."""

import sysconfig
from random import Random

from ...program import Generator, Program, Runner, headers
from ..checks import unsafe_generator
from . import accesses, bounds, calls, settings
from .writer import Writer

_STACK_LIMIT = 512
# The frames below a subprogram's tail call must be smaller than this.
_TAIL_CALL_LIMIT = 256


def _task(w: Writer) -> None:
    kind = w.kind
    task = w.rng.choice((
        *bounds.TASKS, *settings.TASKS, *accesses.TASKS, *calls.TASKS,
        *(accesses.READING if kind.readable else ()),
        *(accesses.WRITING if kind.writable else ()),
        *(accesses.LOCKING if kind.writes_packet else ()),
        *(accesses.PACKET if kind.packet else ())))
    with w.subprogram(may_be_inlined=True) if w.chance(25) else w.task():
        task(w)


def _fill_frame(w: Writer, size: int) -> list[str]:
    """Variables of about `size` bytes. Returns a value of each."""
    element, unit = w.rng.choice((("u8", 1), ("u16", 2), ("u32", 4),
                                  ("u32", 4), ("u64", 8)))
    piece = w.rng.choice((12, 20, 36, 60, 100, size, size))
    values = []
    while size >= unit:
        count, name = max(1, min(size, piece) // unit), w.fresh("own")
        w.emit(f"{element} {name}[{count}];",
               f"probe_read_kernel({name}, sizeof {name}, pattern);")
        values.append(f"{name}[{w.rng.randrange(count)}]")
        size -= count * unit
    return values


def _tail_call(w: Writer) -> None:
    index = w.pick("0", "2", w.unknown("u32", 3), "sum & 3")
    w.emit(w.pick("", f"if ({w.condition()}) ")
           + f"tail_call(ctx, &stages, {index});")


def _near(w: Writer, limit: int) -> int:
    return limit - w.rng.choice((8, 16, 24, 32, 40, 48, 56, 64, 96))


def _body(w: Writer) -> None:
    form, held = w.rng.randrange(10), []
    if form == 0:
        held = _fill_frame(w, _near(w, _STACK_LIMIT))
    elif form == 1:
        below = w.rng.choice((32, 64, 128, 256))
        held = _fill_frame(w, _near(w, _STACK_LIMIT - below))
        with w.subprogram():
            w.add(" + ".join(_fill_frame(w, below - w.rng.choice((0, 4, 12)))))
    elif form == 2:
        held = _fill_frame(w, _near(w, _TAIL_CALL_LIMIT))
    # These values keep registers busy throughout.
    held += [w.local("u32", w.unknown("u32", 999), "held")
             for _ in range(w.rng.choice((0, 0, 0, 2, 4, 7)))]
    w.maybe_call(100 if held else 0)
    for _ in range(1 if form < 3 else w.rng.randint(1, 3)):
        _task(w)
    if form in (2, 3):
        with w.subprogram():
            _tail_call(w)
    elif form == 4:
        _tail_call(w)
    for value in held:
        w.add(value)


def _write(w: Writer) -> Program:
    with w.define_program():
        w.emit("u32 sum = 0;")
        _body(w)
        result = "sum" if not w.kind.returns_flag else w.pick(
            "sum & 1", "sum != 0", "!sum", "sum > 7", "sum >> 31", "~sum & 1",
            "sum & 4 ? 0 : 1", "sum == 3 || sum == 9", "(s32)sum >= 0")
        w.emit(f"return {result};")
    return Program(w.text())


def _generate(name: str, rng: Random) -> Program:
    return _write(Writer(name, rng))


GENERATOR = Generator(
    "ordinary", _generate,
    headers("maps.h", "ordinary/prelude.h"), Runner.KERNEL, against_stock=True,
    # <linux/bpf.h> needs <asm/types.h>, which is not on BPF's path.
    flags=(f"-I/usr/include/{sysconfig.get_config_var('MULTIARCH')}",))
UNSAFE_GENERATOR = unsafe_generator("unsafe-ordinary", GENERATOR, Writer,
                                    _write)
