"""Checks that leaving out a `functools.cache` can't change what the rules return."""
