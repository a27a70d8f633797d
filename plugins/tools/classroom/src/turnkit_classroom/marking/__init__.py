"""Asks a hand-in its questions, and marks the answers.

Start at `tasks`, which decides what the hand-in is to be marked as. Each task has a module with a
function `mark(run)`: `moves`, `exercises`, `searches`, `heuristics`, `hidden`, one in
`evaluations`, and two in `algorithms`. A whole class shares one `QuestionSet`, and each hand-in has
a `GradingRun`, which counts its answers. `watching` then sees whether the hand-in took help.
"""
