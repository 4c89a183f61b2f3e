"""Tests one given C file in each configuration."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bpfkernel.host import Error, run

from .comparison import Tools, compare
from .configuration import Matrix
from .native import run_natively
from .outcome import BuildFailure
from .program import Runner

_NATIVE_SECONDS = 10
_ENTRY = {
    Runner.INTERPRETER: r"\b(test\w*)\s*\(\s*(?:void)?\s*\)\s*\{",
    Runner.KERNEL: r"\b(test\w*)\s*\(\s*struct xdp_md\s*\*\s*\w+\s*\)\s*\{"}


def compare_file(tools: Tools, source: Path, matrix: Matrix,
                 kernels: Sequence[str]) -> bool:
    runner = Runner.KERNEL if kernels else Runner.INTERPRETER
    if not source.is_file():
        raise Error(f"{source} is not a file")
    clang = tools.bin / "clang"
    text = run([clang, "-E", "-P", "-w", "-xc", *matrix.flags, source])
    entries = re.findall(_ENTRY[runner], text)
    if not entries:
        raise Error(f"{source} defines no function test*("
                    + ("struct xdp_md *)" if kernels else "void)"))

    # By byte order, for which the native build can stand in.
    expected: dict[str, dict[str, int]] = {}
    failures = []
    configurations = matrix.all(runner)
    with tempfile.TemporaryDirectory(prefix="difftest-") as directory:
        scratch = Path(directory)
        for configuration in configurations:
            order = configuration.byte_order
            if "TARGET_ORDER" not in source.read_text(errors="replace"):
                order = "any"
            try:
                if order not in expected:
                    expected[order] = run_natively(
                        clang, source.resolve(), entries, runner,
                        configuration, scratch, True, _NATIVE_SECONDS)
            except BuildFailure as failure:
                raise Error(f"{source} is {failure.outcome}") from None
            try:
                outcomes = compare(tools, source, expected[order],
                                   configuration, kernels, scratch)
            except BuildFailure as failure:
                failures.append(f"{configuration}: {failure.outcome}")
                continue
            failures += [f"{configuration}: {name} in {place}: {outcome}"
                         for place, found in outcomes.items()
                         for name, outcome in found.items() if outcome.failed]

    for line in failures:
        print(line)
    print(f"{len(entries)} functions in {len(configurations)} configurations: "
          f"{len(failures)} failures")
    return not failures
