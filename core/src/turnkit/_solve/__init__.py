"""Exact answers: the value of a game, and the shortest solution of a puzzle."""
