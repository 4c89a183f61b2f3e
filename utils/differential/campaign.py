"""Spreads generated programs over configurations and processes, keeps those
that fail, and adds up the outcomes."""

import collections
import math
import random
import shlex
import sys
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from bpfkernel.progress import Progress

from .batch import Batch, Result, run_batch
from .comparison import INTERPRETER, Tools
from .configuration import Matrix
from .outcome import Status
from .process import find_program
from .program import Generator, Runner
from .stock import STOCK

# The generator, the baseline's name if it is that, and the place.
_Row = tuple[str, str, str]


@dataclass
class Campaign:
    tools: Tools
    matrix: Matrix
    kernels: Sequence[str]
    baseline: Path | None
    first_seed: int
    jobs: int
    keep: Path
    max_failures: int
    # Percent of the programs that each kernel must accept.
    min_accepted: float
    _tally: dict[_Row, collections.Counter[Status]] = field(
        default_factory=lambda: collections.defaultdict(collections.Counter))
    _failures: int = 0

    def run(self, counts: Sequence[tuple[Generator, int]]) -> bool:
        batches = [batch for generator, count in counts
                   for batch in self._plan(generator, count)]
        progress = Progress("Testing files", len(batches))
        pool = ProcessPoolExecutor(self.jobs)
        try:
            for batch, results in zip(batches, pool.map(run_batch, batches)):
                for result in results:
                    self._record(batch, result)
                progress.advance()
                if self._failures >= self.max_failures:
                    print(f"stopped after {self._failures} failures")
                    break
        finally:
            pool.shutdown(cancel_futures=True)
        return self._summarise()

    def _plan(self, generator: Generator, count: int) -> Iterator[Batch]:
        in_kernel = generator.runner is Runner.KERNEL
        configurations = self.matrix.spread(generator.runner,
                                            random.Random(self.first_seed))
        # Smaller files, if need be, so that every configuration gets one.
        size = min(generator.batch_size,
                   math.ceil(count / len(self.matrix.all(generator.runner))))
        seeds = range(self.first_seed, self.first_seed + count)
        tools = self.tools
        if generator.against_stock and not tools.stock:
            tools = replace(tools, stock=find_program(STOCK))
        for start in range(0, count, size):
            chosen = next(configurations)
            chosen = replace(chosen, flags=generator.flags + chosen.flags)
            batch = Batch(tools, generator, seeds[start:start + size], chosen,
                          self.kernels if in_kernel else ())
            yield batch
            if self.baseline:
                yield replace(batch, is_baseline=True,
                              tools=replace(self.tools, clang=self.baseline))

    def _record(self, batch: Batch, result: Result) -> None:
        compiler = batch.tools.clang.name if batch.is_baseline else ""
        for place, outcome in result.outcomes.items():
            row = batch.generator.name, compiler, place
            self._tally[row][outcome.status] += 1
        if batch.is_baseline or not result.source:
            return

        failed = {place: outcome for place, outcome in result.outcomes.items()
                  if outcome.failed}
        self._failures += any(outcome.status != Status.REJECTED
                              for outcome in failed.values())
        self.keep.mkdir(parents=True, exist_ok=True)
        kept = self.keep / f"{batch.generator.name}-{result.seed}.c"
        kept.write_text(result.source, encoding="utf-8")
        command = [sys.argv[0], "compare", str(kept),
                   "--bin", str(self.tools.bin)]
        if self.tools.clang != self.tools.bin / "clang":
            command += ["--clang", str(self.tools.clang)]
        if batch.tools.stock and batch.kernels:
            command += ["--stock", str(batch.tools.stock)]
        print(f"{batch.generator.name}, seed {result.seed}:")
        for place, outcome in failed.items():
            print(f"  {place}: {outcome}")
            if place != INTERPRETER:
                command += ["--kernel", place]
        print(f"  {shlex.join(command)} {result.configuration}", flush=True)

    def _summarise(self) -> bool:
        passed = not self._failures
        for (generator, baseline, place), counts in self._tally.items():
            total = counts.total()
            title = f"{generator} in {place}"
            if place != INTERPRETER:
                title = f"{generator} on Linux {place}"
            if baseline:
                title += f", by {baseline}"
            parts = [f"{counts[status]} {status}" for status in Status
                     if counts[status] or status == Status.PASSED]
            if place != INTERPRETER and not counts[Status.LOADED]:
                parts[0] += f" ({counts[Status.PASSED] / total:.1%})"
            print(f"{title}: {', '.join(parts)}")
            accepted = total - counts[Status.REJECTED]
            if not baseline and 100 * accepted < self.min_accepted * total:
                passed = False
        return passed
