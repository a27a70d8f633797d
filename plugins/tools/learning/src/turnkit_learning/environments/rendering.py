"""Shows a position in the ways that PettingZoo and Gymnasium call *render modes*."""

import io
import re
from typing import Any

import numpy as np
import resvg_py
from numpy.typing import NDArray
from PIL import Image, ImageOps

from turnkit import AnyGame, Plugins, TurnkitError
from turnkit.drawing import Artist

MODES = ["ansi", "rgb_array"]
FRAMES_A_SECOND = 2
SIDE = 512
"""A picture is a square of so many pixels each way, as all frames of a video have one size."""
_FONTS = {
    "sans-serif": "Arial, DejaVu Sans, Liberation Sans, Noto Sans",
    "monospace": "Courier New, DejaVu Sans Mono, Liberation Mono, Noto Sans Mono",
}
"""Unlike a browser, resvg draws no text unless it is given the name of an installed font."""


class Renderer:
    def __init__(self, game: AnyGame, mode: str | None, plugins: Plugins) -> None:
        if mode is not None and mode not in MODES:
            raise TurnkitError(
                f"There is no render_mode {mode!r}. Choose 'ansi' for text, or 'rgb_array' for a "
                "picture."
            )
        self._game, self._mode, self._plugins = game, mode, plugins
        self._artist = Artist(game, plugins)

    def render(self, state: Any) -> str | NDArray[np.uint8] | None:
        """Return the position as text or as pixels. A hidden game is shown from every seat."""
        if self._mode is None:
            self._plugins.warn("To render, give the environment a render_mode, such as 'ansi'.")
            return None
        if self._mode == "ansi":
            return self._game.render(state)
        svg = self._artist.position(state).svg
        svg = svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
        for family, fonts in _FONTS.items():
            svg = re.sub(f'font-family="[^"]*{family}"', f'font-family="{fonts}"', svg)
        png = resvg_py.svg_to_bytes(svg_string=svg, width=SIDE, background="white")
        image = Image.open(io.BytesIO(bytes(png))).convert("RGB")
        return np.array(ImageOps.pad(image, (SIDE, SIDE), color="white"))
