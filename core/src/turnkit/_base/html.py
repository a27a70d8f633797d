"""Writes HTML in which users' text stays text."""

import itertools
from collections.abc import Iterable, Sequence

from turnkit._base.text import printable

MAX_ROWS = 200


def escaped(text: object) -> str:
    """Return any value as text that a browser shows as it is. None gives no text."""
    import html  # Few runs need it.

    return html.escape(printable("" if text is None else str(text)))


def html_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return the HTML for a sentence and a table of the first 200 rows, for a `_repr_html_`."""
    shown = list(itertools.islice(rows, MAX_ROWS + 1))  # One more tells whether any are left out.
    if len(shown) > MAX_ROWS:
        shown[-1] = ["..."]
    paragraph = f"<p>{escaped(caption)}</p>"
    if not shown:
        return paragraph
    head = _row("th", header)
    body = "".join(_row("td", row) for row in shown)
    return f"{paragraph}<table><thead>{head}</thead><tbody>{body}</tbody></table>"


def _row(tag: str, cells: Sequence[object]) -> str:
    """Return the HTML for one row of a table, with each cell in the element `tag`."""
    return "<tr>" + "".join(f"<{tag}>{escaped(cell)}</{tag}>" for cell in cells) + "</tr>"
