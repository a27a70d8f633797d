import attrs
from turnkit import Game, option


@attrs.frozen
class DotsAndBoxes(Game):
    """Draw lines between dots. Finishing a box scores a point and you go again."""

    rows: int = option(2, min=1, help="Boxes down.")
    cols: int = option(3, min=1, help="Boxes across.")

    def start(self):
        # lines drawn so far, player 1's score, player 2's score, whose turn
        return (frozenset(), 0, 0, 0)

    def turn(self, state):
        return state[3]

    def sides(self, r, c):
        return {("h", r, c), ("h", r + 1, c), ("v", r, c), ("v", r, c + 1)}

    def count_boxes(self, lines):
        count = 0
        for r in range(self.rows):
            for c in range(self.cols):
                if self.sides(r, c) <= lines:
                    count = count + 1
        return count

    def moves(self, state):
        all_lines = []
        for r in range(self.rows + 1):
            for c in range(self.cols):
                all_lines.append(("h", r, c))
        for r in range(self.rows):
            for c in range(self.cols + 1):
                all_lines.append(("v", r, c))
        return [line for line in all_lines if line not in state[0]]

    def apply(self, state, move):
        lines, score1, score2, player = state
        new_lines = set(lines)
        new_lines.add(move)
        gained = self.count_boxes(new_lines) - score1 - score2
        if gained == 0:
            player = (player + 1) % 2
        elif player == 0:
            score1 += gained
        else:
            score2 += gained
        return (frozenset(new_lines), score1, score2, player)

    def outcome(self, state):
        score1 = state[1]
        score2 = state[2]
        if score1 + score2 < self.rows * self.cols:
            return None
        return (score1 - score2, score2 - score1)
