"""Finds and runs the tool chain, whose programs may crash or never end."""

import contextlib
import enum
import os
import signal
import subprocess
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

from bpfkernel.host import Command

Finished = subprocess.CompletedProcess[str]

DELTA = "bpf-delta"


class Language(enum.StrEnum):
    C = ".c"
    IR = ".ll"
    MIR = ".mir"


def read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="surrogateescape")


def write_text(path: Path, text: str) -> None:
    path.write_text(text, encoding="utf-8", errors="surrogateescape")


@contextlib.contextmanager
def started(command: Command,
            output: int | IO[str]) -> Iterator["subprocess.Popen[str]"]:
    """Ends the process and all its children on the way out."""
    environment = dict(os.environ, LLVM_DISABLE_SYMBOLIZATION="1")
    with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output,
            stderr=subprocess.STDOUT, encoding="utf-8", errors="replace",
            env=environment, start_new_session=True) as process:
        try:
            yield process
        finally:
            if process.returncode is None:
                os.killpg(process.pid, signal.SIGKILL)


def execute(command: Command, seconds: int) -> Finished:
    """Both streams end up in stdout. Raises subprocess.TimeoutExpired."""
    with started(command, subprocess.PIPE) as process:
        output, _ = process.communicate(timeout=seconds)
    return Finished(command, process.returncode, output)


@dataclass(frozen=True)
class Compiler:
    """A command that turns a file of one language into an object."""

    language: Language
    program: Path
    flags: Sequence[str]

    def command(self, source: Path, output: Path) -> Command:
        return [self.program, *self.flags, source, "-o", output]

    def adding(self, *flags: str) -> "Compiler":
        return replace(self, flags=[*self.flags, *flags])

    def unoptimized(self) -> "Compiler":
        flags = [flag for flag in self.flags if not flag.startswith("-O")]
        return replace(self, flags=[*flags, "-O0"])
