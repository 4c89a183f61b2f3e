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

_SECONDS = 120
# Each of these has a program that keeps the verifier busy for minutes, whoever
# compiles it. Their other programs are tiny.
_ENDLESS = {"loop3", "verifier_loops1", "verifier_search_pruning",
            "perf-sample_filter"}
_SECONDS_IF_ENDLESS = 5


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

    def ask(data: bytes, seconds: int) -> dict[str, dict[str, object]]:
        guest = idle.get()
        try:
            programs = guest.load(Request(data, None, seconds=seconds))
        finally:
            idle.put(guest)
        return {program.name: {field.name: getattr(program, field.name)
                               for field in dataclasses.fields(Verified)}
                for program in programs}

    def recall(path: Path) -> dict[str, Verified]:
        data = path.read_bytes()
        answer = answers / f"{digest([data])}.json"
        if not answer.exists():
            endless = path.name.removesuffix(".bpf.o") in _ENDLESS
            write_whole(answer, json.dumps(
                ask(data, _SECONDS_IF_ENDLESS if endless else _SECONDS)))
        return {name: Verified(**fields)
                for name, fields in json.loads(answer.read_text()).items()}

    with contextlib.ExitStack() as guests:
        for _ in range(jobs):
            idle.put(guests.enter_context(Guest(tree.system, private=True)))
        verdicts = each(title, recall, objects, jobs)
    return verdicts
