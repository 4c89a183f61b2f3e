"""Shows what a switch from stock to our compiler would do to your programs.

  bpf-compare compile_commands.json   builds the BPF entries with both
  bpf-compare STOCK_DIR OUR_DIR       takes objects that you have built

Every program is loaded into Debian's kernels under QEMU, and none is run. The
status is 1 if we lose an object or a program, and 2 for an error.
"""

import argparse
import os
import re
import shlex
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from bpfkernel import (KERNELS, LIBBPFS, Error, Request, choose_kernels,
                       kernel_number)
from bpfkernel.debian import version
from bpfkernel.host import VERSION, find_tools, positive, regex

from . import report
from .builds import BuiltPair, Toolchain, build_both, find_both
from .database import Entry, read_database
from .loading import Loader
from .programs import FEWEST_SLOTS

_DATABASE = "compile_commands.json"

Named = TypeVar("Named", Entry, BuiltPair)


def add_shared_options(parser: argparse.ArgumentParser) -> None:
    """Those that the comparisons on the kernel's tree have too."""
    add = parser.add_argument
    add("--version", action="version", version=VERSION)
    add("--flags", type=shlex.split, default=[],
        help="more flags for both clangs, as in --flags=-Os")
    add("--our-flags", type=shlex.split, default=[], metavar="FLAGS",
        help="more flags for our clang alone, as in "
             "--our-flags='-mllvm -bpf-min-kernel=6.12'")
    add("-j", "--jobs", type=positive, default=os.cpu_count(), metavar="N",
        help="compilers or guests at once (default: %(default)s)")


def _rule(text: str) -> str:
    if not re.fullmatch(r"[^=\s]{1,255}=[!-~]{1,255}", text):
        raise argparse.ArgumentTypeError(
            f"'{text}' is not PATTERN=SECTION, as in '2/*=tc'")
    return text


def add_loading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--load-as", type=_rule, action="append", default=[],
        metavar="PATTERN=SECTION",
        help="load the programs whose names or sections match as if they were "
             "in this section, as in '2/*=tc'; may be repeated")
    add("--libbpf", choices=LIBBPFS, default="current",
        help="Debian 12's, or that of Debian unstable (default: %(default)s)")
    add("--time-limit", type=positive, default=5 * Request.seconds,
        metavar="SECONDS",
        help="for verifying one program (default: %(default)s)")


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bpf-compare", description=__doc__,
        usage=f"%(prog)s [OPTION...] {{{_DATABASE} | STOCK_DIR OUR_DIR}}",
        formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="INPUT",
        help=argparse.SUPPRESS)
    add("--kernel", action="append",
        help=f"{', '.join(KERNELS)} or all; may be repeated (default: "
             "$BPF_KERNELS, or else 6.12,6.1)")
    add("--from", dest="oldest", type=version, metavar="X.Y",
        help="leave out the kernels before this version")
    add("--files", type=regex, default=re.compile(""), metavar="REGEX",
        help="only the objects whose names match")
    add_loading_options(parser)
    add("--min-slots", type=int, default=FEWEST_SLOTS, metavar="N",
        help="leave smaller programs out of the ratios (default: %(default)s)")
    add("--top", type=positive, default=3, metavar="N",
        help="how many of the worst to list (default: %(default)s)")
    add("--csv", type=Path, metavar="FILE",
        help="also write every verdict and figure there")
    add("--keep", type=Path, metavar="DIRECTORY",
        help="leave the objects in its folders stock and ours")
    add("--llc-flags", type=shlex.split, metavar="FLAGS",
        help="for the llc that follows an entry with -emit-llvm, if the entry "
             "does not have it, as in --llc-flags=-march=bpf")
    add("--bin", type=Path, metavar="DIRECTORY",
        help="our tools (default: those beside this command)")
    add("--stock-bin", type=Path, metavar="DIRECTORY",
        help="stock's (default: the LLVM that ours were built against)")
    add_shared_options(parser)
    options = parser.parse_intermixed_args()
    if len(options.inputs) > 2:
        parser.error(f"give one {_DATABASE}, or two folders")
    if len(options.inputs) == 2:
        for name in ("flags", "our_flags", "llc_flags", "keep", "bin",
                     "stock_bin"):
            if getattr(options, name):
                parser.error(f"--{name.replace('_', '-')} is for compiling, "
                             f"and needs a {_DATABASE}")
    if options.csv and (options.csv.is_dir()
                        or not os.access(options.csv.parent, os.W_OK)):
        parser.error(f"cannot write {options.csv}")
    return options


def _choose(items: Sequence[Named], pattern: re.Pattern[str]) -> list[Named]:
    chosen = [item for item in items if pattern.search(item.name)]
    if not chosen:
        raise Error(f"no object's name matches '{pattern.pattern}'")
    return chosen


def _build(options: argparse.Namespace, outputs: Path) -> list[BuiltPair]:
    path = options.inputs[0]
    if path.is_dir():
        path /= _DATABASE
    entries = _choose(read_database(path, options.llc_flags), options.files)
    ours = (options.bin or find_tools()).resolve()
    # Our clang has its headers through a link into that LLVM's lib folder.
    stock = (options.stock_bin or ours.with_name("lib").joinpath("clang")
             .readlink().parent.with_name("bin")).resolve()
    return build_both(
        entries, Toolchain(stock, options.flags, outputs / "stock"),
        Toolchain(ours, [*options.flags, *options.our_flags],
                  outputs / "ours"), options.jobs)


def main() -> int:
    options = _parse_arguments()
    kernels = choose_kernels(options.kernel, options.oldest)
    # A file's name need not be text in the terminal's encoding.
    sys.stdout.reconfigure(  # type: ignore[attr-defined]
        errors="backslashreplace", line_buffering=True)
    with tempfile.TemporaryDirectory(prefix="bpf-compare-") as scratch:
        pairs = (_build(options, options.keep or Path(scratch))
                 if len(options.inputs) == 1
                 else _choose(find_both(*options.inputs), options.files))
        loader = Loader(pairs, options.libbpf, tuple(options.load_as),
                        options.time_limit, options.jobs)
    report.print_files(pairs, options.top)

    results = {}
    for kernel in kernels:
        number = kernel_number(kernel)
        results[number] = loader.load(kernel)
        report.print_kernel(number, results[number], options.min_slots,
                            options.top)
    if options.csv:
        options.csv.write_text(report.as_csv(pairs, results), encoding="utf-8",
                               errors="backslashreplace")

    programs = [pair for found in results.values() for pair in found]
    lost = report.lost_files(pairs) or any(pair.lost for pair in programs)
    if not lost and not any(pair.ours.accepted for pair in programs):
        raise Error("no program loads from either compiler, so there is "
                    "nothing to compare")
    report.print_summary(pairs, results)
    return 1 if lost else 0
