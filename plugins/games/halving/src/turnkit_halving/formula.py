"""Who wins the halving game, and how fast, without searching it.

1 loses, since both moves leave 0. Every larger odd number wins: from 2k+1, halve if k loses; if k
wins, subtract, because from 2k both moves then lead to winners (k, and the odd 2k-1). So an even
number above 2 wins exactly when its half loses, and each factor of two flips the result.
"""

from turnkit import Answer


def wins(number: int) -> bool:
    """Does the player who faces this number win?"""
    if number == 0:
        return True
    twos = (number & -number).bit_length() - 1
    odd_part_wins = number >> twos > 1
    return odd_part_wins == (twos % 2 == 0)


def sensible_moves(number: int) -> dict[str, int]:
    """A winner's winning moves, or all of a loser's, each with the number that it leaves."""
    moves = {"/": number // 2, "-": number - 1}
    return {move: left for move, left in moves.items() if not (wins(number) and wins(left))}


def answer(number: int) -> Answer:
    # Sensible play soon halves, so it can reach only a few numbers of each size.
    reachable, todo = {0}, [number]
    while todo:
        if (current := todo.pop()) not in reachable:
            reachable.add(current)
            todo += sensible_moves(current).values()
    answers = {0: Answer(1.0, plies=0)}
    for current in sorted(reachable)[1:]:
        lengths = {move: answers[left].plies or 0 for move, left in sensible_moves(current).items()}
        move = (min if wins(current) else max)(lengths, key=lengths.__getitem__)
        answers[current] = Answer(1.0 if wins(current) else -1.0, lengths[move] + 1, move)
    return answers[number]
