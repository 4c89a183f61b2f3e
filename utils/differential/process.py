"""Runs the tools under test, which may crash or never finish."""

import re
import shutil
import signal
import subprocess
from pathlib import Path

from bpfkernel.host import Error

from .outcome import BuildFailure, Status

_COMPILER_SECONDS = 120
_CRASH = re.compile(r"LLVM ERROR|error in backend|Bad machine code"
                    r"|Assertion .* failed|UNREACHABLE")


def find_program(program: str | Path) -> Path:
    found = shutil.which(program)
    if not found:
        raise Error(f"cannot find the program {program}")
    return Path(found)


def run_limited(command: list[str | Path],
                seconds: float) -> "subprocess.CompletedProcess[str]":
    """The limit is on processor time, which a busy host does not stretch."""
    return subprocess.run(
        command, stdin=subprocess.DEVNULL, capture_output=True,
        encoding="utf-8", errors="replace",
        preexec_fn=lambda: signal.setitimer(signal.ITIMER_VIRTUAL, seconds))


def timed_out(done: "subprocess.CompletedProcess[str]") -> bool:
    return done.returncode == -signal.SIGVTALRM


def first_error(text: str) -> str:
    found = re.search(r"error: (.*)", text)
    return found[1] if found else text.strip().partition("\n")[0]


def run_compiler(command: list[str | Path]) -> None:
    done = run_limited(command, _COMPILER_SECONDS)
    if timed_out(done):
        raise BuildFailure(Status.CRASHED,
                           f"still running after {_COMPILER_SECONDS} s")
    for line in done.stderr.splitlines():
        if _CRASH.search(line):
            raise BuildFailure(Status.CRASHED, line)
    if "Stack dump" in done.stderr or "due to signal" in done.stderr:
        passes = re.findall(r"Running pass (.*?) on ", done.stderr)
        raise BuildFailure(Status.CRASHED,
                           f"in {passes[-1]}" if passes else "")
    if done.returncode == 1:
        raise BuildFailure(Status.REFUSED, first_error(done.stderr))
    if done.returncode:
        raise BuildFailure(Status.CRASHED, f"exit status {done.returncode}")
