"""The front end: reads the author's source code, classes and constants.

Begin with `source`, which gives a function's `Code`. It uses `syntax_trees` to find the function in
its file, `scopes` to see which names it binds, `desugaring` to turn comprehensions into loops, and
`bytecode` for what only CPython's own compiler knows. `record_classes` looks into classes, and
`set_slots` into sets.
"""
