"""The oracle for verdicts: a kernel must accept from us what it accepts from
stock. Stock is asked only about the programs that we failed to load."""

from dataclasses import replace
from pathlib import Path

from bpfkernel import Verdict

from .comparison import load, make_request
from .configuration import Configuration
from .outcome import BuildFailure, Outcome, Status

STOCK = "clang-22"


def _without_backend_options(flags: tuple[str, ...]) -> tuple[str, ...]:
    """Stock would fail on one of ours, and so excuse every rejection."""
    return tuple(flag for before, flag in zip(("", *flags), flags)
                 if "-mllvm" not in (before, flag))


def consult_stock(stock: Path, source: Path, entry: str,
                  configuration: Configuration, outcomes: dict[str, Outcome],
                  scratch: Path) -> dict[str, Outcome]:
    """Says of each kernel's rejection of `entry` whether it is a loss."""
    doubtful = [kernel for kernel, outcome in outcomes.items()
                if outcome.status in (Status.REJECTED, Status.REFUSED)]
    if not doubtful:
        return outcomes
    plain = replace(configuration,
                    flags=_without_backend_options(configuration.flags))
    try:
        request = make_request(stock, source, plain, scratch, verify=False)
    except BuildFailure:
        statuses = dict.fromkeys(doubtful, Status.BEYOND_STOCK)
    else:
        request = replace(request, program=entry, packet=None)
        statuses = {
            kernel: Status.LOST if load(kernel, request)[0].verdict
            == Verdict.ACCEPTED else Status.REJECTED_FROM_BOTH
            for kernel in doubtful}
    return outcomes | {kernel: replace(outcomes[kernel], status=status)
                       for kernel, status in statuses.items()}
