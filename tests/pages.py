"""The documentation's pages, and the examples on them."""

import re

from support import ROOT

PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if ".pytest_cache" not in path.parts
}
"""Each page's text, by its path in the repository."""


def blocks(page, language):
    """The contents of a page's fenced code blocks in this language."""
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.M | re.S)
