"""Who wins the halving game, and how fast, without searching it.

1 loses, since both moves leave 0. Every larger odd number wins: from 2k+1, halve if k loses; if k
wins, subtract, because from 2k both moves then lead to winners (k, and the odd 2k-1). So an even
number above 2 wins exactly when its half loses, and each factor of two flips the result.
"""

from turnkit import Answer


def wins(number: int) -> bool:
    """Return whether the player who faces this number wins."""
    if number == 0:
        return True
    # In binary, each factor of two is a trailing zero: 40 is 101000, which is 5 * 2 * 2 * 2.
    # `number & -number` keeps only the lowest 1 bit, here 1000, however long the number is.
    factors_of_two = (number & -number).bit_length() - 1
    odd_part = number >> factors_of_two
    odd_part_wins = odd_part > 1
    if factors_of_two % 2 == 0:
        return odd_part_wins
    return not odd_part_wins


def sensible_moves(number: int) -> dict[str, int]:
    """Return a winner's winning moves, or all of a loser's, each with the number that it leaves."""
    moves = {"/": number // 2, "-": number - 1}
    if not wins(number):
        return moves
    return {move: left for move, left in moves.items() if not wins(left)}


def answer(number: int) -> Answer:
    """Return the value of a number, the length of best play from it, and a best move.

    The length comes from dynamic programming: smaller numbers are worked out first.
    """
    plies = {0: 0}
    best_move = None
    for current in sorted(_reachable_from(number) - {0}):
        lengths = {move: 1 + plies[left] for move, left in sensible_moves(current).items()}
        if wins(current):
            best_move = min(lengths, key=lambda move: lengths[move])  # The winner hurries.
        else:
            best_move = max(lengths, key=lambda move: lengths[move])  # The loser delays.
        plies[current] = lengths[best_move]
    # `number` is the largest, so it came last, and `best_move` is its move.
    return Answer(1.0 if wins(number) else -1.0, plies=plies[number], move=best_move)


def _reachable_from(number: int) -> set[int]:
    """Return the numbers that sensible play can reach.

    Sensible play soon halves, so there are only a few numbers of each size.
    """
    reached = {0}
    frontier = [number]
    while frontier:
        current = frontier.pop()
        if current not in reached:
            reached.add(current)
            frontier.extend(sensible_moves(current).values())
    return reached
