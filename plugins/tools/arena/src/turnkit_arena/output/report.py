"""The results as one HTML page, with nothing to fetch."""

import itertools
import math

import jinja2

from turnkit.drawing import Artist
from turnkit.toolkit import printable
from turnkit_arena.output import tables
from turnkit_arena.output.replays import replays
from turnkit_arena.results import Results, Standing


def page(results: Results, artist: Artist, label: str = "") -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("turnkit_arena.output", "."),
        autoescape=True,
        trim_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )

    def span(s: Standing) -> tuple[float, float, float]:
        if not results.by_payoff:
            return s.low, s.rating, s.high
        if s.payoff_low is None or s.payoff_high is None:
            return s.mean_payoff, s.mean_payoff, s.mean_payoff
        return s.payoff_low, s.mean_payoff, s.payoff_high

    ends = [end for standing in results.standings for end in span(standing)]
    ticks = _ticks(min(ends), max(ends))

    def along(figure: float) -> str:
        return f"{6 + 88 * (figure - ticks[0]) / (ticks[-1] - ticks[0]):.1f}%"

    example = next(iter(results.matches.values()))
    return environment.get_template("report.html").render(
        results=results,
        tables=tables,
        example=example,
        label=label,
        ticks=ticks,
        along=along,
        span=span,
        replays=replays(results, artist),
    )


def _ticks(least: float, most: float) -> list[float]:
    """At most eight round numbers that cover the range."""
    least, most = (least - 1, most + 1) if most - least < 1e-6 else (least, most)
    steps = (size * 10.0**power for power in itertools.count(-7) for size in (1, 2, 5))
    step = next(step for step in steps if (most - least) / step <= 6)
    return [n * step for n in range(math.floor(least / step), math.ceil(most / step) + 1)]
