"""Measures our compiler against stock on the BPF programs of Linux 6.12, with
the same flags. Ratios are ours to stock's, so lower is better.

parts:
  size      slots, verifier instructions, JIT bytes and stack depth, of the C
            programs of 50 slots or more that the kernel accepts from both
  executed  instructions that those of them which handle packets execute on
            TCP and UDP packets over IPv4 and IPv6
  llc       CPU time and peak memory of llc on the 20 largest selftests; use a
            release build

Objects and the kernel's answers are kept until a compiler changes; times are
always measured afresh. The status is 1 if we lose a file, a program or a
result.
"""

import argparse
import functools
import re
from pathlib import Path

from bpfcompare.figure import Figure, Sample, extremes, table
from bpfcompare.parallel import each
from bpfcompare.programs import count_accepted, size_figures
from bpfkernel.host import Error, positive, run

from .comparison import CPUS, Comparison, ProgramPair, add_common_options
from .compiler import Compiler
from .corpus import SETS, Source
from .executed import PACKET_TYPES, Mismatch, executed
from .llc_cost import llc_figures
from .plot import plot
from .rivals import RIVALS, build_in_sid
from .tree import Tree

_PARTS = ("size", "executed", "llc")


@functools.cache
def _naked_functions(clang: Compiler, source: Source) -> set[str]:
    """They are all assembly, and so say nothing about a compiler."""
    if b"naked" not in source.path.read_bytes():
        return set()
    module = run([*clang.clang_command(source), "-g0", "-w", "-S", "-o-",
                  "-emit-llvm", "-Xclang", "-disable-llvm-passes"])
    return set(re.findall(r"Attrs:.* naked.*\ndefine [^@]*@(\w+)", module))


def _substantial(comparison: Comparison, name: str) -> list[ProgramPair]:
    return [pair for pair in comparison.programs
            if pair.objects.source.set == name and pair.is_measured()
            and pair.name not in _naked_functions(comparison.ours,
                                                  pair.objects.source)]


def _executed_figure(comparison: Comparison, name: str,
                     lost: list[str]) -> Figure:
    def measure(pair: ProgramPair) -> Sample | None:
        try:
            return executed(comparison.ours.tools / "bpf-run", pair)
        except Mismatch as mismatch:
            lost.append(str(mismatch))
            return None

    samples = each(f"Running packet programs of the {name}", measure,
                   [pair for pair in _substantial(comparison, name)
                    if pair.stock.type in PACKET_TYPES], comparison.jobs)
    return Figure(f"{name}: instructions executed",
                  [sample for sample in samples if sample])


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="benchmark", description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("parts", nargs="*", default=_PARTS, metavar="PART",
        help="default: all")
    add("--cpu", choices=CPUS, default="v3", help="default: %(default)s")
    add("--plot", type=Path, metavar="FILE", help="draw the ratios as SVG")
    add("--top", type=positive, default=3, metavar="N",
        help="how many worst and best to list (default: %(default)s)")
    add("--rival", choices=RIVALS,
        help="in place of stock, for the part size; both sides run in Debian "
             "unstable, and ours is built there unless --bin is given")
    add_common_options(parser)
    options = parser.parse_args()
    if options.rival and options.parts != ["size"]:
        parser.error("--rival needs the part size, and no other")
    if options.rival and options.bin == parser.get_default("bin"):
        options.bin = build_in_sid()
    for part in options.parts:
        if part not in _PARTS:
            parser.error(f"no part {part}; there are {', '.join(_PARTS)}")
    return options


def main() -> int:
    options = _parse_arguments()
    comparison = Comparison(Tree(), options, options.cpu,
                            check_machine_code=False, rival=options.rival)
    lost = list(comparison.lost_files())
    figures = []
    if set(options.parts) != {"llc"}:
        lost += comparison.lost_programs()
    for name in SETS:
        if "size" in options.parts:
            figures += size_figures(_substantial(comparison, name),
                                    f"{name}: ")
        if "executed" in options.parts:
            figures.append(_executed_figure(comparison, name, lost))
    if "llc" in options.parts:
        figures += llc_figures(comparison)
    for line in lost:
        print(f"LOST {line}")
    figures = [figure for figure in figures if figure.samples]
    if not figures:
        raise Error("these files have nothing to measure")

    for figure in figures:
        print(extremes(figure, options.top))
    flags = " ".join(["-O2 -g", f"-mcpu={options.cpu}", *options.flags,
                      *options.our_flags])
    title = f"Ratios to {options.rival or 'stock'} at {flags}; lower is better"
    if options.rival:
        print(f"\nOf {len(comparison.sources)} files, both compile "
              f"{len(comparison.objects)}; "
              f"{count_accepted(comparison.programs)}.")
    print(f"\n{title}. Linux {comparison.tree.kernel.release}.\n")
    print(table(figures))
    if options.plot:
        options.plot.write_text(plot(title, figures), encoding="utf-8")
    return 1 if lost else 0
