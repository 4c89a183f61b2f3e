"""XDP programs that are safe by the checks in their source.

Each is a few tasks of the kind that people write: indexing, copying by length,
parsing the packet, looking up a value that may be absent, looping. Checks are
spelt in many ways, and none is written with the verifier in mind beyond what
it demands of any compiler: loops have a constant or a checked limit.

The natural tasks make no such concession, so most need remedies.
"""

from dataclasses import replace
from random import Random

from ...program import Generator, Program, Runner, headers
from ..checks import unsafe_generator
from . import indexing, loops, packets, pointers, relations, strings
from .writer import Writer

_TASKS = (*indexing.TASKS, *loops.TASKS, *packets.TASKS, *pointers.TASKS)


def _write(writer: Writer) -> Program:
    rng = writer.rng
    writer.hold_values(rng.choice((0, 0, 0, 2, 4, 7)))
    for _ in range(rng.randint(1, 4)):
        with writer.task():
            rng.choice(_TASKS)(writer)
    return Program(writer.finish())


def _generate(name: str, rng: Random) -> Program:
    return _write(Writer(name, rng))


GENERATOR = Generator(
    name="safe", generate=_generate,
    runner=Runner.KERNEL, prelude=headers("maps.h", "safe/prelude.h"))
UNSAFE_GENERATOR = unsafe_generator("unsafe", GENERATOR, Writer, _write)


def _write_natural(writer: Writer) -> Program:
    rng = writer.rng
    for _ in range(rng.randint(1, 2)):
        with writer.task():
            rng.choice((*relations.TASKS, *strings.TASKS))(writer)
    return Program(writer.finish())


def _generate_natural(name: str, rng: Random) -> Program:
    return _write_natural(Writer(name, rng))


NATURAL_GENERATOR = replace(
    GENERATOR, name="safe-natural", generate=_generate_natural,
    prelude=GENERATOR.prelude + headers("safe/natural.h"))
UNSAFE_NATURAL_GENERATOR = unsafe_generator(
    "unsafe-natural", NATURAL_GENERATOR, Writer, _write_natural)
