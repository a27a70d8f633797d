"""The results as one HTML page, with no script and nothing to fetch."""

import math

import jinja2

from turnkit_arena.results import Results


def page(results: Results) -> str:
    loader = jinja2.PackageLoader("turnkit_arena", ".")
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    least = min(standing.low for standing in results.standings)
    most = max(standing.high for standing in results.standings)
    step = next(
        size for size in (10, 20, 50, 100, 200, 500, 1000, 5000) if (most - least) / size <= 7
    )
    ticks = range(math.floor(least / step) * step, math.ceil(most / step) * step + 1, step)

    def along(rating: float) -> str:
        return f"{4 + 92 * (rating - ticks[0]) / (ticks[-1] - ticks[0]):.1f}%"

    example = next(iter(results.matches.values()))
    return environment.get_template("report.html").render(
        results=results, points=results.points(), example=example, ticks=ticks, along=along
    )
