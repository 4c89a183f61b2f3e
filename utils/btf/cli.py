"""The command line of btf-graph."""

import argparse
import sys
from pathlib import Path

from bpfkernel.host import Error
from btf import Graph, compare, decode, dump


def _read(path: str) -> Graph:
    data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    try:
        return decode(data)
    except Error as error:
        raise Error(f"{path}: {error}") from error


def main() -> int:
    parser = argparse.ArgumentParser(
        description="Prints or compares the BTF of objects, without type ids.")
    commands = parser.add_subparsers(dest="command", required=True)
    printer = commands.add_parser(
        "dump", help="print types, then each function's records")
    printer.add_argument("object", nargs="?", default="-",
                         help="default: standard input")
    comparer = commands.add_parser(
        "compare", help="print differences; the status is 1 if there are any")
    comparer.add_argument("expected")
    comparer.add_argument("actual")
    arguments = parser.parse_args()

    if arguments.command == "dump":
        sys.stdout.write(dump(_read(arguments.object)))
        return 0
    differences = compare(_read(arguments.expected), _read(arguments.actual))
    for difference in differences:
        print(difference)
    return 1 if differences else 0
