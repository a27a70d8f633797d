"""Marks a search by its answers and by its method, for `engine grade --algorithm`.

The student's function gets a game that records its calls (`recording`). It is asked on the
teacher's game, and on small random trees or graphs, which no table can anticipate.

- `game_searches` marks minimax and its kin. It asks the `cases`, among them `random_trees`, through
  `game_calls`. `readings` compares the answers with the `reference` searches. `game_bugs` names
  what is wrong: `cutoffs` sees whether alpha-beta prunes enough, and `evidence` whether it prunes
  too much. The trees in `transpositions` try its table.
- `path_searches` marks breadth-first search and its kin, also on `random_graphs`. `expansions` sees
  in which order the positions were expanded.
- `verdicts` makes one mark of the answers and the method.
"""
