"""Asks a kernel about objects. An answer is kept under the object's hash."""

from collections.abc import Sequence
from pathlib import Path

from bpfcompare.parallel import each
from bpfcompare.verifier import Answer, Verifier
from bpfkernel import Request

from .tree import Tree

_SECONDS = 120
# Each of these has a program that keeps the verifier busy for minutes, whoever
# compiles it. Their other programs are tiny.
_ENDLESS = {"loop3", "verifier_loops1", "verifier_search_pruning",
            "perf-sample_filter"}
_SECONDS_IF_ENDLESS = 5


def request_for(path: Path) -> Request:
    endless = path.name.removesuffix(".bpf.o") in _ENDLESS
    return Request(path.read_bytes(), None, survey=(),
                   seconds=_SECONDS_IF_ENDLESS if endless else _SECONDS)


def tree_verifier(tree: Tree, kernel: str, jobs: int) -> Verifier:
    return Verifier(tree.system_of(kernel), tree.home / "verdicts" / kernel,
                    jobs)


def verify(title: str, tree: Tree, kernel: str, objects: Sequence[Path],
           jobs: int) -> list[Answer]:
    with tree_verifier(tree, kernel, jobs) as verifier:
        return each(title, lambda path: verifier.ask(request_for(path)),
                    objects, jobs)
