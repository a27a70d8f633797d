"""Matches: the controller that plays one, and the records that it leaves."""
