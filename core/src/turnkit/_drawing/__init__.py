"""Drawings of games, and the SVG that is made from them.

A game returns a `Part` (part.py), such as a `Grid` or some `Cards`. The `Artist` (artist.py) has
that part paint itself on a `Canvas` (canvas.py), and makes a `Picture` of the result. A `Reel`
(reels.py) packs the pictures of whole matches.
"""
