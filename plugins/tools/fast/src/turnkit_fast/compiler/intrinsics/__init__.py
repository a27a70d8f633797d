"""Intrinsics: the functions that the compiler implements itself, rather than in Python."""
