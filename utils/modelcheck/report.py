"""Prints a measurement, judges it, and writes it as CSV."""

import csv
import io
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bpfcompare.programs import FEWEST_SLOTS
from bpfkernel import Verdict

from .generated import is_diagnosed
from .measurement import Measurement, Row
from .model import FAILED

# A shorter walk measures how long bpf-verify takes to start.
FEWEST_TIMED = 10_000_000


@dataclass(frozen=True)
class Share:
    """Of the judged programs that are `among`, those that `count`."""

    # The option that gives its limit. It starts with "min" or "max".
    option: str
    percent: float
    title: str
    among: Callable[[Row], bool]
    counts: Callable[[Row], bool]


SHARES = (
    Share("min-accepted", 90, "of those it accepts, the model accepts",
          lambda row: row.kernel.accepted, lambda row: row.agrees),
    Share("max-false-rejections", 0.1,
          "of those it accepts, the model rejects",
          lambda row: row.kernel.accepted,
          lambda row: row.model.verdict == Verdict.REJECTED),
    Share("min-rejected", 75, "of those it rejects, the model rejects",
          lambda row: not row.kernel.accepted, lambda row: row.agrees),
    Share("min-close", 85, f"of those accepted with {FEWEST_SLOTS} slots or "
          "more, the count is within a tenth",
          lambda row: row.is_counted, lambda row: row.count_is_close))
AGREEMENT = Share("min-agreed", 99, "of all, the verdicts agree",
                  lambda row: True, lambda row: row.agrees)


def _is_diagnosed(row: Row) -> bool | None:
    return is_diagnosed(Path(row.subject.name), row.program)


DIAGNOSIS = Share(
    "min-diagnosed", 95, "of those that it rejects and that lack a check, the "
    "compiler names the line",
    lambda row: not row.kernel.accepted and _is_diagnosed(row) is not None,
    lambda row: bool(_is_diagnosed(row)))


def _print_share(share: Share, rows: Sequence[Row],
                 limit: float | None) -> bool:
    among = list(filter(share.among, rows))
    if not among:
        return True
    count = sum(map(share.counts, among))
    percent = 100 * count / len(among)
    is_floor = share.option.startswith("min")
    passed = limit is None or (percent >= limit if is_floor
                               else percent <= limit)
    print(f"  {share.title}: {count} of {len(among)}, {percent:.2f}%"
          + ("" if passed
             else f"  FAIL: {'below' if is_floor else 'above'} {limit:g}%"))
    return passed


def _print_speed(result: Measurement, least: float) -> bool:
    speed = result.walked / max(result.cpu_seconds, 1e-3)
    passed = result.walked < FEWEST_TIMED or speed >= least
    print(f"  the model walks {result.walked} instructions in "
          f"{result.cpu_seconds:.1f} CPU seconds: {speed:.0f} a second"
          + ("" if passed else f"  FAIL: below {least:.0f}"))
    return passed


def print_figures(title: str, result: Measurement,
                  limits: Mapping[Share, float], least_speed: float) -> bool:
    """Returns whether they are within the limits."""
    rows = [row for row in result.rows if row.is_judged]
    accepted = sum(row.kernel.accepted for row in rows)
    print(f"Linux {result.kernel}, {title}: the kernel accepts {accepted} "
          f"programs and rejects {len(rows) - accepted}")
    left_out = [f"{count} {verdict}" for verdict, count in sorted(Counter(
        row.kernel.verdict for row in result.rows
        if not row.is_judged).items())]
    if result.unasked:
        left_out.append(f"{result.unasked} objects not asked about")
    print(f"  left out: {', '.join(left_out) or 'none'}")
    if not rows:
        print("  FAIL: there is nothing to compare")
        return False
    passed = [_print_share(share, rows, limits.get(share))
              for share in (*SHARES, AGREEMENT, DIAGNOSIS)]
    verdicts = Counter(row.model.verdict for row in rows)
    print(f"  the model does not know: {verdicts['unknown']}")
    if verdicts[FAILED]:
        print(f"  FAIL: bpf-verify gives no verdict for {verdicts[FAILED]}")
    return (_print_speed(result, least_speed) and all(passed)
            and not verdicts[FAILED])


def _kind_of_disagreement(row: Row) -> str:
    reason = (row.kernel.reason if row.model.verdict == Verdict.ACCEPTED
              else row.model.reason)
    # Lines, registers, offsets and names differ among those of one kind.
    reason = re.sub(r"^\S+:\d+: | \[[^[]*instruction \d+\]$", "", reason)
    reason = re.sub(r"-?(0x[\da-f]+|\d+)", "N", reason)
    return f"{row.kernel.verdict}, but {row.model.verdict} here: {reason}"


def print_disagreements(result: Measurement, most: int) -> None:
    """The commonest reason comes first, and in it the shortest walk."""
    groups = defaultdict(list)
    for row in result.rows:
        if row.is_judged and not row.agrees:
            groups[_kind_of_disagreement(row)].append(row)
    for kind, rows in sorted(groups.items(), key=lambda item: -len(item[1])):
        print(f"  {len(rows)} {kind}")
        for row in sorted(rows, key=lambda row: row.kernel.processed)[:most]:
            print(f"      {row} in {row.subject.path}")

    for row in [row for row in result.rows if row.is_judged
                and DIAGNOSIS.among(row) and not DIAGNOSIS.counts(row)][:most]:
        print(f"  not diagnosed at its line: {row}")

    far = [row for row in result.rows
           if row.is_counted and row.agrees and not row.count_is_close]
    if far:
        print(f"  {len(far)} with a count that is off by more than a tenth")
    far.sort(key=lambda row: -abs(math.log(
        (row.model.insns + 1) / (row.kernel.processed + 1))))
    for row in far[:most]:
        print(f"      {row} in {row.subject.path}: {row.model.insns} for "
              f"{row.kernel.processed}")


def as_csv(results: Iterable[Measurement]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([
        "kernel", "object", "program", "type", "slots", "kernel_verdict",
        "model_verdict", "kernel_insns", "model_insns", "kernel_reason",
        "model_reason", "path", "arguments"])
    for result in results:
        writer.writerows([
            result.kernel, row.subject.name, row.program, row.kernel.type,
            row.kernel.slots, row.kernel.verdict, row.model.verdict,
            row.kernel.processed, row.model.insns,
            "" if row.kernel.accepted else row.kernel.reason,
            row.model.reason, row.subject.path, row.arguments]
            for row in result.rows)
    return text.getvalue()
