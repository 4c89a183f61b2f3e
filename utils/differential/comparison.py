"""Compiles one file for BPF, runs it, and compares with the native results."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bpfkernel import Guest, Program, Request, Verdict, debian_system

from .configuration import Configuration
from .outcome import Outcome, Status
from .process import first_error, run_compiler, run_limited

INTERPRETER = "bpf-run"

# Interpreted programs test meaning, and need not fit the kernel's stack.
_STACK_SIZE = 1 << 20
_LARGE_STACK = ("-mllvm", f"-bpf-stack-size={_STACK_SIZE}")
_VERIFY = ("-mllvm", "-verify-machineinstrs")
_MAX_INSTRUCTIONS = 300_000_000
_INTERPRETER_SECONDS = 600

_KERNELS_BEFORE_V4 = ("5.10", "6.1")
# The start of the names of maps that the loader leaves out.
_UNCREATED_MAPS = "optional_"
# The types of program whose whole result a test run returns.
_TYPES_THAT_RUN = ("xdp", "sched_cls", "sched_act", "socket_filter", "lwt_in",
                   "syscall")

# By the place where the program ran, then by its entry point.
Outcomes = dict[str, dict[str, Outcome]]


@dataclass(frozen=True)
class Tools:
    bin: Path
    # The compiler under test.
    clang: Path
    # If there is one, a rejection counts only where its program loads.
    stock: Path | None = None


def places(kernels: Sequence[str], configuration: Configuration) -> list[str]:
    """Where code can run: in those of the kernels that know its CPU, or
    without any in the interpreter."""
    if not kernels:
        return [INTERPRETER]
    return [kernel for kernel in kernels
            if configuration.cpu != "v4" or kernel not in _KERNELS_BEFORE_V4]


def compare(tools: Tools, source: Path, expected: dict[str, int],
            configuration: Configuration, kernels: Sequence[str],
            scratch: Path) -> Outcomes:
    if not kernels:
        code = scratch / "bpf.o"
        _compile(tools.clang, source, configuration, code, *_VERIFY,
                 *_LARGE_STACK)
        return {INTERPRETER: _interpret(tools, code, expected)}

    request = make_request(tools.clang, source, configuration, scratch)
    return {kernel: _judge_programs(load(kernel, request), expected)
            for kernel in places(kernels, configuration)}


def make_request(clang: Path, source: Path, configuration: Configuration,
                 scratch: Path, verify: bool = True) -> Request:
    """Compiles for a kernel. Stock's code fails the machine verifier."""
    code, flags = scratch / "bpf.o", ("-g", *(_VERIFY if verify else ()))
    _compile(clang, source, configuration, code, *flags)
    target_btf = None
    if b"TARGET_LAYOUT" in source.read_bytes():
        types = scratch / "target.o"
        _compile(clang, source, configuration, types, *flags, "-O0",
                 "-DTARGET_LAYOUT", *_LARGE_STACK)
        target_btf = types.read_bytes()
    return Request(code.read_bytes(), target_btf=target_btf,
                   uncreated=_UNCREATED_MAPS)


def load(kernel: str, request: Request) -> list[Program]:
    with Guest(debian_system(kernel)) as guest:
        return guest.load(request)


def _compile(clang: Path, source: Path, configuration: Configuration,
             output: Path, *flags: str) -> None:
    run_compiler([
        clang, f"--target={configuration.triple}", "-w", "-c",
        f"-mcpu={configuration.cpu}", f"-{configuration.level}",
        "-fno-crash-diagnostics", *flags, *configuration.flags, source,
        "-o", output])


def _judge(actual: int | None, expected: int) -> Outcome:
    if actual == expected:
        return Outcome(Status.PASSED)
    return Outcome(Status.WRONG, f"{actual}, but natively {expected}")


def _interpret(tools: Tools, code: Path,
               expected: dict[str, int]) -> dict[str, Outcome]:
    done = run_limited(
        [tools.bin / INTERPRETER, f"--stack-size={_STACK_SIZE}",
         f"--max-insns={_MAX_INSTRUCTIONS}", code, *expected],
        _INTERPRETER_SECONDS)
    results = dict(re.findall(r"^(\S+) returns (\d+)$", done.stdout, re.M))
    faults = dict(re.findall(r"error: (\w+): (.*)", done.stderr))
    return {name: _judge(int(results[name]), value) if name in results else
            Outcome(Status.FAULTED, faults.get(name, first_error(done.stderr)))
            for name, value in expected.items()}


def _judge_programs(programs: Sequence[Program],
                    expected: dict[str, int]) -> dict[str, Outcome]:
    by_name = {program.name: program for program in programs}
    outcomes = {}
    for name, value in expected.items():
        # A nameless last entry says why there are no more.
        program = by_name.get(name) or by_name.get("")
        if program is None:
            outcomes[name] = Outcome(Status.REJECTED, "not in the object")
        elif program.verdict != Verdict.ACCEPTED:
            outcomes[name] = Outcome(Status.REJECTED, program.reason)
        elif program.type in _TYPES_THAT_RUN:
            outcomes[name] = _judge(program.retval, value)
        else:
            outcomes[name] = Outcome(Status.LOADED)
    return outcomes
