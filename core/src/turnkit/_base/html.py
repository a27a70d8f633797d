"""HTML in which users' text stays text."""

import itertools
from collections.abc import Iterable, Sequence

from turnkit._base.text import printable

MAX_ROWS = 200


def escaped(text: object) -> str:
    import html  # Few runs need it.

    return html.escape(printable("" if text is None else str(text)))


def html_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """For a `_repr_html_`: a sentence, and the first 200 rows."""
    shown = list(itertools.islice(rows, MAX_ROWS + 1))
    if len(shown) > MAX_ROWS:
        shown[-1] = ["..."]
    head = "".join(f"<th>{escaped(title)}</th>" for title in header)
    body = "".join(f"<tr>{''.join(f'<td>{escaped(c)}</td>' for c in row)}</tr>" for row in shown)
    table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
    return f"<p>{escaped(caption)}</p>" + (table if shown else "")
