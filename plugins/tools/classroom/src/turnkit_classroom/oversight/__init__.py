"""Keeps the teacher in charge, once the marking is done. Start at `overseeing`.

`scripts` reads the students' code. `suspicions` and `copies` flag what they find there, and never
change a mark. Only the teacher's own rules do: the policy in `lateness`, and the `overrides`.
"""
