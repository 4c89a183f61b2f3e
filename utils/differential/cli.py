"""Compiles programs natively and for BPF, runs both, and compares the results.

The status is 0 if all agree, 1 if not, and 2 if the test could not be made.
"""

import argparse
import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from bpfkernel import KERNELS, choose_kernels

from .campaign import Campaign
from .comparison import INTERPRETER, Tools
from .configuration import BYTE_ORDERS, CPUS, LEVELS, Matrix
from .generators import GENERATORS, UNSAFE_GENERATORS, safe
from .process import find_program
from .program import Generator
from .single import compare_file
from .stock import STOCK
from .stress import Stress

_BY_NAME = {generator.name: generator for generator in GENERATORS}
_SHOWN = _BY_NAME | {unsafe.name: unsafe for unsafe in
                     (*UNSAFE_GENERATORS, safe.UNSAFE_NATURAL_GENERATOR)}


def natural(text: str) -> int:
    if int(text) < 0:
        raise ValueError
    return int(text)


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def words(text: str) -> tuple[str, ...]:
    return tuple(shlex.split(text))


def _add_list(parser: argparse.ArgumentParser, name: str,
              choices: Sequence[str], default: str = "all") -> None:
    def parse(text: str) -> list[str]:
        for word in text.split(","):
            if word not in choices:
                raise argparse.ArgumentTypeError(
                    f"'{word}' is not one of {', '.join(choices)}")
        return text.split(",")

    parser.add_argument(name, action="extend", type=parse,
                        metavar=",".join(choices), help=f"default: {default}")


def _add_matrix(parser: argparse.ArgumentParser, levels: str = "all") -> None:
    _add_list(parser, "--cpu", CPUS)
    _add_list(parser, "--opt", LEVELS, levels)
    _add_list(parser, "--endian", BYTE_ORDERS)
    parser.add_argument(
        "--bin", type=Path, metavar="DIR", help="the tool chain (default: "
        "where PATH has bpf-run, or else build/bin of this checkout)")


def _add_compiler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--clang", help="test this in place of --bin's clang")
    parser.add_argument("--cflags", type=words, default=(), metavar="FLAGS",
                        help="more flags, as in --cflags='-g -DN=3'")


def _add_kernels(parser: argparse.ArgumentParser, default: str) -> None:
    parser.add_argument("--kernel", action="append",
                        metavar=",".join([*KERNELS, "all"]),
                        help=f"default: {default}")
    parser.add_argument("--stock", nargs="?", const=STOCK, metavar="CLANG",
                        help="a rejection is a failure only if the kernel "
                        f"accepts this compiler's program ({STOCK})")


def _add_volume(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--count", type=positive, default=1000,
        help="programs (default: %(default)s)")
    add("--seed", type=natural, default=0,
        help="of the first program; the others follow (default: 0)")
    add("-j", "--jobs", type=positive, default=len(os.sched_getaffinity(0)))
    add("--keep", type=Path, default=Path("difftest-failures"), metavar="DIR",
        help="for the programs that fail (default: %(default)s)")


def _parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add_command = parser.add_subparsers(required=True, dest="name").add_parser

    run = add_command("run", help="test generated programs")
    run.set_defaults(command=_run)
    _add_list(run, "--generator", list(_BY_NAME), ", ".join(
        f"{g.share}%% {g.name}" for g in GENERATORS if g.share))
    _add_volume(run)
    _add_matrix(run)
    _add_compiler(run)
    _add_kernels(run, "as for kernel-run")
    run.add_argument("--baseline", metavar="CLANG",
                     help="count this compiler's outcomes too")
    run.add_argument("--min-accepted", type=float, default=100,
                     metavar="PERCENT", help="of the programs that each "
                     "kernel must accept (default: 100)")
    run.add_argument("--max-failures", type=positive, default=10, metavar="N",
                     help="stop after so many (default: 10)")

    compare = add_command("compare", help="test the functions test* of a file")
    compare.set_defaults(command=_compare)
    compare.add_argument("file", type=Path)
    _add_matrix(compare, "O0,O2")
    _add_compiler(compare)
    _add_kernels(compare, "none; use the interpreter")

    show = add_command("show", help="print one generated program")
    show.set_defaults(command=_show)
    show.add_argument("--generator", choices=_SHOWN, required=True)
    show.add_argument("--seed", type=natural, required=True)

    stress = add_command("stress", help="look for crashes on random IR")
    stress.set_defaults(command=_stress, cflags=(), clang=None, stock=None)
    _add_volume(stress)
    _add_matrix(stress)
    stress.add_argument("--llvm-stress", default="llvm-stress-22",
                        metavar="PROGRAM", help="default: %(default)s")
    return parser.parse_args()


def _tools(options: argparse.Namespace) -> Tools:
    own = Path(__file__).resolve().parents[2] / "build" / "bin" / INTERPRETER
    interpreter = (options.bin.absolute() / INTERPRETER if options.bin
                   else shutil.which(INTERPRETER) or own)
    directory = find_program(interpreter).parent
    return Tools(directory, find_program(options.clang or directory / "clang"),
                 options.stock and find_program(options.stock))


def _matrix(options: argparse.Namespace,
            levels: Sequence[str] = LEVELS) -> Matrix:
    return Matrix(options.cpu or CPUS, options.opt or levels,
                  options.endian or BYTE_ORDERS, options.cflags)


def _counts(names: list[str] | None,
            total: int) -> list[tuple[Generator, int]]:
    """Named generators get equal parts, and the first what is left over."""
    if names:
        shares = [(_BY_NAME[name], 1) for name in dict.fromkeys(names)]
    else:
        shares = [(generator, generator.share) for generator in GENERATORS]
    whole = sum(share for _, share in shares)
    counts = [total * share // whole for _, share in shares]
    counts[0] += total - sum(counts)
    return [(generator, count)
            for (generator, _), count in zip(shares, counts) if count]


def _run(options: argparse.Namespace) -> bool:
    campaign = Campaign(
        _tools(options), _matrix(options), choose_kernels(options.kernel),
        options.baseline and find_program(options.baseline), options.seed,
        options.jobs, options.keep, options.max_failures, options.min_accepted)
    return campaign.run(_counts(options.generator, options.count))


def _compare(options: argparse.Namespace) -> bool:
    kernels = choose_kernels(options.kernel) if options.kernel else ()
    return compare_file(_tools(options), options.file,
                        _matrix(options, ("O0", "O2")), kernels)


def _show(options: argparse.Namespace) -> bool:
    generator = _SHOWN[options.generator]
    print(generator.file([generator.program(options.seed)]), end="")
    return True


def _stress(options: argparse.Namespace) -> bool:
    stress = Stress(find_program(_tools(options).bin / "llc"),
                    find_program(options.llvm_stress), options.keep)
    return stress.run(_matrix(options),
                      range(options.seed, options.seed + options.count),
                      options.jobs)


def main() -> int:
    options = _parse_arguments()
    return 0 if options.command(options) else 1
