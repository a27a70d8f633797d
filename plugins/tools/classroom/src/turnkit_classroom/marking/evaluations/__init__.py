"""Marks an evaluation function `f(game, state, seat)` by the matches that a fixed search wins.

`search` has that search and the opponents' own. `matches` says which matches are played, and plays
them. `marks` turns their scores into a mark. No clock takes part, so a mark repeats exactly.
"""
