"""Decides which differences in test_progs' results are regressions."""

from pathlib import Path

from bpfkernel.host import Error

from .runner import Results

_MOST_EXCUSES = 30


def read_excuses(path: Path) -> dict[str, str]:
    excuses = {}
    lines = path.read_text(encoding="utf-8").splitlines()
    for number, line in enumerate(lines, 1):
        name, _, reason = (part.strip() for part in line.partition("#"))
        if name and not reason:
            raise Error(f"{path}:{number}: {name} has no reason")
        if name:
            excuses[name] = reason
    if len(excuses) > _MOST_EXCUSES:
        raise Error(f"{path} excuses {len(excuses)} subtests; the limit is "
                    f"{_MOST_EXCUSES}")
    return excuses


def regressions(stock: Results, ours: Results,
                excuses: dict[str, str]) -> list[str]:
    """What passes only with stock, and is not excused. A test's own failure
    is excused with its failing subtests."""

    def is_excused(name: str) -> bool:
        failing = [part for part, status in ours.items()
                   if part.startswith(f"{name}/") and status == "FAIL"]
        if ours.get(name) != "FAIL":
            return False
        if failing:
            return all(part in excuses for part in failing)
        return name in excuses

    return [name for name, status in stock.items()
            if status == "OK" and ours.get(name) != "OK"
            and not is_excused(name)]
