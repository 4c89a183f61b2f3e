"""What can become of a program."""

import enum
from dataclasses import dataclass


class Status(enum.StrEnum):
    PASSED = "passed"
    # The kernel accepts it, but cannot run that type of program.
    LOADED = "loaded"
    SKIPPED = "skipped"
    WRONG = "wrong result"
    # bpf-run stopped at something that the verifier forbids.
    FAULTED = "faulted"
    REJECTED = "rejected"
    # What a rejection or a refusal becomes once stock has been asked.
    LOST = "lost against stock"
    REJECTED_FROM_BOTH = "not loaded from either compiler"
    BEYOND_STOCK = "not loaded, and not compiled by stock"
    REFUSED = "refused by the compiler"
    CRASHED = "crashed the compiler"
    INVALID = "invalid"
    MEANINGLESS = "without a native result"


@dataclass(frozen=True)
class Outcome:
    status: Status
    detail: str = ""

    @property
    def failed(self) -> bool:
        return self.status not in (
            Status.PASSED, Status.LOADED, Status.SKIPPED,
            Status.REJECTED_FROM_BOTH, Status.BEYOND_STOCK)

    def __str__(self) -> str:
        return f"{self.status}: {self.detail}" if self.detail else self.status


class BuildFailure(Exception):
    """Ends the test of a whole file, whichever program in it is to blame."""

    def __init__(self, status: Status, detail: str) -> None:
        super().__init__(detail)
        self.outcome = Outcome(status, detail)
