"""Times both llcs on the same bitcode, which stock's clang makes."""

import os
import resource
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bpfcompare.figure import Figure, Sample
from bpfcompare.parallel import each
from bpfkernel.host import run

from .comparison import Comparison, ObjectPair
from .compiler import Compiler
from .tree import STOCK_BIN

_FILES = 20
_REPEATS = 3


def _largest(pairs: Sequence[ObjectPair]) -> list[ObjectPair]:
    """By the size of stock's code and constants."""
    if not pairs:
        return []
    rows = run([STOCK_BIN / "llvm-size", *(pair.stock for pair in pairs)])
    sizes = {pair: int(row.split()[0])
             for pair, row in zip(pairs, rows.splitlines()[1:])}
    return sorted(pairs, key=lambda pair: -sizes[pair])[:_FILES]


def _bitcode(stock: Compiler, pair: ObjectPair) -> Path:
    path = pair.stock.with_suffix(".bc")
    if not path.exists():
        run([*stock.clang_command(pair.source), "-emit-llvm", "-o", path])
    return path


def _child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _cost(compiler: Compiler, bitcode: Path) -> tuple[float, float]:
    """CPU seconds and peak MiB. The peak of a child of ours would count this
    process's own memory, so GNU time stands between."""
    with tempfile.NamedTemporaryFile("r") as report:
        before = _child_seconds()
        run(["/usr/bin/time", "-f", "%M", "-o", report.name,
             compiler.tools / "llc", f"-mcpu={compiler.cpu}", "-filetype=obj",
             *compiler.backend_options, bitcode, "-o", os.devnull])
        return _child_seconds() - before, int(report.read()) / 1024


def llc_figures(comparison: Comparison) -> list[Figure]:
    times, peaks = [], []

    def measure(pair: ObjectPair) -> None:
        bitcode = _bitcode(comparison.stock, pair)
        # In turns, so that a change in the machine's load hits both.
        runs = [(_cost(comparison.stock, bitcode),
                 _cost(comparison.ours, bitcode)) for _ in range(_REPEATS)]
        stock = min(cost for cost, _ in runs)
        ours = min(cost for _, cost in runs)
        times.append(Sample(pair.source.name, stock[0], ours[0]))
        peaks.append(Sample(pair.source.name, stock[1], ours[1]))

    each("Timing llc", measure,
         _largest([pair for pair in comparison.objects
                   if pair.source.set == "selftests"]), jobs=1)
    return [Figure("llc CPU seconds", times),
            Figure("llc peak MiB", peaks)]
