"""Loads both builds of each object into a kernel, with the same help."""

import functools
import re
import threading
from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from dataclasses import dataclass, replace

from bpfkernel import Error, Request, Verdict, kernel_number
from bpfkernel.progress import Progress

from .builds import Built, BuiltPair
from .objects import Prepared, prepare
from .programs import ProgramPair, pair_programs
from .verifier import MOST_GUESTS, Answer, Verified, Verifier, debian_verifier

# libbpf replaces what it cannot relocate by a call of a helper that there is
# not, and the verifier names that.
_POISONS = {r"unknown#195896080": "a CO-RE relocation fails on this kernel",
            r"unknown#2001\d{6}": "it uses a map of a type that this kernel "
                                  "lacks",
            r"unknown#2002\d{6}": "it calls a function that this kernel lacks"}


@dataclass
class Loader:
    pairs: Sequence[BuiltPair]
    libbpf: str
    rules: tuple[str, ...]
    seconds: int
    jobs: int

    def __post_init__(self) -> None:
        # A lost object is one loss, whatever its programs are.
        self.pairs = [pair for pair in self.pairs if pair.ours.object]
        self._prepared: dict[Built, Prepared] = {}
        for pair in self.pairs:
            paths = {built: built.object for built in (pair.stock, pair.ours)
                     if built.object}
            self._prepared.update(zip(paths, prepare(list(paths.values()))))

    def _ask(self, verifier: Verifier, progress: Progress,
             ended: threading.Event, built: Built) -> Answer:
        prepared = self._prepared[built]
        if not prepared.programs:
            return {"": Verified(Verdict.UNLOADABLE,
                                 "it has no function outside .text")}
        steps = iter(range(prepared.programs))

        def advance() -> None:
            # After Ctrl-C: the rest of a large object may take minutes.
            if ended.is_set():
                raise CancelledError
            if next(steps, None) is not None:
                progress.advance()

        try:
            answer = verifier.ask(Request(prepared.data, None,
                                          seconds=self.seconds,
                                          survey=self.rules), advance)
        except Error as error:
            raise Error(f"{built.object}: {error}") from None
        for _ in steps:
            progress.advance()
        return {name: _explain(program, prepared)
                for name, program in answer.items()}

    def load(self, kernel: str) -> list[ProgramPair]:
        progress = Progress(
            f"Loading programs into Linux {kernel_number(kernel)}",
            sum(prepared.programs for prepared in self._prepared.values()))
        guests = min(self.jobs, MOST_GUESTS)
        ended = threading.Event()
        with debian_verifier(kernel, self.libbpf, guests) as verifier, \
                ThreadPoolExecutor(guests) as pool:
            try:
                answers = dict(zip(self._prepared, pool.map(
                    functools.partial(self._ask, verifier, progress, ended),
                    self._prepared)))
            finally:
                ended.set()

        def answer(built: Built) -> Answer:
            return answers.get(built, {"": Verified("not built", built.error)})

        return [program for pair in self.pairs
                for program in pair_programs(pair.name, answer(pair.stock),
                                             answer(pair.ours))
                if program.name or pair.stock.object]


def _explain(program: Verified, prepared: Prepared) -> Verified:
    reason = program.reason
    for pattern, cause in _POISONS.items():
        if re.search(pattern, reason):
            reason += f" ({cause})"
    return replace(program, reason=reason,
                   help=list(dict.fromkeys([*prepared.help, *program.help])))
