"""Generated programs: safe ones, and as many that lack one check."""

import argparse
import functools
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bpfcompare.parallel import each
from bpfkernel import Error
from bpfkernel.host import cache_directory, cached, digest, note, run
from differential.generators import UNSAFE_GENERATORS, ordinary, safe
from differential.generators.checks import find_removals
from differential.program import Generator

from .corpus import Corpus, prepared_corpus

_GENERATORS = (safe.GENERATOR, ordinary.GENERATOR, *UNSAFE_GENERATORS)
# Every kernel knows these.
_CPUS = ("v3", "v2", "v1")
_LEVELS = ("-O2", "-O1", "-Os", "-O2")
_PROGRAMS_PER_FILE = 10


@dataclass(frozen=True)
class _File:
    generator: Generator
    seeds: range
    flags: Sequence[str]


def _files(options: argparse.Namespace) -> Iterator[_File]:
    """The generators take turns. A seed alone decides how its program is made,
    so that a longer run uses what a shorter one has left."""
    cpus = options.cpu or _CPUS
    generators = UNSAFE_GENERATORS if options.unsafe_only else _GENERATORS
    seed, end = options.seed, options.seed + options.generated
    while seed < end:
        number = seed // _PROGRAMS_PER_FILE
        seeds = range(seed, min((number + 1) * _PROGRAMS_PER_FILE, end))
        turn, which = divmod(number, len(generators))
        generator = generators[which]
        yield _File(generator, seeds, [
            f"-mcpu={cpus[turn % len(cpus)]}", _LEVELS[turn % len(_LEVELS)],
            *generator.flags, *options.flags, *options.our_flags])
        seed = seeds.stop


def _compile(clang: Path, version: str, generator: Generator,
             flags: Sequence[str], seeds: range) -> list[Path]:
    """Each object lies beside its source. A program that the compiler refuses
    is left out."""
    text = generator.file(map(generator.program, seeds))
    stem = f"{generator.name}-{seeds.start}"

    def fill(directory: Path) -> None:
        (directory / f"{stem}.c").write_text(text, encoding="utf-8")
        try:
            run(["sh", "-c", '"$@" 2>messages', "sh", clang, "--target=bpfel",
                 "-g", "-w", *flags, "-fdebug-compilation-dir=.", "-c",
                 f"{stem}.c"], directory)
        except Error as error:
            (directory / "errors").write_text(str(error), encoding="utf-8")

    name = digest([os.fsencode(clang), text.encode(), repr(flags).encode()])
    directory = cached(cache_directory() / "generated" / name, fill, version)
    if not (directory / "errors").exists():
        return [directory / f"{stem}.o"]
    if len(seeds) == 1:
        note(f"{generator.name}, seed {seeds.start}, does not compile and is "
             f"left out; see {directory}/messages")
        return []
    half = len(seeds) // 2
    return [path for part in (seeds[:half], seeds[half:])
            for path in _compile(clang, version, generator, flags, part)]


def is_diagnosed(path: Path, program: str) -> bool | None:
    """Whether the compiler named the line of the missing check, or of an
    access that needed it. None for a program that lacks no check."""
    if not (messages := path.with_name("messages")).exists():
        return None
    removal = find_removals(
        path.with_suffix(".c").read_text(encoding="utf-8")).get(program)
    lines = re.findall(r"\.c:(\d+):", messages.read_text(encoding="utf-8"))
    if removal is None:
        return None
    return any(int(line) in (removal.line, *removal.guarded)
               for line in lines)


def generated_corpus(options: argparse.Namespace) -> Corpus:
    clang = options.bin.resolve() / "clang"
    # Our clang's file changes whenever the backend does.
    compile_one = functools.partial(_compile, clang,
                                    digest([clang.read_bytes()]))
    objects = each(
        "Compiling generated programs",
        lambda file: compile_one(file.generator, file.flags, file.seeds),
        list(_files(options)), options.jobs)
    return prepared_corpus([{str(path): path} for path in sum(objects, [])],
                           options)
