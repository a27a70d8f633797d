"""Finds plugins, calls their hooks, and keeps the names that they register."""
