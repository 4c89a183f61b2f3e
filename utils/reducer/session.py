"""Judges candidates, and keeps the best of them on disk at all times."""

import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

from bpfkernel.host import digest

from .failures import Failure, Uninteresting
from .tools import Compiler, Language, write_text

_QUIET_SECONDS = 5


def measure(text: str, language: Language) -> tuple[int, str]:
    """The size in the unit that suits the language."""
    if language is Language.C:
        return len(text.splitlines()), "lines"
    if language is Language.IR:
        return len(re.findall(r"^[ \t]+[%a-z]", text, re.M)), "instructions"
    bodies = "".join(re.findall(r"^body:.*?^(?:\.\.\.|---|\Z)", text,
                                re.M | re.S))
    return (len(re.findall(r"^[ \t]+(?!bb\.|successors:|liveins:)[^\s;]",
                           bodies, re.M)), "instructions")


class Session:
    def __init__(self, failure: Failure, compiler: Compiler, name: str,
                 text: str) -> None:
        """Raises Uninteresting unless the text shows the failure."""
        self.failure = failure
        self.compiler = compiler
        self.best = text
        self._candidate = failure.bench.scratch / (name + compiler.language)
        self._verdicts: dict[str, bool] = {}
        self._output: Path | None = None
        self._reported = 0.0
        self._check(text)

    def _check(self, text: str) -> None:
        write_text(self._candidate, text)
        try:
            self.failure.check(self._candidate, self.compiler)
        except subprocess.TimeoutExpired as expired:
            raise Uninteresting(
                f"{Path(expired.cmd[0]).name} is still running after "
                f"{expired.timeout:g} s; see --time-limit") from None

    def _rank(self, text: str) -> tuple[int, int]:
        return measure(text, self.compiler.language)[0], len(text)

    def is_interesting(self, text: str) -> bool:
        # llvm-reduce names its input there, which changes nothing else.
        text = re.sub(r"\A; ModuleID = .*\n", "", text)
        key = digest([text.encode(errors="surrogateescape")])
        if key not in self._verdicts:
            try:
                self._check(text)
            except Uninteresting:
                self._verdicts[key] = False
            else:
                self._verdicts[key] = True
                if self._rank(text) < self._rank(self.best):
                    self.best = text
                    self._save()
            self._report_progress()
        return self._verdicts[key]

    def keep_in(self, output: Path) -> None:
        self._output = output
        self._save()
        script = script_for(output)
        script.write_text(f"#!/bin/sh -e\n{self.reproduction}\n",
                          encoding="utf-8", errors="surrogateescape")
        script.chmod(0o755)
        self._report_progress()

    def _save(self) -> None:
        assert self._output
        partial = self._output.with_name(f".{self._output.name}.partial")
        try:
            write_text(partial, self.best)
            partial.replace(self._output)
        finally:
            partial.unlink(missing_ok=True)

    @property
    def reproduction(self) -> str:
        assert self._output
        commands = self.failure.commands(self._output.absolute(),
                                         self.compiler)
        return "\n".join(shlex.join(map(str, command)) for command in commands)

    @property
    def summary(self) -> str:
        size, unit = measure(self.best, self.compiler.language)
        return (f"{self._output}: {size} {unit} after {len(self._verdicts)} "
                "tests")

    def _report_progress(self) -> None:
        if sys.stderr.isatty():
            print(f"\033[K{self.summary}", end="\r", file=sys.stderr,
                  flush=True)
        elif time.monotonic() - self._reported > _QUIET_SECONDS:
            self._reported = time.monotonic()
            print(self.summary, file=sys.stderr, flush=True)


def script_for(output: Path) -> Path:
    return output.with_name(output.name + ".sh")
