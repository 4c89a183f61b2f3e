"""Tests one given C file in each configuration."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from bpfkernel.host import Error, run

from .comparison import Tools, compare, places
from .configuration import Configuration, Matrix
from .native import run_natively
from .outcome import BuildFailure
from .program import Runner
from .stock import consult_stock

_NATIVE_SECONDS = 10
_ENTRY = {
    Runner.INTERPRETER: r"\b(test\w*)\s*\(\s*(?:void)?\s*\)\s*\{",
    Runner.KERNEL: r"\b(test\w*)\s*\(\s*struct xdp_md\s*\*\s*\w+\s*\)\s*\{"}


def _test(tools: Tools, source: Path, expected: dict[str, int],
          configuration: Configuration, kernels: Sequence[str],
          scratch: Path) -> Iterator[str]:
    """Describes each failure."""
    stock = tools.stock if kernels else None
    try:
        outcomes = compare(tools, source, expected, configuration, kernels,
                           scratch)
    except BuildFailure as failure:
        if not stock:
            yield str(failure.outcome)
            return
        outcomes = dict.fromkeys(places(kernels, configuration),
                                 dict.fromkeys(expected, failure.outcome))
    for name in expected:
        own = {place: found[name] for place, found in outcomes.items()}
        if stock:
            own = consult_stock(stock, source, name, configuration, own,
                                scratch)
        yield from (f"{name} in {place}: {outcome}"
                    for place, outcome in own.items() if outcome.failed)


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
            failures += [f"{configuration}: {failure}" for failure in _test(
                tools, source, expected[order], configuration, kernels,
                scratch)]

    for line in failures:
        print(line)
    print(f"{len(entries)} functions in {len(configurations)} configurations: "
          f"{len(failures)} failures")
    return not failures
