"""Puts a kernel's verdict and the model's side by side."""

import argparse
import resource
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field

from bpfcompare.parallel import each
from bpfcompare.programs import FEWEST_SLOTS
from bpfcompare.verifier import Answer, Verified
from bpfkernel import Error, Verdict, kernel_number
from bpfkernel.image import kernel_btf

from .corpus import Corpus, Subject
from .model import FAILED, Model, Prediction, rules_for

_ABSENT = Prediction(FAILED, reason="it found no such program")
_JUDGED = (Verdict.ACCEPTED, Verdict.REJECTED)


@dataclass(frozen=True)
class Row:
    subject: Subject
    program: str
    kernel: Verified
    model: Prediction
    # What bpf-verify needs to give this verdict again, quoted for a shell.
    arguments: str

    def __str__(self) -> str:
        return f"{self.subject.name}/{self.program}"

    @property
    def is_judged(self) -> bool:
        """Whether the verifier saw the program, and came to an end."""
        return self.kernel.verdict in _JUDGED

    @property
    def agrees(self) -> bool:
        return self.kernel.verdict == self.model.verdict

    @property
    def is_counted(self) -> bool:
        return self.kernel.accepted and self.kernel.slots >= FEWEST_SLOTS

    @property
    def count_is_close(self) -> bool:
        return self.agrees and (abs(self.model.insns - self.kernel.processed)
                                * 10 <= self.kernel.processed)


@dataclass
class Measurement:
    # X.Y
    kernel: str
    rows: list[Row] = field(default_factory=list)
    # Objects that the kernel was not asked about.
    unasked: int = 0
    walked: int = 0
    cpu_seconds: float = 0.0


def _cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _add(result: Measurement, corpus: Corpus, kernel: str,
         options: argparse.Namespace) -> None:
    with corpus.verifier(kernel) as verifier:
        def ask(subject: Subject) -> Answer | None:
            request = corpus.request(subject.path)
            if options.cached_only and not verifier.has_answered(request):
                return None
            try:
                return verifier.ask(request)
            except Error as error:
                raise Error(f"{subject.name}: {error}") from None

        asked = each(f"Asking Linux {result.kernel}", ask, corpus.subjects,
                     options.jobs)
    answers = {subject: answer for subject, answer
               in zip(corpus.subjects, asked) if answer is not None}
    result.unasked += len(asked) - len(answers)

    model = Model(options.model, result.kernel,
                  kernel_btf(verifier.system.image), corpus.modules(kernel),
                  options.time_limit)
    rules = {subject.path: rules_for(subject.path, answer)
             for subject, answer in answers.items()
             if any(one.verdict in _JUDGED for one in answer.values())}
    start = _cpu_seconds_of_children()
    predictions = model.predict(rules, options.jobs)
    result.cpu_seconds += _cpu_seconds_of_children() - start
    result.walked += sum(one.insns for found in predictions.values()
                         for one in found.values())

    for subject, answer in answers.items():
        found = predictions.get(subject.path, {"": Prediction("not asked")})
        for name, program in answer.items():
            own = tuple(rule for rule in rules.get(subject.path, ())
                        if rule.startswith(f"{name}="))
            result.rows.append(Row(
                subject, name, program,
                found.get(name, found.get("", _ABSENT)),
                shlex.join(model.arguments(own))))


def measure(corpora: Sequence[Corpus], kernel: str,
            options: argparse.Namespace) -> Measurement:
    result = Measurement(kernel_number(kernel))
    for corpus in corpora:
        _add(result, corpus, kernel, options)
    return result
