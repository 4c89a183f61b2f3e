"""Runs many jobs, and shows how far they are."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bpfkernel.progress import Progress

T = TypeVar("T")
R = TypeVar("R")


def each(title: str, function: Callable[[T], R], items: Sequence[T],
         jobs: int) -> list[R]:
    progress = Progress(title, len(items))

    def step(item: T) -> R:
        result = function(item)
        progress.advance()
        return result

    with ThreadPoolExecutor(jobs) as pool:
        return list(pool.map(step, items))
