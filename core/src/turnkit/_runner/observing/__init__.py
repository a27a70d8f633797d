"""Finds out what a stored result depends on, by observing what its workers read."""
