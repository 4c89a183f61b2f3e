"""Compiles sources with one set of tools, and remembers the results for as
long as the tools and the flags stay the same."""

import dataclasses
import os
import re
import shlex
import signal
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bpfkernel.host import Command, Error, cached, digest, run

from .corpus import Source
from .tree import Tree

_CPU_SECONDS = 1200


@dataclass(frozen=True)
class Compiled:
    """An object, or else the first error."""

    object: Path | None
    error: str = ""


class Compiler:
    def __init__(self, tree: Tree, tools: Path, cpu: str, flags: Sequence[str],
                 target: str, check_machine_code: bool = False) -> None:
        self.tools, self.cpu = tools, cpu
        # For opt and llc: what the flags pass through -mllvm.
        self.backend_options = [option for flag, option
                                in zip(flags, flags[1:]) if flag == "-mllvm"]
        self._checks = ["-verify-machineinstrs"] if check_machine_code else []
        self.flags = list(flags)
        self._target = target
        self._linker = tree.bpftool
        self.identity = digest([*self._identify(), repr(flags).encode()])
        setting = digest([os.fsencode(tools), repr(self.flags).encode()])
        self.directory = tree.home / "results" / f"{target}-{cpu}-{setting}"
        cached(self.directory, lambda directory: None, self.identity)

    def _command(self, tool: str) -> Command:
        return [self.tools / tool]

    def _identify(self) -> list[bytes]:
        clang = self.tools / "clang"
        if not clang.exists():
            raise Error(f"there is no {clang}; build it first, or give --bin")
        # Our clang's file changes whenever the backend does.
        return [clang.read_bytes(),
                run([*self._command("clang"), "--version"]).encode()]

    def clang_command(self, source: Source) -> Command:
        target = ([] if source.via_llc
                  else [f"--target={self._target}", f"-mcpu={self.cpu}"])
        return [*self._command("clang"), *target, "-O2", "-g", *source.flags,
                *self.flags, "-c", source.path]

    def _pipeline(self, source: Source, output: Path) -> list[Command]:
        clang = self.clang_command(source)
        if not source.via_llc:
            return [[*clang, *(f"-mllvm={check}" for check in self._checks),
                     "-o", output]]
        level = [flag for flag in ["-O2", *self.flags]
                 if flag.startswith("-O")][-1]
        return [
            [*clang, "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o-"],
            [*self._command("opt"), level, f"-mtriple={self._target}-pc-linux",
             *self.backend_options],
            [*self._command("llc"), f"-march={self._target}",
             f"-mcpu={self.cpu}", *self.backend_options, *self._checks,
             "-filetype=obj", "-o", output]]

    def _script(self, source: Source, output: Path) -> str:
        def line(*pipeline: Command) -> str:
            return " | ".join(shlex.join(map(str, command))
                              for command in pipeline)

        if not source.linked:
            return line(*self._pipeline(source, output))
        parts = {output.with_suffix(f".{path.stem}.o"):
                 dataclasses.replace(source, path=path, linked=())
                 for path in (source.path, *source.linked)}
        return " && ".join([
            *(self._script(part, path) for path, part in parts.items()),
            line([self._linker, "gen", "object", output, *parts])])

    def output(self, source: Source) -> Path:
        """Where the object is, once it has been compiled."""
        return self.directory / f"{source.name}.bpf.o"

    def compile(self, source: Source) -> Compiled:
        output = self.output(source)
        log = self.directory / f"{source.name}.log"
        checked = self.directory / f"{source.name}.checked"
        if self._checks and not checked.exists():
            output.unlink(missing_ok=True)
        if not output.exists() and not log.exists():
            self._run(source, output, log)
            if self._checks:
                checked.touch()
        if output.exists():
            return Compiled(output)
        lines = log.read_text(encoding="utf-8", errors="replace").splitlines()
        errors = [line for line in lines[1:]
                  if "error" in line.lower() or "Assertion" in line]
        return Compiled(None, f"{(errors or lines[-1:])[0]} (see {log})")

    def _run(self, source: Source, output: Path, log: Path) -> None:
        """Leaves the object, or a log that starts with the command."""
        partial = output.with_suffix(".partial")
        script = self._script(source, partial)
        # The directory is part of the debug information.
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c",
             f"ulimit -t {_CPU_SECONDS}; {script}"],
            cwd=source.path.parent, stdin=subprocess.DEVNULL,
            capture_output=True)
        if done.returncode in (-signal.SIGINT, 128 + signal.SIGINT):
            raise KeyboardInterrupt
        if done.returncode:
            log.write_bytes(b"%b\n%bstatus %d\n" % (
                os.fsencode(script), done.stderr, done.returncode))
        else:
            output.with_suffix(".warnings").write_bytes(done.stderr)
            partial.rename(output)

    def doomed_programs(self, source: Source) -> dict[str, str]:
        """Those that a warning says the kernel will reject, with its text."""
        said = self.output(source).with_suffix(".warnings").read_text(
            encoding="utf-8", errors="replace")
        return {name: line for line in said.splitlines()
                for name in re.findall(
                    r"'(.+?)'", line.partition("kernel will reject")[2])}
