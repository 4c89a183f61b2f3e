"""Compares our compiler with stock on Linux 6.12's BPF selftests and the other
BPF programs of its tree, or on the newest kernel's selftests. The status is 1
if we lose anything.

stages:
  compile  we compile every file that stock does, with the machine verifier on
  bpfeb    the same for big endian
  tools    bpftool, llvm-strip and llvm-objdump read our objects
  btf      their variables, functions, tags and CO-RE relocations are stock's
  verify   the kernel accepts every program that it accepts from stock
  run      test_progs, built by the kernel's Makefile, passes what it does with
           stock, but for utils/kerneltree/excused.txt; only for Linux 6.12

Results are kept until a compiler changes, so an interrupted run resumes.
"""

import argparse
import functools
import re
from collections.abc import Callable, Iterable
from pathlib import Path

import btf
from bpfcompare.parallel import each
from bpfcompare.programs import count_accepted
from bpfkernel import KERNELS, choose_kernels, kernel_name, kernel_number
from bpfkernel.host import note, regex
from btf.graph import Graph
from btf.printing import describe_relocation

from .comparison import (CPUS, Comparison, ObjectPair, add_common_options,
                         describe_losses)
from .compiler import Compiler
from .consumers import unreadable
from .excuses import read_excuses, regressions
from .test_progs import FLAVOURS, TestProgs, test_names
from .tree import TREES, Tree

# A summary, and the regressions.
Outcome = tuple[str, Iterable[str]]


def _compile(comparison: Comparison, options: argparse.Namespace) -> Outcome:
    count = sum(bool(compiled.object) for compiled in comparison.our_objects)
    return (f"we compile {count} of {len(comparison.sources)} files",
            comparison.lost_files())


def _bpfeb(comparison: Comparison, options: argparse.Namespace) -> Outcome:
    return _compile(
        Comparison(comparison.tree, options, comparison.cpu, "bpfeb"), options)


def _tools(comparison: Comparison, options: argparse.Namespace) -> Outcome:
    found = each(f"{comparison.title}: reading objects",
                 functools.partial(unreadable, comparison.tree),
                 comparison.objects, comparison.jobs)
    return f"{len(found)} objects", sum(found, [])


def _is_deliberate(difference: str, stock: Graph) -> bool:
    """Stock relocates only the offset of a bit-field, leaves parameters
    without the names that the kernel wants, and has a section without
    variables where it has made a table of a switch."""
    if difference == "missing: datasec .rodata":
        return not any(node.entries for node in stock.types
                       if node.name == ".rodata")
    if found := re.fullmatch(r"extra: reloc (?:byte_size|[lr]shift) (.*)",
                             difference):
        return f"byte_offset {found[1]}" in map(describe_relocation,
                                                stock.relocations)
    found = re.fullmatch(r"func \w+: expected (.*), found (.*)", difference)
    return (found is not None and found[1] != found[2]
            and found[1] == re.sub(r"__arg\d+: ", "", found[2]))


def _btf(comparison: Comparison, options: argparse.Namespace) -> Outcome:
    keeping_reads = Compiler(
        comparison.tree, comparison.ours.tools, comparison.cpu,
        [*comparison.ours.flags, "-mllvm", "-bpf-keep-probe-reads"], "bpfel")

    def compare(stock: Graph, ours: Path) -> list[str]:
        return [difference for difference
                in btf.compare(stock, btf.decode(ours.read_bytes()))
                if not _is_deliberate(difference, stock)]

    def differences(pair: ObjectPair) -> list[str]:
        stock = btf.decode(pair.stock.read_bytes())
        found = compare(stock, pair.ours)
        # An unused probe read is dropped with its relocation.
        if (found and all(text.startswith("missing: reloc") for text in found)
                and (whole := keeping_reads.compile(pair.source).object)):
            found = compare(stock, whole)
        return [f"{pair.source.name}: {difference}" for difference in found]

    found = each(f"{comparison.title}: comparing BTF", differences,
                 comparison.objects, jobs=1)
    return f"{len(found)} objects", sum(found, [])


def _verify(comparison: Comparison, options: argparse.Namespace) -> Outcome:
    summaries, lost = [], []
    for kernel in options.kernel:
        title = f"Linux {kernel_number(kernel)}"
        programs = comparison.programs_on(kernel, options.losses_only)
        for pair in programs:
            if pair.gained:
                print(f"  gained {title}: {pair}: stock's is "
                      f"{pair.stock.verdict}: {pair.stock.reason}")
        scope = ", in files that do not wholly load" * options.losses_only
        summaries.append(f"{title}{scope}: {count_accepted(programs)}")
        lost += [f"{title}: {loss}" for loss in describe_losses(programs)]
    lost += [f"a false warning: {warning}"
             for warning in sorted(comparison.false_warnings)]
    return "; ".join(summaries), lost


def _tests_of(names: Iterable[str]) -> list[str]:
    """Drops the subtest from each TEST/SUBTEST."""
    return sorted({name.split("/")[0] for name in names})


def _run(comparison: Comparison, options: argparse.Namespace) -> Outcome:
    tree, title = comparison.tree, comparison.title
    excuses = read_excuses(Path(__file__).with_name("excused.txt"))
    tests = test_names(tree, options.tests)
    runner = TestProgs(tree, comparison.ours, f"{title} ours", comparison.jobs)
    ours = runner.results(tests)
    # What passes with us cannot be lost, so stock need not run it.
    doubtful = _tests_of(name for name in ours if ours[name] != "OK")
    stock = TestProgs(tree, comparison.stock, f"{title} stock",
                      comparison.jobs).results(doubtful)

    # Some tests depend on timing, which emulation upsets.
    again = _tests_of(regressions(stock, ours, excuses))
    if again:
        note(f"{title}: a second try for {', '.join(again)}")
    runner.run(again)
    ours = runner.results(tests)

    excused = [name for name in excuses
               if stock.get(name) == "OK" and ours.get(name) == "FAIL"]
    for name in excused:
        print(f"  excused {name}: {excuses[name]}")
    passed = list(ours.values()).count("OK")
    return (f"{passed} of {len(ours)} tests and subtests pass, "
            f"{len(excused)} excused",
            (f"{name}: {ours.get(name, 'not run')} "
             f"(see {runner.directory}/{name.split('/')[0]}.log)"
             for name in regressions(stock, ours, excuses)))


_STAGES: dict[str, Callable[[Comparison, argparse.Namespace], Outcome]] = {
    "compile": _compile, "bpfeb": _bpfeb, "tools": _tools, "btf": _btf,
    "verify": _verify, "run": _run}


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="kernel-selftests", description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("stages", nargs="*", metavar="STAGE",
                        help="default: all")
    parser.add_argument("--tree", default=TREES[0],
                        help=f"whose sources: {' or '.join(TREES)} "
                             "(default: %(default)s)")
    parser.add_argument("--kernel", action="append",
                        help=f"for verify: {', '.join(KERNELS)} or all; may "
                             "be repeated (default: the tree's own)")
    parser.add_argument("--losses-only", action="store_true",
                        help="verify stock's object only where one of our "
                             "programs fails; this misses most gains")
    parser.add_argument("--cpu", action="append", choices=CPUS,
                        help="may be repeated (default: v2, v3 and v4)")
    parser.add_argument("--tests", type=regex, default=re.compile(""),
                        metavar="REGEX", help="only these of test_progs")
    add_common_options(parser)
    options = parser.parse_args()
    options.cpu = options.cpu or list(FLAVOURS)
    options.tree = kernel_name(options.tree)
    if options.tree not in TREES:
        parser.error(f"the trees are {' and '.join(TREES)}")
    options.kernel = choose_kernels(options.kernel or [options.tree])
    can_run = options.tree == TREES[0]
    if "run" in options.stages and not can_run:
        parser.error(f"the stage run needs the tree of Linux {TREES[0]}")
    options.stages = options.stages or [stage for stage in _STAGES
                                        if can_run or stage != "run"]
    for stage in options.stages:
        if stage not in _STAGES:
            parser.error(f"no stage {stage}; there are {', '.join(_STAGES)}")
    if "run" in options.stages and not set(options.cpu) <= set(FLAVOURS):
        parser.error("test_progs has no flavour for v1; name the other stages")
    return options


def main() -> int:
    options = _parse_arguments()
    tree = Tree(options.tree)
    # The other stages pass over a file that does not compile.
    stages = dict.fromkeys(options.stages)
    if set(stages) - {"bpfeb", "run"}:
        stages = {"compile": None, **stages}
    total = 0
    for cpu in options.cpu:
        # The machine verifier takes minutes on the largest files.
        comparison = Comparison(
            tree, options, cpu,
            check_machine_code="compile" in options.stages)
        for stage in stages:
            summary, found = _STAGES[stage](comparison, options)
            lost = list(found)
            for line in lost:
                print(f"  LOST {line}")
            print(f"{cpu} {stage}: {summary}; {len(lost)} lost", flush=True)
            total += len(lost)
    return 1 if total else 0
