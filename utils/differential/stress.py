"""Feeds llvm-stress's IR to llc, which must give a result or an error."""

import collections
import random
import shlex
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bpfkernel.host import run

from .configuration import Configuration, Matrix
from .outcome import BuildFailure, Outcome, Status
from .process import run_compiler
from .program import Runner

# In instructions. Small functions more often get past every refusal.
_SIZES = (10, 30, 100, 200)


@dataclass(frozen=True)
class Stress:
    llc: Path
    generator: Path
    keep: Path

    def run(self, matrix: Matrix, seeds: range, jobs: int) -> bool:
        configurations = matrix.all(Runner.INTERPRETER)
        chosen = [random.Random(seed).choice(configurations) for seed in seeds]
        counts: collections.Counter[Status] = collections.Counter()
        with ProcessPoolExecutor(jobs) as pool:
            for seed, configuration, outcome in zip(
                    seeds, chosen, pool.map(self._test, seeds, chosen)):
                counts[outcome.status] += 1
                if outcome.status == Status.CRASHED:
                    self._report(seed, configuration, outcome)
        print(f"llvm-stress: {counts[Status.PASSED]} compiled, "
              f"{counts[Status.REFUSED]} refused, "
              f"{counts[Status.CRASHED]} crashed")
        return not counts[Status.CRASHED]

    def _generate(self, seed: int, path: Path) -> None:
        text = run([self.generator, f"-seed={seed}",
                    f"-size={_SIZES[seed % len(_SIZES)]}"])
        # The function's sixth parameter would get every input refused.
        path.write_text(text.replace(
            ", i8 %5) {\nBB:\n", ") {\nBB:\n  %5 = load i8, ptr %1\n"),
            encoding="utf-8")

    def _command(self, path: Path,
                 configuration: Configuration) -> list[str | Path]:
        level = "O2" if configuration.level == "Os" else configuration.level
        return [self.llc, f"-mtriple={configuration.triple}",
                f"-mcpu={configuration.cpu}", f"-{level}",
                "-verify-machineinstrs", "-bpf-stack-size=1048576",
                "-filetype=obj", path, "-o", path.with_suffix(".o")]

    def _test(self, seed: int, configuration: Configuration) -> Outcome:
        with tempfile.TemporaryDirectory(prefix="difftest-") as scratch:
            path = Path(scratch) / "stress.ll"
            self._generate(seed, path)
            try:
                run_compiler(self._command(path, configuration))
            except BuildFailure as failure:
                return failure.outcome
        return Outcome(Status.PASSED)

    def _report(self, seed: int, configuration: Configuration,
                outcome: Outcome) -> None:
        self.keep.mkdir(parents=True, exist_ok=True)
        kept = self.keep / f"stress-{seed}.ll"
        self._generate(seed, kept)
        command = shlex.join(map(str, self._command(kept, configuration)))
        print(f"llvm-stress, seed {seed}:\n  {outcome}\n  {command}",
              flush=True)
