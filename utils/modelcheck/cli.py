"""Holds bpf-verify, our model of the verifier, against Debian's kernels.

Every program is loaded into a kernel under QEMU, and none is run. The kernels'
answers are kept. The status is 1 if a figure misses its limit, and 2 for an
error.
"""

import argparse
import itertools
import os
import re
import sys
from pathlib import Path

from bpfcompare.cli import add_loading_options, add_shared_options
from bpfkernel import KERNELS, Error, choose_kernels
from bpfkernel.host import positive, regex
from differential.cli import natural
from kerneltree.comparison import CPUS
from kerneltree.tree import TREES

from . import report
from .corpus import given_corpus, tree_corpus
from .generated import generated_corpus
from .measurement import measure


def _add_limits(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("limits").add_argument
    for share in report.SHARES:
        add(f"--{share.option}", dest=share.option, type=float,
            default=share.percent, metavar="PERCENT",
            help=f"{share.title} (default: %(default)s)")
    add("--min-agreed", type=float, default=report.AGREEMENT.percent,
        metavar="PERCENT", help="of generated programs, the verdicts agree; "
        "the limits above are not for them (default: %(default)s)")
    add("--min-diagnosed", type=float, default=report.DIAGNOSIS.percent,
        metavar="PERCENT",
        help=f"{report.DIAGNOSIS.title} (default: %(default)s)")
    add("--min-speed", type=float, default=2e6, metavar="N",
        help="instructions a CPU second, if the model walks "
             f"{report.FEWEST_TIMED} or more (default: %(default)d)")


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="check-model", description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("inputs", nargs="*", type=Path, metavar="OBJECT_OR_DIRECTORY")
    add("--tree", nargs="?", const=TREES[0], choices=TREES,
        help="stock's and our objects of a kernel's tree (default: %(const)s)")
    add("--generated", type=positive, metavar="N",
        help="so many generated programs, half of which lack a check")
    add("--unsafe-only", action="store_true", help="all of them lack one")
    add("--seed", type=natural, default=0,
        help="of the first of them; the others follow (default: 0)")
    add("--kernel", action="append",
        help=f"{', '.join(KERNELS)} or all; may be repeated (default: the "
             "tree's own, $BPF_KERNELS, or else 6.12,6.1)")
    add("--files", type=regex, default=re.compile(""), metavar="REGEX",
        help="only the objects whose paths match, and the tree's sources "
             "whose selftests/NAME or applications/NAME does")
    add("--cpu", action="append", choices=CPUS,
        help="may be repeated (default: v3 for the tree, and v1 to v3 for "
             "generated programs)")
    add("--bin", type=Path, metavar="DIRECTORY",
        default=Path(__file__).resolve().parents[2] / "build/bin",
        help="our tools (default: build/bin)")
    add("--model", type=Path, metavar="FILE",
        help="default: the bpf-verify among our tools")
    add("--cached-only", action="store_true",
        help="pass over the objects that a kernel has not been asked about")
    add("--list", type=positive, nargs="?", const=3, metavar="N",
        help="list the disagreements by reason, with N programs of each "
             "(default: %(const)s)")
    add("--csv", type=Path, metavar="FILE",
        help="write both verdicts, counts and reasons of every program there")
    add_loading_options(parser)
    add_shared_options(parser)
    _add_limits(parser)
    options = parser.parse_intermixed_args()
    if not (options.inputs or options.tree or options.generated):
        parser.error("name objects, or give --tree or --generated")
    if options.csv and (options.csv.is_dir()
                        or not os.access(options.csv.parent, os.W_OK)):
        parser.error(f"cannot write {options.csv}")
    options.model = (options.model or options.bin / "bpf-verify").absolute()
    return options


def main() -> int:
    options = _parse_arguments()
    kernels = choose_kernels(options.kernel
                             or options.tree and [options.tree])
    if not options.model.is_file():
        raise Error(f"there is no {options.model}; build it first, or give "
                    "--model")
    # A file's name need not be text in the terminal's encoding.
    sys.stdout.reconfigure(  # type: ignore[attr-defined]
        errors="backslashreplace", line_buffering=True)

    corpora = [make(options) for make, wanted in (
        (given_corpus, options.inputs), (tree_corpus, options.tree)) if wanted]
    groups = []
    if corpora:
        groups.append(("objects", corpora, {
            share: getattr(options, share.option) for share in report.SHARES}))
    if options.generated:
        groups.append(("generated", [generated_corpus(options)],
                       {report.AGREEMENT: options.min_agreed,
                        report.DIAGNOSIS: options.min_diagnosed}))

    passed, results = True, []
    for kernel, (title, group, limits) in itertools.product(kernels, groups):
        result = measure(group, kernel, options)
        results.append(result)
        passed &= report.print_figures(title, result, limits,
                                       options.min_speed)
        if options.list:
            report.print_disagreements(result, options.list)
    if options.csv:
        options.csv.write_text(report.as_csv(results), encoding="utf-8",
                               errors="backslashreplace")
    return 0 if passed else 1
