"""A tournament's results as one HTML page, which needs no other file."""

import base64
import hashlib
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import attrs
import jinja2

from turnkit.drawing import Artist
from turnkit.toolkit import printable
from turnkit_arena.output.cross_table import cross_table
from turnkit_arena.output.replays import film_matches
from turnkit_arena.results import Results, figure_and_interval, ranking_note
from turnkit_arena.standings import Standing

MAX_AXIS_STEPS = 6
AXIS_MARGIN_PERCENT = 6
"""The room at each end of the axis, for the labels of the outer ticks."""
NO_SPREAD = 1e-6
"""Figures that differ by less than this are drawn as equal."""


class Bar(NamedTuple):
    """What the chart draws for one player: a dot at `middle`, on a bar from `low` to `high`."""

    low: float
    middle: float
    high: float


class Row(NamedTuple):
    """One row of the standings on the page."""

    standing: Standing
    figure: str
    interval: str
    bar: Bar


@attrs.frozen
class Axis:
    """The chart's horizontal axis."""

    ticks: list[float]

    @classmethod
    def covering(cls, least: float, most: float) -> "Axis":
        """Return an axis over that range, whose ticks are at most eight round numbers."""
        if most - least < NO_SPREAD:
            least, most = least - 1, most + 1
        step = next(step for step in _round_steps() if (most - least) / step <= MAX_AXIS_STEPS)
        first, last = math.floor(least / step), math.ceil(most / step)
        return cls([number * step for number in range(first, last + 1)])

    def place(self, figure: float) -> str:
        """Return where a figure is drawn, as a percentage of the chart's width."""
        length = 100 - 2 * AXIS_MARGIN_PERCENT
        along = length * (figure - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return f"{AXIS_MARGIN_PERCENT + along:.1f}%"


def _round_steps() -> Iterator[float]:
    """Yield 1, 2 and 5 times each power of ten, from very small ones up."""
    for power in itertools.count(-7):
        for digit in (1, 2, 5):
            yield digit * 10.0**power


def page(
    results: Results, artist: Artist, label: str = "", title: str = "", *, is_public: bool = False
) -> str:
    """Return the report's HTML. `label` says which tournament it is of.

    A page that `is_public` has neither the seed nor the lists of forfeits and of broken players.
    """
    rows = [_row(standing, results) for standing in results.standings]
    figures = [figure for row in rows for figure in row.bar]
    reel, replays = film_matches(results, artist)

    # A script isn't HTML, so it is not escaped. Both `tojson` and `reel.data` are safe in it.
    scripts = jinja2.Environment(loader=_template_loader(), autoescape=False)
    script = scripts.get_template("replays.js").render(
        reel=reel, replays=[attrs.asdict(replay) for replay in replays]
    )
    pages = jinja2.Environment(
        loader=_template_loader(),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_without_control_characters,
    )
    any_record = next(iter(results.matches.values()))
    return pages.get_template("report.html").render(
        results=results,
        label=label,
        title=title or f"Tournament: {any_record.game}",
        is_public=is_public,
        game=any_record.game,
        options=any_record.options,
        ranking_note=ranking_note(results),
        rows=rows,
        ranks=results.ranks(),
        axis=Axis.covering(min(figures), max(figures)),
        cells=cross_table(results),
        replay_count=len(replays),
        places_with_replays={replay.places for replay in replays},
        script=script,
        script_hash=_hash_for_policy(script),
    )


def _template_loader() -> jinja2.BaseLoader:
    return jinja2.PackageLoader("turnkit_arena.output", ".")


def _row(standing: Standing, results: Results) -> Row:
    if not results.by_payoff:
        bar = Bar(standing.low, standing.rating, standing.high)
    elif standing.payoff_low is None or standing.payoff_high is None:
        bar = Bar(standing.mean_payoff, standing.mean_payoff, standing.mean_payoff)
    else:
        bar = Bar(standing.payoff_low, standing.mean_payoff, standing.payoff_high)
    figure, interval = figure_and_interval(standing, results)
    return Row(standing, figure, interval, bar)


def _without_control_characters(value: object) -> object:
    """Make plain text printable. Markup, which is a subclass of `str`, stays as it is."""
    return printable(value) if type(value) is str else value


def _hash_for_policy(script: str) -> str:
    """Return the hash by which the page's Content-Security-Policy allows this script alone."""
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
