"""Fills a column of the gradebook that Canvas, Moodle or a teacher keeps, in a copy of it."""
