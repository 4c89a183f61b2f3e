"""The same sources, compiled and verified with stock's tools and with ours."""

import argparse
import functools
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bpfcompare import programs
from bpfcompare.cli import add_shared_options
from bpfcompare.parallel import each
from bpfkernel.host import regex

from .compiler import Compiled, Compiler
from .corpus import Source, sources
from .tree import STOCK_BIN, Tree
from .verifier import verify

CPUS = ("v1", "v2", "v3", "v4")


def add_common_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--bin", type=Path, metavar="DIRECTORY",
        default=Path(__file__).resolve().parents[2] / "build/bin",
        help="our tools (default: build/bin)")
    add("--files", type=regex, default=re.compile(""), metavar="REGEX",
        help="only sources whose selftests/NAME or applications/NAME matches")
    add_shared_options(parser)


@dataclass(frozen=True)
class ObjectPair:
    source: Source
    stock: Path
    ours: Path


@dataclass(frozen=True)
class ProgramPair(programs.ProgramPair):
    objects: ObjectPair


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
        return [ProgramPair(**vars(program), objects=pair)
                for pair, stock, ours
                in zip(self.objects, verdicts[::2], verdicts[1::2])
                for program in programs.pair_programs(pair.source.name, stock,
                                                      ours) if program.name]

    def lost_programs(self) -> Iterator[str]:
        """What the kernel accepts from stock and not from us."""
        for pair in self.programs:
            if pair.lost:
                yield f"{pair}: {pair.ours.verdict}: {pair.ours.reason}"
