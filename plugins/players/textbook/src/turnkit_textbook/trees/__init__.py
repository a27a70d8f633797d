"""`engine tree`: the top of a game tree, as a textbook draws it.

`building` makes the tree. `values`, `costs` and `pruning` put numbers on it. `text`, `dot` and
`svg` show it in a terminal, through Graphviz and in a notebook. `files` writes it out.
"""
