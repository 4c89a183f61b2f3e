"""The same sources, compiled and verified with stock's tools and with ours."""

import argparse
import functools
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bpfkernel.host import regex

from .compiler import Compiled, Compiler
from .corpus import Source, sources
from .parallel import each
from .tree import STOCK_BIN, Tree
from .verifier import Verified, verify

CPUS = ("v1", "v2", "v3", "v4")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def add_common_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--bin", type=Path, metavar="DIRECTORY",
        default=Path(__file__).resolve().parents[2] / "build/bin",
        help="our tools (default: build/bin)")
    add("--files", type=regex, default=re.compile(""), metavar="REGEX",
        help="only sources whose selftests/NAME or applications/NAME matches")
    add("--flags", type=shlex.split, default=[],
        help="more flags for both clangs, as in --flags=-Os")
    add("--our-flags", type=shlex.split, default=[], metavar="FLAGS",
        help="more flags for our clang alone, as in "
             "--our-flags='-mllvm -bpf-min-kernel=6.12'")
    add("-j", "--jobs", type=positive, default=os.cpu_count(), metavar="N",
        help="compilers or guests at once (default: %(default)s)")


@dataclass(frozen=True)
class ObjectPair:
    source: Source
    stock: Path
    ours: Path


@dataclass(frozen=True)
class ProgramPair:
    objects: ObjectPair
    name: str
    stock: Verified
    ours: Verified

    def __str__(self) -> str:
        return f"{self.objects.source.name}/{self.name}"


_ABSENT = Verified("", "absent", "libbpf found no such program", 0, 0, 0, 0)


class Comparison:
    def __init__(self, tree: Tree, options: argparse.Namespace, cpu: str,
                 target: str = "bpfel", check_machine_code: bool = True
                 ) -> None:
        self.tree, self.cpu = tree, cpu
        self.jobs: int = options.jobs
        self.title = cpu if target == "bpfel" else f"{cpu} {target}"
        self.sources = sources(tree, cpu, options.files)
        self.stock = Compiler(tree, STOCK_BIN, cpu, options.flags, target)
        self.ours = Compiler(tree, options.bin.resolve(), cpu,
                             [*options.flags, *options.our_flags], target,
                             check_machine_code)

    @functools.cached_property
    def our_objects(self) -> list[Compiled]:
        return each(f"{self.title}: compiling with ours", self.ours.compile,
                    self.sources, self.jobs)

    def lost_files(self) -> Iterator[str]:
        """What stock compiles and we do not."""
        for source, ours in zip(self.sources, self.our_objects):
            if not ours.object and self.stock.compile(source).object:
                yield f"{source.name}: {ours.error}"

    @functools.cached_property
    def objects(self) -> list[ObjectPair]:
        """Of the sources that both compile."""
        stock_objects = each(f"{self.title}: compiling with stock",
                             self.stock.compile, self.sources, self.jobs)
        return [ObjectPair(source, stock.object, ours.object)
                for source, stock, ours
                in zip(self.sources, stock_objects, self.our_objects)
                if stock.object and ours.object]

    @functools.cached_property
    def programs(self) -> list[ProgramPair]:
        verdicts = verify(
            f"{self.title}: verifying", self.tree,
            [path for pair in self.objects
             for path in (pair.stock, pair.ours)], self.jobs)
        return [ProgramPair(pair, name, program, ours.get(name, _ABSENT))
                for pair, stock, ours
                in zip(self.objects, verdicts[::2], verdicts[1::2])
                for name, program in stock.items() if name]

    def lost_programs(self) -> Iterator[str]:
        """What the kernel accepts from stock and not from us."""
        for pair in self.programs:
            if pair.stock.accepted and not pair.ours.accepted:
                yield f"{pair}: {pair.ours.verdict}: {pair.ours.reason}"
