"""Checks that the tools which read stock's objects can read ours."""

import subprocess
import tempfile
from pathlib import Path

from bpfkernel.host import Command

from .comparison import ObjectPair
from .tree import STOCK_BIN, Tree


def _complaints(tree: Tree, path: Path) -> dict[str, str]:
    """The first message of each tool that fails on the object."""
    with tempfile.TemporaryDirectory() as scratch:
        commands: dict[str, Command] = {
            "bpftool gen skeleton":
                [tree.bpftool, "gen", "skeleton", path, "name", "skeleton"],
            "bpftool gen object":
                [tree.bpftool, "gen", "object", f"{scratch}/linked.o", path],
            "llvm-strip -g":
                [STOCK_BIN / "llvm-strip", "-g", path, "-o",
                 f"{scratch}/stripped.o"],
            "llvm-objdump -dSr":
                [STOCK_BIN / "llvm-objdump", "-dSr", path]}
        complaints = {}
        for name, command in commands.items():
            done = subprocess.run(command, capture_output=True,
                                  encoding="utf-8", errors="replace")
            if done.returncode:
                complaints[name] = done.stderr.partition("\n")[0]
        return complaints


def unreadable(tree: Tree, pair: ObjectPair) -> list[str]:
    ours = _complaints(tree, pair.ours)
    stock = _complaints(tree, pair.stock) if ours else {}
    return [f"{pair.source.name}: {tool}: {message}"
            for tool, message in ours.items() if tool not in stock]
