"""Gets the two builds of each object: by compiling, or from two folders."""

import os
import re
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bpfkernel import Error

from .database import Entry
from .objects import is_bpf_object
from .parallel import each


@dataclass(frozen=True)
class Built:
    """An object, or else why there is none."""

    object: Path | None
    error: str = ""
    cpu_seconds: float = 0.0


@dataclass(frozen=True)
class BuiltPair:
    name: str
    stock: Built
    ours: Built


def backend_options(flags: Sequence[str]) -> list[str]:
    """For opt and llc: what clang's flags pass through -mllvm."""
    return [option for flag, option in zip(flags, flags[1:])
            if flag == "-mllvm"]


def _first_error(messages: str, tool: str, status: int) -> str:
    for line in messages.splitlines():
        if re.search(r"error:|ERROR:|Assertion", line):
            return line
    return f"{tool} " + (f"died of {signal.Signals(-status).name}"
                         if status < 0 else f"ended with status {status}")


@dataclass(frozen=True)
class Toolchain:
    tools: Path
    # For clang, after the entry's own.
    flags: Sequence[str]
    outputs: Path

    def _clang_flags(self) -> list[str]:
        # An assembly file has no use for most, and -Werror must not mind.
        return ["--start-no-unused-arguments", *self.flags,
                "-fno-crash-diagnostics", "-fno-color-diagnostics",
                "--end-no-unused-arguments", "-c"]

    def build(self, entry: Entry) -> Built:
        output = self.outputs / entry.name
        output.parent.mkdir(parents=True, exist_ok=True)
        output.unlink(missing_ok=True)
        seconds = 0.0
        # Some flags make clang write more files beside its output.
        with tempfile.TemporaryDirectory() as scratch:
            source, log = Path(os.devnull), Path(scratch, "log")
            for index, step in enumerate(entry.steps):
                result = Path(scratch, f"{index}.o")
                more = (self._clang_flags() if index == 0
                        else backend_options(self.flags))
                if step.tool == "llc":
                    more.append("-filetype=obj")
                with source.open("rb") as stdin, log.open("wb") as messages:
                    child = subprocess.Popen(
                        [self.tools / step.tool, *step.flags, *more,
                         "-o", result], cwd=entry.directory, stdin=stdin,
                        stdout=messages, stderr=messages)
                # Unlike Popen.wait, this tells the time of one child.
                _, status, usage = os.wait4(child.pid, 0)
                child.returncode = os.waitstatus_to_exitcode(status)
                seconds += usage.ru_utime + usage.ru_stime
                if child.returncode or not result.exists():
                    return Built(None, _first_error(
                        log.read_text(encoding="utf-8", errors="replace"),
                        step.tool, child.returncode))
                source = result
            if not is_bpf_object(source):
                return Built(None, "the command makes no BPF object")
            output.write_bytes(source.read_bytes())
        return Built(output, cpu_seconds=seconds)


def build_both(entries: Sequence[Entry], stock: Toolchain, ours: Toolchain,
               jobs: int) -> list[BuiltPair]:
    for toolchain in stock, ours:
        if not (toolchain.tools / "clang").exists():
            raise Error(f"there is no {toolchain.tools / 'clang'}")
    # In turns, so that a change in the machine's load hits both.
    return each("Compiling with both", lambda entry: BuiltPair(
        entry.name, stock.build(entry), ours.build(entry)), entries, jobs)


def objects_in(folder: Path) -> dict[str, Built]:
    found = {str(path.relative_to(folder)): Built(path)
             for path in folder.rglob("*.o")
             if path.is_file() and is_bpf_object(path)}
    if not found:
        raise Error(f"there is no BPF object (*.o) in {folder}")
    return found


def find_both(stock: Path, ours: Path) -> list[BuiltPair]:
    """Pairs the objects of two folders by their paths, or two objects."""
    for path in stock, ours:
        path.stat()
    if stock.is_dir() != ours.is_dir():
        raise Error("give two folders or two objects, not one of each")
    if not stock.is_dir():
        for path in stock, ours:
            if not is_bpf_object(path):
                raise Error(f"{path} is not a BPF object")
        return [BuiltPair(stock.name, Built(stock), Built(ours))]
    stocks, our = objects_in(stock), objects_in(ours)
    return [BuiltPair(name, stocks.get(name, Built(None, f"not in {stock}")),
                      our.get(name, Built(None, f"not in {ours}")))
            for name in sorted(stocks | our)]
