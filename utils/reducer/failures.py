"""The kinds of failure that a reduction can preserve."""

import abc
import re
from dataclasses import dataclass
from pathlib import Path

from bpfkernel import Guest, Request, Verdict, debian_system
from bpfkernel.host import Command, tail

from .rejection import Signature, read_signature
from .tools import Compiler, Finished, execute

_CRASH = re.compile(r"(?:LLVM ERROR|error in backend|Bad machine code): "
                    r"[A-Za-z ]*|Assertion .* failed|UNREACHABLE .*")


class Uninteresting(Exception):
    """Says what happened in place of the failure."""


@dataclass(frozen=True)
class Bench:
    """Where candidates are tried."""

    tools: Path
    scratch: Path
    seconds: int

    @property
    def object(self) -> Path:
        return self.scratch / "candidate.o"

    def run(self, command: Command) -> Finished:
        return execute(command, self.seconds)

    def succeed(self, command: Command) -> str:
        done = self.run(command)
        if done.returncode:
            raise Uninteresting(f"{Path(command[0]).name} fails on it:\n"
                                + tail(done.stdout, 5))
        return done.stdout


class Failure(abc.ABC):
    # Whether the program is loaded or run, so that every register matters.
    runs_program = False

    def __init__(self, bench: Bench) -> None:
        self.bench = bench

    @abc.abstractmethod
    def check(self, source: Path, compiler: Compiler) -> None:
        """Raises Uninteresting unless the file shows the failure."""

    def commands(self, source: Path, compiler: Compiler) -> list[Command]:
        """What a user runs to see the failure."""
        return [compiler.command(source, object_for(source))]


def object_for(source: Path) -> Path:
    return source.with_name(source.name + ".o")


def describe_crash(done: Finished) -> str | None:
    """What tells this crash from another, however small its input gets."""
    if message := _CRASH.search(done.stdout):
        return message[0]
    if done.returncode in (0, 1):
        return None
    passes = re.findall(r"""Running pass (['"].*?['"])""", done.stdout)
    return " in ".join([f"status {done.returncode}", *passes[-1:]])


class Crash(Failure):
    """The first crash that is seen is the one to keep."""

    _wanted: str | None = None

    def check(self, source: Path, compiler: Compiler) -> None:
        done = self.bench.run(compiler.command(source, self.bench.object))
        crash = describe_crash(done)
        if not crash:
            raise Uninteresting("the compiler does not crash\n"
                                + tail(done.stdout, 5))
        self._wanted = self._wanted or crash
        if crash != self._wanted:
            raise Uninteresting(f"the crash is another one: {crash}")


class CompilerError(Failure):
    def __init__(self, bench: Bench, pattern: re.Pattern[str]) -> None:
        super().__init__(bench)
        self._pattern = pattern

    def check(self, source: Path, compiler: Compiler) -> None:
        done = self.bench.run(compiler.command(source, self.bench.object))
        if not done.returncode:
            raise Uninteresting("it compiles")
        if not self._pattern.search(done.stdout):
            raise Uninteresting("the compiler's message is another one:\n"
                                + tail(done.stdout, 5))


class Rejection(Failure):
    """The first rejection that is seen is the one to keep."""

    runs_program = True
    _wanted: Signature | None = None

    def __init__(self, bench: Bench, pattern: re.Pattern[str],
                 kernel: str) -> None:
        super().__init__(bench)
        self._pattern = pattern
        self._kernel = kernel
        self._guest = Guest(debian_system(kernel))

    def _is_same(self, reason: str, log: str) -> bool:
        found = read_signature(reason, log)
        self._wanted = wanted = self._wanted or found
        return (found.reason == wanted.reason and found.line == wanted.line
                and found.checks >= wanted.checks)

    def check(self, source: Path, compiler: Compiler) -> None:
        self.bench.succeed(compiler.command(source, self.bench.object))
        programs = self._guest.load(Request(
            self.bench.object.read_bytes(), packet=None,
            seconds=self.bench.seconds, log_level=1))
        for program in programs:
            if (program.verdict == Verdict.REJECTED
                    and self._pattern.search(program.log)
                    and self._is_same(program.reason, program.log)):
                return
        outcomes = "".join(
            f"\n{program.name or 'object'} {program.verdict}. {program.reason}"
            for program in programs)
        raise Uninteresting(f"Linux {self._kernel} rejects no program with "
                            "that message" + outcomes)

    def commands(self, source: Path, compiler: Compiler) -> list[Command]:
        return [*super().commands(source, compiler),
                [self.bench.tools / "kernel-run", "--kernel", self._kernel,
                 object_for(source)]]


class Script(Failure):
    def __init__(self, bench: Bench, script: Path, runs_program: bool) -> None:
        super().__init__(bench)
        self._script = script
        self.runs_program = runs_program

    def check(self, source: Path, compiler: Compiler) -> None:
        done = self.bench.run([self._script, source])
        if done.returncode:
            raise Uninteresting(f"the test ends with status {done.returncode},"
                                " not 0\n" + tail(done.stdout, 5))

    def commands(self, source: Path, compiler: Compiler) -> list[Command]:
        return [[self._script, source]]
