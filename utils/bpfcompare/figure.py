"""One quantity, measured for stock and for us on the same subjects."""

import statistics
from dataclasses import dataclass


@dataclass(frozen=True)
class Sample:
    subject: str
    stock: float
    ours: float

    @property
    def ratio(self) -> float:
        return self.ours / self.stock


class Figure:
    def __init__(self, title: str, samples: list[Sample]) -> None:
        self.title = title
        self.stock = sum(sample.stock for sample in samples)
        self.ours = sum(sample.ours for sample in samples)
        # Best first. A zero, as of a program without stack, has no ratio.
        self.samples = sorted(
            (sample for sample in samples if sample.stock and sample.ours),
            key=lambda sample: sample.ratio)

    @property
    def geometric_mean(self) -> float:
        return statistics.geometric_mean(
            sample.ratio for sample in self.samples)

    def count_above(self, ratio: float) -> int:
        return sum(sample.ratio > ratio for sample in self.samples)


def _number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"


def table(figures: list[Figure]) -> str:
    """In Markdown, for the manual."""
    rows = [["Figure", "Count", "Stock", "Ours", "Ratio of sums",
             "Geometric mean", "Over 2% worse"]]
    rows += [[figure.title, str(len(figure.samples)), _number(figure.stock),
              _number(figure.ours), f"{figure.ours / figure.stock:.3f}",
              f"{figure.geometric_mean:.3f}", str(figure.count_above(1.02))]
             for figure in figures]
    first, *others = (max(map(len, column)) for column in zip(*rows))
    rows.insert(1, ["-" * first, *("-" * (n - 1) + ":" for n in others)])
    return "\n".join(
        "| " + " | ".join([row[0].ljust(first),
                           *map(str.rjust, row[1:], others)]) + " |"
        for row in rows)


def _line(label: str, sample: Sample) -> str:
    return (f"  {label:5} {sample.ratio:6.3f} {_number(sample.stock):>9} -> "
            f"{_number(sample.ours):<9} {sample.subject}")


def extremes(figure: Figure, count: int) -> str:
    best = figure.samples[:count]
    worst = figure.samples[count:][::-1][:count]
    return "\n".join([figure.title,
                      *(_line("worst", sample) for sample in worst),
                      *(_line("best", sample) for sample in best)])


def setbacks(figure: Figure, count: int) -> list[str]:
    """The lines for the worst of those that are worse than stock's."""
    return [_line("worst", sample) for sample in figure.samples[::-1][:count]
            if sample.ratio > 1]
