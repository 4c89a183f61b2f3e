"""A wrong result: the interpreter disagrees with a reference.

Deleting code easily makes a program meaningless, and then any two builds may
differ. The native reference therefore refuses what it can tell to be so.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from bpfkernel.host import Command, Error, tail
from differential.configuration import Configuration
from differential.native import run_natively
from differential.outcome import BuildFailure
from differential.program import Runner

from .failures import Bench, Failure, Uninteresting, object_for
from .tools import Compiler, Language, read_text, write_text

_STACK = f"--stack-size={1 << 20}"
_HARNESS = """unsigned long long ENTRY(void);
int main(void) { __builtin_printf("%llu", ENTRY()); }
"""
_UNDEFINED = re.compile(r"(?<![%@\w.])(?:undef|poison)\b")


@dataclass(frozen=True)
class _Symptom:
    entry: str
    # Whether the interpreter stops the function, as opposed to a wrong value.
    faults: bool


class Miscompile(Failure):
    """The first function that is seen to go wrong is the one to keep."""

    runs_program = True

    def __init__(self, bench: Bench, native: bool) -> None:
        super().__init__(bench)
        self._native = native
        self._wanted: _Symptom | None = None
        # Until there is a first run to go by.
        self._max_instructions = 300_000_000
        self._max_undefined: int | None = None

    def check(self, source: Path, compiler: Compiler) -> None:
        results = self._interpret(source, compiler)
        for entry, actual in results.items():
            symptom = _Symptom(entry, actual is None)
            if (self._wanted in (None, symptom)
                    and self._is_wrong(source, compiler, entry, actual)):
                self._wanted = symptom
                return
        raise Uninteresting("every function test* has the right result")

    def commands(self, source: Path, compiler: Compiler) -> list[Command]:
        assert self._wanted
        output = object_for(source)
        run: Command = [self.bench.tools / "bpf-run", _STACK, output,
                        self._wanted.entry]
        commands = [compiler.command(source, output), run]
        if self._native:
            return commands
        return [compiler.unoptimized().command(source, output), run, *commands]

    def _interpret(self, source: Path,
                   compiler: Compiler) -> dict[str, int | None]:
        """The result of each function, or None for a fault."""
        bench = self.bench
        bench.succeed(compiler.command(source, bench.object))
        output = bench.run([
            bench.tools / "bpf-run", _STACK, "--count", bench.object,
            f"--max-insns={self._max_instructions}",
            *([self._wanted.entry] if self._wanted else [])]).stdout
        returns = re.findall(r"^(\S+) returns (\d+) insns=(\d+)$", output,
                             re.M)
        faults = re.findall(r"error: (test\w*): ", output)
        if not returns and not faults:
            raise Uninteresting("it has no function test* that bpf-run can "
                                "run:\n" + tail(output, 5))
        if not self._wanted and not faults:
            longest = max(int(count) for _, _, count in returns)
            self._max_instructions = 1_000_000 + 100 * longest
        return (dict.fromkeys(faults)
                | {entry: int(value) for entry, value, _ in returns})

    def _is_wrong(self, source: Path, compiler: Compiler, entry: str,
                  actual: int | None) -> bool:
        if not self._native:
            expected = self._interpret(source, compiler.unoptimized())
            return expected.get(entry) not in (None, actual)
        if self.bench.object.read_bytes()[5] != 1:
            raise Error("a big-endian program has no native reference; use "
                        "--reference O0")
        if compiler.language is Language.C:
            return self._run_c(source, compiler, entry) != actual

        portable = self._make_portable(source, entry)
        result = self._run_ir(portable, entry, "-O0")
        return (result != actual
                and result == self._run_ir(portable, entry, "-O2"))

    def _run_c(self, source: Path, compiler: Compiler, entry: str) -> int:
        bench = self.bench
        bench.succeed(compiler.adding(
            "-fsyntax-only", "-Werror=uninitialized", "-Werror=return-type",
        ).command(source, bench.object))
        configuration = Configuration("", "O0", "little", (*compiler.flags,))
        try:
            return run_natively(
                bench.tools / "clang", source, [entry], Runner.INTERPRETER,
                configuration, bench.scratch, True, bench.seconds)[entry]
        except BuildFailure as failure:
            raise Uninteresting(f"it is {failure.outcome}") from None

    def _make_portable(self, source: Path, entry: str) -> Path:
        text = read_text(source)
        if not re.search(rf"^define .*\bi64 @{entry}\(\)", text, re.M):
            raise Uninteresting(f"{entry} must take nothing and return i64")
        undefined = len(_UNDEFINED.findall(re.sub(r"#dbg_.*", "", text)))
        # The first IR to get here is the input, or what clang made of it.
        if self._max_undefined is None:
            self._max_undefined = undefined
        if undefined > self._max_undefined:
            raise Uninteresting("it has gained an undefined value")

        portable = self.bench.scratch / "portable.ll"
        if "@llvm.bpf." in text:
            self.bench.succeed([
                self.bench.tools / "opt", "-S", source, "-o", portable,
                "-passes=bpf-expand-static-offsets,bpf-remove-barriers"])
            text = read_text(portable)
        write_text(portable, re.sub(
            r'^target .*|"target-(?:cpu|features)"="[^"]*"', "", text,
            flags=re.M))
        return portable

    def _run_ir(self, source: Path, entry: str, level: str) -> int:
        bench = self.bench
        harness = bench.scratch / f"{entry}-harness.o"
        if not harness.exists():
            write_text(harness.with_suffix(".c"),
                       _HARNESS.replace("ENTRY", entry))
            bench.succeed([bench.tools / "clang", "-c",
                           harness.with_suffix(".c"), "-o", harness])
        executable = bench.scratch / "native"
        bench.succeed([bench.tools / "clang", "-w", level, source, harness,
                       "-o", executable])
        output = bench.succeed([executable])
        if not output.isdecimal():
            raise Uninteresting("it has no native result")
        return int(output)
