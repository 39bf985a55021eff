"""Draws figures as SVG, with no window: on any thread, and on a batch's other machines."""

import html
import io
import math
from base64 import b64encode
from collections.abc import Iterable, Sequence

import numpy as np

from unbraid.data.arrays import Array
from unbraid.data.progress import Job, Progress
from unbraid.views.curves import Curves, Interval
from unbraid.views.figures import Channels, Chart, Drawing, Figure
from unbraid.views.learning import span_of
from unbraid.views.pictures import fine_pictures
from unbraid.views.signals import Signals
from unbraid.views.waveforms import exact_waveforms

_MOST_LANES, _MOST_PICTURES, _MOST_LETTERS, _MOST_DOTS = 16, 12, 20, 32
_COLOURS = (
    "#1668b8",
    "#d1620a",
    "#1f8a5b",
    "#a03fa8",
    "#b8332f",
    "#7a6a10",
    "#0e8f9c",
    "#d4568f",
    "#5b4fd6",
    "#6fa31b",
    "#8a5a3c",
    "#5a6572",
)
_WIDE, _NARROW, _LANE = 896, 432, 52


def drawn(figures: Iterable[Figure]) -> Job[list[Drawing]]:
    drawings = []
    for figure in figures:
        yield Progress("Drawing the report", 0)
        match figure:
            case Chart():
                figure = Drawing(figure.title, _chart(figure), "image/svg+xml")
            case Channels(title, signals):
                draw, most = (
                    (_pictures, _MOST_PICTURES) if signals.mixture.picture_shape else (_lanes, _MOST_LANES)
                )
                image = yield from draw(signals, range(min(signals.count, most)))
                note = f"1 to {most} of {signals.count:,}" * (signals.count > most)
                figure = Drawing(title, image, "image/svg+xml", note, signals)
        drawings.append(figure)
    return drawings


def _chart(chart: Chart) -> bytes:
    curves = Curves(len(ys := chart.ys[: len(_COLOURS)]), log=chart.log)
    curves.extend(chart.x, list(ys))
    across = span_of(curves.x)
    low, high = curves.heights() if chart.log else chart.heights or span_of(curves.ys)
    parts, left, top = [_text(0, 14, chart.title, 'font-weight="bold" fill="#1c232b"', 60)], 0.0, 34
    for name, colour in zip(chart.names, _COLOURS, strict=False):
        if left + (width := 7 * min(len(name), _MOST_LETTERS) + 14) > _NARROW:
            left, top = 0, top + 15
        parts.append(_text(left, top, name, f'fill="{colour}"'))
        left += width
    right, bottom = _NARROW - 26, top + 200
    for tick in _ticks((low, high), 1 if chart.log else 0):
        y = float(_placed(tick, (low, high), (bottom, top + 14)))
        words = f"1e{tick:.0f}" if chart.log else f"{tick:z.6g}"
        parts += [
            f'<path d="M70 {y:.1f}H{right}" stroke="#e4e8ee"/>',
            _text(65, y + 4, words, 'text-anchor="end"'),
        ]
    x, ys = curves.thinned(*across, right - 70)
    is_outside = (ys < low) | (ys > high)
    heights = _placed(np.where(is_outside, np.nan, ys), (low, high), (bottom, top + 14))
    parts += reversed(
        [_line(_placed(x, across, (70, right)), *each) for each in zip(heights, _COLOURS, strict=False)]
    )
    turned = f'text-anchor="middle" transform="translate(10 {top + 107}) rotate(-90)"'
    parts += [
        _text(0, 0, chart.y_label, turned, 30),
        *_axis(across, (70, right), bottom, chart.x_label, least=chart.x.dtype.kind == "i"),
    ]
    return _svg(_NARROW, bottom + 40, parts)


def _lanes(signals: Signals, channels: range) -> Job[bytes]:
    mixture, room, parts = signals.mixture, (140, _WIDE - 30), []
    waves = yield from exact_waveforms(signals, channels, range(mixture.samples), room[1] - room[0])
    x = _placed(waves.positions, (0, mixture.samples), room)
    for lane, values in zip(channels, waves.normalised(signals.least_peak), strict=False):
        middle = (lane + 0.5) * _LANE
        parts += [
            _text(0, middle + 4, signals.names[lane]),
            _line(x, middle - 0.44 * _LANE * values, _COLOURS[0]),
        ]
    first, last = ((signals.start + end) / (mixture.rate or 1) for end in (0, mixture.samples))
    parts += _axis((first, last), room, len(channels) * _LANE, "Time (s)" if mixture.rate else "Sample")
    return _svg(_WIDE, len(channels) * _LANE + 40, parts)


def _pictures(signals: Signals, channels: range) -> Job[bytes]:
    from PIL import Image  # Only reports of pictures wait for it.

    height, width, *_ = signals.mixture.picture_shape or (1, 1)
    across, parts = min(max(len(channels), 2), 4), []
    wide = _WIDE // across
    tall = round(min(wide * height / width, wide)) + 24
    tiles = yield from fine_pictures(signals, channels, range(height), range(width), 2 * wide)
    for place, shades in enumerate(tiles.shades):
        Image.fromarray(shades).save(file := io.BytesIO(), "PNG", compress_level=1)
        x, y = place % across * wide, place // across * tall
        frame = f'x="{x}" y="{y + 20}" width="{wide - 8}" height="{tall - 24}" preserveAspectRatio="xMinYMin"'
        picture = f'<image {frame} href="data:image/png;base64,{b64encode(file.getvalue()).decode()}"/>'
        parts += [_text(x, y + 14, signals.names[place], most=30), picture]
    return _svg(_WIDE, math.ceil(len(channels) / across) * tall, parts)


def _axis(span: Interval, room: Interval, y: float, title: str, least: float = 0) -> list[str]:
    middle = 'text-anchor="middle"'
    ticks = [
        _text(float(_placed(tick, span, room)), y + 16, f"{tick:z,.8g}", middle)
        for tick in _ticks(span, least)
    ]
    line = f'<path d="M{room[0]} {y}H{room[1]}" stroke="#8a94a0"/>'
    return [line, *ticks, _text(sum(room) / 2, y + 33, title, middle, 50)]


def _ticks(span: Interval, least: float = 0) -> Array:
    """Three to six round values."""
    low, high = span
    if not low < high:
        return np.array([low])
    unit = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = max(least, next(unit * each for each in (1, 2, 5, 10, 20) if high - low <= 6 * unit * each))
    return np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step


def _placed(values: Array | float, span: Interval, room: Interval) -> Array:
    shares = (np.asarray(values) - span[0]) / (span[1] - span[0]) if span[0] < span[1] else 0.5 + 0 * values
    return np.asarray(room[0] + shares * (room[1] - room[0]))


def _line(x: Array, y: Array, colour: str) -> str:
    """It lifts over gaps. Where the points are few, each gets a dot."""
    known = np.isfinite(y)
    starts = (known & ~np.append(False, known[:-1]))[known]
    points = [f"{x:.1f} {y:.1f}" for x, y in zip(x[known].tolist(), y[known].tolist(), strict=True)]
    path = "".join(
        f"M{point}h0" if start else f"L{point}" for point, start in zip(points, starts, strict=True)
    )
    dots = "".join(f"M{point}h0" for point in points if len(x) <= _MOST_DOTS)
    pen = f'fill="none" stroke="{colour}" stroke-linecap="round" stroke-linejoin="round"'
    return f'<g {pen}><path d="{path}"/><path d="{dots}" stroke-width="6"/></g>'


def _text(x: float, y: float, words: str, style: str = "", most: int = _MOST_LETTERS) -> str:
    words = "".join(filter(str.isprintable, words if len(words) <= most else f"{words[: most - 1]}…"))
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{html.escape(words)}</text>'


def _svg(width: int, height: int, parts: Sequence[str]) -> bytes:
    size = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    look = 'font-family="system-ui, sans-serif" font-size="12" fill="#5a6572" style="background: #fff"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} {look}>{"".join(parts)}</svg>'.encode()
