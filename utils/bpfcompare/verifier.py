"""Asks a kernel about objects, and keeps its answers."""

import contextlib
import dataclasses
import json
import queue
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from bpfkernel import Guest, Request, System, Verdict, debian_system
from bpfkernel.host import cache_directory, digest, write_whole

# Each may take 3 GiB.
MOST_GUESTS = 4


@dataclass(frozen=True)
class Verified:
    verdict: str
    reason: str
    type: str = ""
    slots: int = 0
    processed: int = 0
    jit_bytes: int = 0
    stack_depth: int = 0
    help: Sequence[str] = ()

    @property
    def accepted(self) -> bool:
        return self.verdict == Verdict.ACCEPTED


# An object's programs by name. What concerns the whole object has none.
Answer = dict[str, Verified]


class Verifier:
    """Has guests of its own, which boot when they are first needed. An answer
    is kept in the folder under the hash of its request."""

    def __init__(self, system: System, folder: Path, jobs: int) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.system = system
        self._folder = folder
        self._cleanup = contextlib.ExitStack()
        # The last one to be used is taken first, so that few boot.
        self._idle: queue.LifoQueue[Guest] = queue.LifoQueue()
        for _ in range(jobs):
            self._idle.put(
                self._cleanup.enter_context(Guest(system, private=True)))

    def __enter__(self) -> "Verifier":
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def _file(self, request: Request) -> Path:
        return self._folder / f"{digest([request.encode()])}.json"

    def has_answered(self, request: Request) -> bool:
        return self._file(request).exists()

    def ask(self, request: Request,
            on_program: Callable[[], None] = lambda: None) -> Answer:
        kept = self._file(request)
        if not kept.exists():
            guest = self._idle.get()
            try:
                programs = guest.load(request, on_program)
            finally:
                self._idle.put(guest)
            write_whole(kept, json.dumps({
                program.name: {field.name: getattr(program, field.name)
                               for field in dataclasses.fields(Verified)}
                for program in programs}))
        return {name: Verified(**fields)
                for name, fields in json.loads(kept.read_text()).items()}


def debian_verifier(kernel: str, libbpf: str, jobs: int) -> Verifier:
    system = debian_system(kernel, libbpf)
    # The folder's name says which kernel, libbpf and agent these are.
    return Verifier(
        system, cache_directory() / "verdicts" / system.initramfs.parent.name,
        min(jobs, MOST_GUESTS))
