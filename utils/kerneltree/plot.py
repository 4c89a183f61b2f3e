"""Draws figures as SVG: a row for each, with a tick for every subject's ratio
to stock and a dot for their geometric mean."""

import html
import math

from bpfcompare.figure import Figure

_LEFT, _WIDTH, _RIGHT = 320, 480, 60
_TOP, _ROW = 56, 28
_RATIOS = (0.25, 0.35, 0.5, 0.7, 1, 1.4, 2)
_LEGEND = "tick: one program; dot: geometric mean"
_INK, _GRID, _BETTER, _WORSE = "#222222", "#dddddd", "#1f6fb2", "#c8501e"


def _x(ratio: float) -> str:
    """On a logarithmic scale. Outliers lie on its ends."""
    low, high = _RATIOS[0], _RATIOS[-1]
    share = math.log(min(max(ratio, low), high) / low, high / low)
    return f"{_LEFT + share * _WIDTH:.0f}"


def _text(x: object, y: int, text: str, anchor: str) -> str:
    return (f'<text x="{x}" y="{y}" text-anchor="{anchor}">'
            f"{html.escape(text)}</text>")


def _row(figure: Figure, y: int) -> list[str]:
    shapes = [_text(_LEFT - 12, y + 4, figure.title, "end")]
    for colour, worse in (_BETTER, False), (_WORSE, True):
        ticks = "".join(dict.fromkeys(
            f"M{_x(sample.ratio)} {y - 7}v14" for sample in figure.samples
            if (sample.ratio > 1) == worse))
        shapes.append(f'<path d="{ticks}" stroke="{colour}" opacity=".6"/>')
    mean = figure.geometric_mean
    return [*shapes,
            f'<circle cx="{_x(mean)}" cy="{y}" r="5" stroke="white"/>',
            _text(_LEFT + _WIDTH + 14, y + 4, f"{mean:.2f}", "start")]


def plot(title: str, figures: list[Figure]) -> str:
    width, height = _LEFT + _WIDTH + _RIGHT, _TOP + _ROW * len(figures) + 12
    shapes = [f'<rect width="{width}" height="{height}" fill="white"/>',
              _text(width // 2, 20, title, "middle"),
              _text(_LEFT - 30, _TOP - 12, _LEGEND, "end")]
    for ratio in _RATIOS:
        shapes += [f'<path d="M{_x(ratio)} {_TOP - 6}V{height - 10}" '
                   f'stroke="{_INK if ratio == 1 else _GRID}"/>',
                   _text(_x(ratio), _TOP - 12, f"{ratio:g}", "middle")]
    for index, figure in enumerate(figures):
        shapes += _row(figure, _TOP + _ROW * index + _ROW // 2)
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" '
        f'height="{height}" font-family="sans-serif" font-size="13" '
        f'fill="{_INK}">', *shapes, "</svg>\n"])
