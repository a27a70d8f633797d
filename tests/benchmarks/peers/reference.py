"""Fixed plain-Python scripts with the algorithms that the compiled solver uses. No Turnkit here.

    python reference.py pig GOAL       value iteration, one group at a time
    python reference.py hanoi DISCS    breadth-first search from both ends, four pegs

Prints the answer and the seconds spent searching.
"""

import sys
import time


def pig(goal):
    """The first player's expected payoff. Scores never fall, so a group is a pair of scores."""
    opening = {}
    for total in range(2 * goal - 2, -1, -1):
        for low in range(max(0, total - goal + 1), total // 2 + 1):
            pairs = {(low, total - low), (total - low, low)}
            values = {pair: [0.0] * (goal - pair[0]) + [1.0] * 6 for pair in pairs}
            opening.update(dict.fromkeys(pairs, 0.0))
            change = 1.0
            while change > 1e-12:
                change = 0.0
                for (mine, theirs), row in values.items():
                    for turn in range(goal - mine - 1, -1, -1):
                        roll = (sum(row[turn + 2 : turn + 7]) - opening[theirs, mine]) / 6
                        value = max(roll, -opening[theirs, mine + turn])
                        change = max(change, abs(value - row[turn]))
                        row[turn] = value
                    opening[mine, theirs] = row[0]
    return round(opening[0, 0], 6)


def hanoi(discs, pegs=4):
    tower = (1 << discs) - 1

    def neighbours(state):
        piles = [state >> peg * discs & tower for peg in range(pegs)]
        for source, pile in enumerate(piles):
            disc = pile & -pile
            for target, other in enumerate(piles):
                if disc and not other & (2 * disc - 1):
                    yield state ^ disc << source * discs ^ disc << target * discs

    sides = [({end: None}, [end]) for end in (tower, tower << (pegs - 1) * discs)]
    length = 0
    while True:
        sides.sort(key=lambda side: len(side[1]))
        (seen, layer), (others, _) = sides
        length += 1
        found = []
        for state in layer:
            for near in neighbours(state):
                if near not in seen:
                    if near in others:
                        return length
                    seen[near] = state
                    found.append(near)
        sides[0] = (seen, found)


if __name__ == "__main__":
    began = time.perf_counter()
    answer = {"pig": pig, "hanoi": hanoi}[sys.argv[1]](int(sys.argv[2]))
    print(answer, time.perf_counter() - began)
