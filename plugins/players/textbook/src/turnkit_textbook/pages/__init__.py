"""Pages for a lecture, which need no other file and no Graphviz.

`worksheets` makes a tree to fill in, and its key. `alphabeta_steps` and `search_steps` make pages
that step through a search. `figures` draws the trees, and `layout` puts a page together.
"""
