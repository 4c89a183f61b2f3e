"""What makes two rejections the same one."""

import re
from dataclasses import dataclass

_STEP = re.compile(r"\d+: \([\da-f]{2}\) ([^;]*)")
_PLACE = re.compile(r"\(r10 [-+]\d+\)|\b[rw]\d\b")


@dataclass(frozen=True)
class Signature:
    reason: str
    # The text of the line, since a reduction of C changes its number.
    line: str
    # The tests and masks on the path that bear on the operands at fault, each
    # with its line. Without them a safe program would become an unsafe one.
    checks: frozenset[tuple[str, str]]


def _without_names(text: str) -> str:
    return re.sub(r"\b[Rrw]\d\b| goto .*|\b(id=|insn )\d+", "", text).strip()


def read_signature(reason: str, log: str) -> Signature:
    """`log` has the path to the rejection."""
    # For each register and stack slot, a number that related values share.
    families: dict[str, int] = {}
    checks: list[tuple[int, str, str]] = []
    line, source, operands = "", "", []
    for number, text in enumerate(log.splitlines()):
        if text.startswith("; "):
            source = text[2:].rsplit(" @ ", 1)[0].strip()
        if not (step := _STEP.match(text)):
            continue
        line, code = source, step[1].strip()
        places = [place.replace("w", "r") for place in _PLACE.findall(code)]
        is_call = code.startswith("call")
        operands = [families.get(place, -1) for place in
                    (["r1", "r2", "r3", "r4", "r5"] if is_call else places)]
        if code.startswith("if ") or re.search(r" [&%]= ", code):
            checks += [(family, line, _without_names(code))
                       for family in operands]
        if is_call:
            families.update({f"r{n}": -1 for n in range(1, 6)}, r0=number)
        elif places and not code.startswith("if "):
            _assign(families, checks, code, places, number)
    return Signature(_without_names(reason), line, frozenset(
        (where, code) for family, where, code in checks
        if family >= 0 and family in operands))


def _assign(families: dict[str, int], checks: list[tuple[int, str, str]],
            code: str, places: list[str], new: int) -> None:
    target, source = places[0], families.get(places[-1], -1)
    if "*(" in code and "(r10" not in code:
        if not code.startswith(("*", "lock")):
            families[target] = new
    elif " = " in code:
        families[target] = source if len(places) > 1 and source >= 0 else new
    else:
        # A sum has the checks of both its terms.
        family = families.setdefault(target, new)
        checks += [(family, *check[1:]) for check in checks
                   if check[0] == source != family]
