"""Draws the learning curve as an SVG picture."""

import html
import math

from turnkit_learning.model import Point

WIDTH, HEIGHT = 640, 400
LEFT, RIGHT, TOP, BOTTOM = 70, 610, 50, 340


def _ticks(low: float, high: float) -> list[int]:
    """Return a few round numbers, from at most `low` to at least `high`."""
    rough = max(high - low, 5) / 5
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(low / step)
    return [step * index for index in range(first, max(first + 1, math.ceil(high / step)) + 1)]


def _text(x: float, y: float, words: str, more: str = 'text-anchor="middle"') -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {more}>{html.escape(words)}</text>'


def description(model_file: str) -> str:
    """Return the part of a picture that says whose curve it is."""
    return f"<desc>The learning curve of {html.escape(model_file)}</desc>"


def svg(curve: list[Point], title: str, model_file: str) -> str:
    """Return the picture's text."""
    games = _ticks(0, curve[-1].games)
    elos = _ticks(min(point.elo for point in curve), max(point.elo for point in curve))

    def x(count: float) -> float:
        return LEFT + (RIGHT - LEFT) * count / games[-1]

    def y(elo: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * (elo - elos[0]) / (elos[-1] - elos[0])

    places = [(round(x(point.games)), round(y(point.elo))) for point in curve]
    corners = " ".join(f"{across},{down}" for across, down in places)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
        f'width="{WIDTH}" height="{HEIGHT}" font-family="sans-serif" font-size="13">',
        description(model_file),
        f'<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>',
        _text(WIDTH / 2, 28, title, 'text-anchor="middle" font-size="16"'),
        *(f'<path d="M{LEFT} {y(elo):.0f}H{RIGHT}" stroke="#ddd"/>' for elo in elos),
        *(_text(LEFT - 8, y(elo) + 4, f"{elo:,}", 'text-anchor="end"') for elo in elos),
        *(_text(x(count), BOTTOM + 20, f"{count:,}") for count in games),
        _text((LEFT + RIGHT) / 2, BOTTOM + 44, "Games played against itself"),
        _text(
            -(TOP + BOTTOM) / 2,
            18,
            "Elo above the untrained network",
            'text-anchor="middle" transform="rotate(-90)"',
        ),
        f'<polyline points="{corners}" fill="none" stroke="#1f6fb2" stroke-width="2"/>',
        *(f'<circle cx="{across}" cy="{down}" r="3.5" fill="#1f6fb2"/>' for across, down in places),
        "</svg>",
    ]
    return "\n".join(parts) + "\n"
