"""Matches: the controller, and the records that it leaves."""
