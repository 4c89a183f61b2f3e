"""Tests many generated programs in one file, to share the cost of starting
the tools, and takes the file apart only when something in it fails."""

import itertools
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .comparison import Outcomes, Tools, compare, places
from .configuration import Configuration
from .native import run_natively
from .outcome import BuildFailure, Outcome, Status
from .program import Generator
from .stock import consult_stock

_NATIVE_SECONDS = 10
# A program that may loop for ever gets little time, as most need far less.
_UNTRUSTED_NATIVE_SECONDS = 0.03
# After so many in one file, more would most likely show the same fault.
_MAX_FAILURES = 3


@dataclass(frozen=True)
class Batch:
    tools: Tools
    generator: Generator
    seeds: Sequence[int]
    configuration: Configuration
    # Empty for the interpreter.
    kernels: Sequence[str]
    # A baseline is only counted, so its failures need no single file.
    is_baseline: bool = False


@dataclass(frozen=True)
class Result:
    seed: int
    configuration: Configuration
    # By the place where the program ran.
    outcomes: dict[str, Outcome]
    # The smallest file that shows the failure, if there is one.
    source: str


def run_batch(batch: Batch) -> list[Result]:
    with tempfile.TemporaryDirectory(prefix="difftest-") as scratch:
        results = _Tester(batch, Path(scratch)).test(batch.seeds)
        if batch.kernels:
            return list(results)
        return list(_until_enough_failures(results))


def _until_enough_failures(results: Iterator[Result]) -> Iterator[Result]:
    failures = itertools.count(1)
    for result in results:
        yield result
        if result.source and next(failures) == _MAX_FAILURES:
            return


class _Tester:
    def __init__(self, batch: Batch, scratch: Path) -> None:
        self._batch = batch
        self._scratch = scratch
        self._programs = {seed: batch.generator.program(seed)
                          for seed in batch.seeds}
        self._configuration = batch.configuration
        if not all(p.any_byte_order for p in self._programs.values()):
            self._configuration = replace(batch.configuration,
                                          byte_order="little")

    def test(self, seeds: Sequence[int]) -> Iterator[Result]:
        try:
            outcomes = self._run(seeds, sanitize=False)
        except BuildFailure as failure:
            yield from self._split(seeds, failure.outcome)
            return
        for found in outcomes.values():
            # One program may have kept the whole object from loading.
            first, *others = found.values()
            if (others and first.status == Status.REJECTED
                    and all(other == first for other in others)):
                yield from self._split(seeds, first)
                return
        for seed in seeds:
            entry = self._batch.generator.entry(seed)
            own = self._consult_stock(seed, {
                place: found[entry] for place, found in outcomes.items()})
            if not self._batch.is_baseline and any(
                    outcome.status in (Status.WRONG, Status.FAULTED,
                                       Status.LOST)
                    for outcome in own.values()):
                yield self._isolate(seed, own, seeds)
            else:
                yield self._result(seed, own, [seed])

    def _split(self, seeds: Sequence[int],
               outcome: Outcome) -> Iterator[Result]:
        """Finds the programs that keep a file from being built."""
        if len(seeds) == 1:
            yield self._result(seeds[0], self._consult_stock(
                seeds[0], self._everywhere(outcome)), seeds)
            return
        half = len(seeds) // 2
        explained = False
        for part in seeds[:half], seeds[half:]:
            for result in self.test(part):
                explained |= any(
                    found.status not in (Status.PASSED, Status.LOADED)
                    for found in result.outcomes.values())
                if not explained and result.seed == seeds[-1]:
                    # Only the programs together fail.
                    result = self._result(
                        result.seed, self._everywhere(outcome), seeds)
                yield result

    def _isolate(self, seed: int, outcomes: dict[str, Outcome],
                 together: Sequence[int]) -> Result:
        """Runs a suspect alone, and checks that its behaviour is defined."""
        try:
            alone = self._run([seed], sanitize=True)
        except BuildFailure as failure:
            return self._result(seed, self._everywhere(failure.outcome),
                                [seed])
        repeats = any(outcome.failed for found in alone.values()
                      for outcome in found.values())
        return self._result(seed, outcomes, [seed] if repeats else together)

    def _consult_stock(self, seed: int,
                       outcomes: dict[str, Outcome]) -> dict[str, Outcome]:
        batch = self._batch
        if not batch.tools.stock or not batch.kernels:
            return outcomes
        source = self._scratch / "alone.c"
        source.write_text(self._file([seed]), encoding="utf-8")
        return consult_stock(batch.tools.stock, source,
                             batch.generator.entry(seed), self._configuration,
                             outcomes, self._scratch)

    def _run(self, seeds: Sequence[int], sanitize: bool) -> Outcomes:
        batch, generator = self._batch, self._batch.generator
        source = self._scratch / "programs.c"
        source.write_text(self._file(seeds), encoding="utf-8")
        expected = run_natively(
            batch.tools.bin / "clang", source,
            [generator.entry(seed) for seed in seeds], generator.runner,
            self._configuration, self._scratch, sanitize,
            _NATIVE_SECONDS if generator.always_valid or sanitize
            else _UNTRUSTED_NATIVE_SECONDS)
        return compare(batch.tools, source, expected, self._configuration,
                       batch.kernels, self._scratch)

    def _file(self, seeds: Sequence[int]) -> str:
        return self._batch.generator.file(self._programs[s] for s in seeds)

    def _everywhere(self, outcome: Outcome) -> dict[str, Outcome]:
        if (outcome.status == Status.MEANINGLESS
                and not self._batch.generator.always_valid):
            outcome = Outcome(Status.SKIPPED, outcome.detail)
        return dict.fromkeys(
            places(self._batch.kernels, self._configuration), outcome)

    def _result(self, seed: int, outcomes: dict[str, Outcome],
                shown_by: Sequence[int]) -> Result:
        failed = any(outcome.failed for outcome in outcomes.values())
        return Result(seed, self._configuration, outcomes,
                      self._file(shown_by) if failed else "")
