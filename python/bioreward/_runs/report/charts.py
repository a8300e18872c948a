"""The geometry of the charts, in per cent of their boxes.

The page draws them in HTML and SVG, so their text keeps its size on a phone and follows the colour
scheme. A plotting library would give a picture that does neither, or need a script.
"""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from bioreward._task.figures import Array

_BINS = 20


class Axis(NamedTuple):
    low: float
    high: float
    ticks: list[tuple[float, str]]

    @classmethod
    def around(cls, values: Sequence[float], style: str = ",g", least_gap: float = 0) -> "Axis":
        """From one round number to another, in at most five gaps."""
        low, high = min(values), max(values)
        span = high - low if high - low > 1e-9 else 1
        power = 10 ** math.floor(math.log10(span / 5))
        gap = max(least_gap, next(f * power for f in (1, 2, 5, 10) if span / (f * power) < 5.001))
        first = math.floor(low / gap + 1e-9)
        last = max(math.ceil(high / gap - 1e-9), first + 1)
        ticks = [
            (100 * (index - first) / (last - first), format(round(index * gap, 10), style))
            for index in range(first, last + 1)
        ]
        return cls(first * gap, last * gap, ticks)

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)


class Line(NamedTuple):
    name: str
    points: Sequence[tuple[float, float | None]]
    style: str = ""
    """A class of the style sheet, in place of the next colour."""


def curves(title: str, lines: Sequence[Line], *, as_shares: bool = False) -> dict[str, Any]:
    known = [[(x, y) for x, y in line.points if y is not None] for line in lines]
    xs, ys = zip(*(point for points in known for point in points), strict=True)
    x = Axis.around(xs, ",.0f", least_gap=1)
    y = Axis.around([0, 1], ".0%") if as_shares else Axis.around([0, *ys])
    drawn = [
        {
            "name": line.name,
            "style": line.style or f"colour-{index % 4}",
            # A line of one point is drawn as a dot.
            "points": " ".join(
                f"{x.at(a):g},{100 - y.at(b):.2f}" for a, b in points * (1 + (len(points) == 1))
            ),
        }
        for index, (line, points) in enumerate(zip(lines, known, strict=True))
    ]
    return {"kind": "curves", "title": title, "x": x, "y": y, "lines": drawn}


def bars(title: str, values: Mapping[str, float], styles: Mapping[str, str]) -> dict[str, Any]:
    axis = Axis.around([0, *values.values()])
    rows = [
        {"name": name, "value": value, "style": styles.get(name, "plain"), **_span(axis, 0, value)}
        for name, value in values.items()
    ]
    return {"kind": "bars", "title": title, "rows": rows}


def histogram(
    title: str, values: Array, span: tuple[float, float], *, is_signed: bool = False
) -> dict[str, Any]:
    """Each bar is centred on a round number, since rewards gather at them."""
    axis = Axis.around([*span, float(values.min()), float(values.max())])
    gaps = len(axis.ticks) - 1
    count = gaps * round(_BINS / gaps)
    width = (axis.high - axis.low) / count
    counts = np.bincount(np.rint((values - axis.low) / width).astype(int), minlength=count + 1)
    bins = [
        {
            "centre": (centre := round(axis.low + index * width, 10)),
            "count": number,
            "height": round(100 * number / counts.max(), 1),
            "style": ("plain", "up", "down")[int(np.sign(centre))] if is_signed else "colour-0",
        }
        for index, number in enumerate(counts.tolist())
    ]
    return {"kind": "histogram", "title": title, "x": axis, "bins": bins}


def intervals(title: str, rows: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
    ends = {n: row["difference_interval"] or [row["difference"]] * 2 for n, row in rows.items()}
    axis = Axis.around([0, *(end for pair in ends.values() for end in pair)])
    drawn = [
        {
            "name": name,
            "value": rows[name]["difference"],
            "at": axis.at(rows[name]["difference"]),
            "style": "up" if low > 1e-9 else "down" if high < -1e-9 else "plain",
            **_span(axis, low, high),
        }
        for name, (low, high) in ends.items()
    ]
    return {"kind": "intervals", "title": title, "zero": axis.at(0), "rows": drawn}


def _span(axis: Axis, a: float, b: float) -> dict[str, float]:
    return {"left": axis.at(min(a, b)), "width": round(abs(axis.at(b) - axis.at(a)), 2)}
