"""Sends the marks out: to the terminal, a CSV file, JSON, feedback pages and Gradescope.

The columns of the marks are defined in `columns.py`.
"""
