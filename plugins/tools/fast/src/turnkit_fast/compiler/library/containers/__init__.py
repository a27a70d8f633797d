"""Dicts, sets, counters and deques, written in the Python that the compiler takes."""
