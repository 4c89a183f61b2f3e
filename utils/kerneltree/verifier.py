"""Asks Linux 6.12 about objects. An answer is kept under the object's hash."""

import contextlib
import dataclasses
import json
import queue
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bpfkernel import Guest, Request, Verdict
from bpfkernel.host import digest, write_whole

from .parallel import each
from .tree import Tree

# Four programs run the verifier to its limit, which takes far longer.
_SECONDS = 120


@dataclass(frozen=True)
class Verified:
    type: str
    verdict: str
    reason: str
    slots: int
    processed: int
    jit_bytes: int
    stack_depth: int

    @property
    def accepted(self) -> bool:
        return self.verdict == Verdict.ACCEPTED


def verify(title: str, tree: Tree, objects: Sequence[Path],
           jobs: int) -> list[dict[str, Verified]]:
    """The programs of each object, by name."""
    answers = tree.home / "verdicts"
    answers.mkdir(exist_ok=True)
    idle: queue.SimpleQueue[Guest] = queue.SimpleQueue()

    def ask(data: bytes) -> dict[str, dict[str, object]]:
        guest = idle.get()
        try:
            programs = guest.load(Request(data, None, seconds=_SECONDS))
        finally:
            idle.put(guest)
        return {program.name: {field.name: getattr(program, field.name)
                               for field in dataclasses.fields(Verified)}
                for program in programs}

    def recall(path: Path) -> dict[str, Verified]:
        data = path.read_bytes()
        answer = answers / f"{digest([data])}.json"
        if not answer.exists():
            write_whole(answer, json.dumps(ask(data)))
        return {name: Verified(**fields)
                for name, fields in json.loads(answer.read_text()).items()}

    with contextlib.ExitStack() as guests:
        for _ in range(jobs):
            idle.put(guests.enter_context(Guest(tree.system, private=True)))
        verdicts = each(title, recall, objects, jobs)
    return verdicts
