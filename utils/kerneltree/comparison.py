"""The same sources, compiled and verified with stock's tools and with ours."""

import argparse
import functools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from bpfcompare import programs
from bpfcompare.cli import add_shared_options
from bpfcompare.parallel import each
from bpfcompare.verifier import Answer
from bpfkernel.host import regex

from .compiler import Compiled, Compiler
from .corpus import Source, sources
from .rivals import rival_and_ours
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
                 target: str = "bpfel", check_machine_code: bool = True,
                 rival: str | None = None) -> None:
        # Of a rejection, for programs that a kernel has then accepted.
        self.false_warnings: set[str] = set()
        self.tree, self.cpu = tree, cpu
        self.jobs: int = options.jobs
        self.title = cpu if target == "bpfel" else f"{cpu} {target}"
        self.sources = sources(tree, cpu, options.files)
        if rival:
            self.stock, self.ours = rival_and_ours(
                rival, tree, options.bin.resolve(), cpu, options.flags,
                options.our_flags)
            return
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
    def _compiled(self) -> dict[Source, Path]:
        """Our objects."""
        return {source: ours.object for source, ours
                in zip(self.sources, self.our_objects) if ours.object}

    def _pair(self, chosen: Sequence[Source]) -> list[ObjectPair]:
        stock_objects = each(f"{self.title}: compiling with stock",
                             self.stock.compile, chosen, self.jobs)
        return [ObjectPair(source, stock.object, self._compiled[source])
                for source, stock in zip(chosen, stock_objects)
                if stock.object]

    @functools.cached_property
    def objects(self) -> list[ObjectPair]:
        """Of the sources that both compile."""
        return self._pair(list(self._compiled))

    def programs_on(self, kernel: str,
                    doubtful_only: bool = False) -> list[ProgramPair]:
        """With `doubtful_only`, stock is spared the files of which the kernel
        accepts all programs from us. Nothing can be lost there."""
        def ask(side: str, objects: Sequence[Path]) -> list[Answer]:
            return verify(f"{self.title}: verifying {side} on {kernel}",
                          self.tree, kernel, objects, self.jobs)

        ours = dict(zip(self._compiled,
                        ask("ours", list(self._compiled.values()))))
        self.false_warnings |= {
            warning for source, answer in ours.items()
            for name, warning in self.ours.doomed_programs(source).items()
            if name in answer and answer[name].accepted}
        pairs = self.objects if not doubtful_only else self._pair([
            source for source, answer in ours.items()
            if not all(program.accepted for program in answer.values())])
        return [ProgramPair(**vars(program), objects=pair)
                for pair, stock
                in zip(pairs, ask("stock's", [pair.stock for pair in pairs]))
                for program in programs.pair_programs(
                    pair.source.name, stock, ours[pair.source])
                if program.name]

    @functools.cached_property
    def programs(self) -> list[ProgramPair]:
        """On the tree's own kernel."""
        return self.programs_on(self.tree.name)

    def lost_programs(self) -> Iterator[str]:
        return describe_losses(self.programs)


def describe_losses(pairs: Sequence[ProgramPair]) -> Iterator[str]:
    """What the kernel accepts from stock and not from us."""
    return (f"{pair}: {pair.ours.verdict}: {pair.ours.reason}"
            for pair in pairs if pair.lost)
