"""Puts a page together. Each part of it says at which steps it shows, and one script does the rest.

Text goes in through `tag`, which escapes it unless it is `Markup`.
"""

import base64
import hashlib
import html
from pathlib import Path
from string import Template

from turnkit.toolkit import printable

FOREVER = 1_000_000
"""A step that no page reaches."""


class Markup(str):
    """HTML or SVG in which all text is escaped already."""


def tag(name: str, *content: str, **attributes: object) -> Markup:
    """Return an element. An attribute such as `class_` or `data_since` is `class`, `data-since`."""
    opening = name
    for key, value in attributes.items():
        opening += f' {key.rstrip("_").replace("_", "-")}="{html.escape(printable(str(value)))}"'
    return Markup(f"<{opening}>{joined(*content)}</{name}>")


def joined(*parts: str) -> Markup:
    """Return the parts one after another, with plain text escaped."""
    return Markup(
        "".join(part if type(part) is Markup else html.escape(printable(part)) for part in parts)
    )


def during(since: int, until: int, name: str, *content: str, **attributes: object) -> Markup:
    """Return an element that shows from the step `since` on, and no longer at the step `until`."""
    return tag(name, *content, data_since=since, data_until=until, **attributes)


def still_page(title: str, *body: str) -> str:
    """Return a page without steps."""
    return _page(title, joined(tag("h1", title), *body), script="")


def stepping_page(title: str, captions: list[str], *body: str) -> str:
    """Return a page with buttons, and one step for each caption."""
    controls = tag(
        "nav",
        tag("button", "Back", id="back"),
        tag("button", "Next", id="next"),
        tag("input", type="range", max=len(captions) - 1, value=0, aria_label="Step"),
        tag("output"),
    )
    told = [during(step, step + 1, "span", caption) for step, caption in enumerate(captions)]
    caption = tag("p", *told, class_="caption", aria_live="polite")
    content = joined(tag("h1", title), tag("header", controls, caption), *body)
    return _page(title, content, _file("steps.js"))


def _page(title: str, body: Markup, script: str) -> str:
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return Template(_file("page.html")).substitute(
        title=joined(title),
        style=_file("page.css"),
        body=body,
        script=script,
        script_hash=script_hash,
    )


def _file(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
