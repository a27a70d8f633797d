"""The exact search algorithms, one to a file. They know a game only by its rules.

For puzzles:
    breadth_first       breadth-first search, and bidirectional search
    astar               A*, and uniform-cost search
    idastar             iterative-deepening A*
    hasty               depth-first and greedy search, which take the first solution

For games in which there is no chance and no position repeats:
    alphabeta           alpha-beta with a null window and a transposition table

For all other games:
    graph               finds the strongly connected components, and solves each one by:
    nodes               one step of minimax or expectimax, if the component has no cycle
    retrograde          retrograde analysis, if it has cycles but no chance
    iteration           value iteration or policy iteration, if it has both

None of them recurses, because a game may be a million plies deep.
"""
