"""What each move is worth: in one position (analysts.py), and all through a match (reviews.py).

A move's `Valuation` (valuations.py) is exact where the solver reaches, and else an estimate that
says so. All budgets count positions, and never seconds. So a busy computer gives the same answers.
"""
