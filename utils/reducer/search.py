"""Proposes smaller candidates to a session, until none is interesting."""

import os
import select
import shlex
from collections.abc import Sequence

from bpfkernel.host import Error, tail

from .session import Session
from .tools import DELTA, Language, read_text, started, write_text

# Running these first leaves little for llvm-reduce's many others to try.
_OUTLINE_PASSES = ("strip-debug-info,functions,function-bodies,"
                   "simplify-conditionals-true,simplify-conditionals-false,"
                   "unreachable-basic-blocks,simplify-cfg")


def reduce(session: Session) -> None:
    if session.compiler.language is Language.MIR:
        zero = ["--define-zero"] if session.failure.runs_program else []
        _drive(session, DELTA, ["--simplify-mir", *zero])
        return
    before = None
    while before != session.best:
        before = session.best
        if session.compiler.language is Language.C:
            _delete_lines(session)
            _delete_blocks(session)
        else:
            _drive(session, "llvm-reduce", ["--delta-passes", _OUTLINE_PASSES])
            _drive(session, DELTA, [])
            _drive(session, "llvm-reduce", ["--max-pass-iterations=1"])


def _delete_lines(session: Session) -> None:
    lines = session.best.splitlines(keepends=True)
    size = len(lines)
    while size > 1:
        size = (size + 1) // 2
        for begin in reversed(range(0, len(lines), size)):
            rest = lines[:begin] + lines[begin + size:]
            if session.is_interesting("".join(rest)):
                lines = rest


def _delete_blocks(session: Session) -> None:
    """Tries without the lines from an opening brace to its closing one, and
    then without just those two."""
    lines = session.best.splitlines(keepends=True)
    for first in reversed(range(len(lines))):
        depth = 0
        for last in range(first, len(lines)):
            depth += lines[last].count("{") - lines[last].count("}")
            if depth <= 0:
                break
        if last == first:
            continue
        for end in first, last:
            rest = lines[:first] + lines[first + 1:end] + lines[last + 1:]
            if session.is_interesting("".join(rest)):
                lines = rest
                break


def _drive(session: Session, reducer: str, flags: Sequence[str]) -> None:
    """Runs a reducer whose test is to ask this process, through two pipes."""
    bench = session.failure.bench
    directory = bench.scratch / "reducer"
    directory.mkdir(exist_ok=True)
    suffix = session.compiler.language
    source, log = directory / f"input{suffix}", directory / "log"
    ask, candidate = directory / "ask", directory / "candidate"
    questions, answers = directory / "questions", directory / "answers"
    write_text(source, session.best)
    write_text(ask, f"""#!/bin/sh
cd {shlex.quote(str(directory))} && cp "$1" candidate && echo > questions &&
  read -r status < answers && exit "$status"
""")
    ask.chmod(0o755)
    for pipe in questions, answers:
        pipe.unlink(missing_ok=True)
        os.mkfifo(pipe)

    command = ["env", f"TMPDIR={directory}", str(bench.tools / reducer),
               *flags, f"--test={ask}", str(source),
               "-o", str(directory / f"output{suffix}")]
    # Opened both ways, a pipe neither waits for its other end nor loses it.
    with (questions.open("r+b", buffering=0) as asked,
          answers.open("r+b", buffering=0) as answered,
          log.open("w") as output, started(command, output) as process):
        while process.poll() is None:
            if select.select([asked], [], [], 0.05)[0]:
                asked.read(1)
                interesting = session.is_interesting(read_text(candidate))
                answered.write(b"0\n" if interesting else b"1\n")
    if process.returncode:
        raise Error(f"{reducer} failed:\n{tail(read_text(log), 8)}")
