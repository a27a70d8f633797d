"""Ghost, the spelling game for long car journeys."""

import string

import attrs
from turnkit import Game, option

WORDS = """
    apple apply apron april bake banana band bandit barn basket cabin cable camel camera
    candle candy cat catch dog dollar dolphin donkey dragon drain dream ghost giant ginger
    glass globe glove planet plank plant plate plum stable stamp stone storm story zebra
""".split()


@attrs.frozen
class Ghost(Game):
    """Take turns adding a letter on the way to a word. Whoever completes one loses."""

    seats: int = option(2, min=2, max=4, help="Number of players.")
    shortest: int = option(4, min=1, max=5, help="Shorter words than this do not count.")

    def dictionary(self):
        return [word for word in WORDS if len(word) >= self.shortest]

    def start(self):
        return ""

    def turn(self, fragment):
        return len(fragment) % self.seats

    def moves(self, fragment):
        words = self.dictionary()
        return [
            letter
            for letter in string.ascii_lowercase
            if any(word.startswith(fragment + letter) for word in words)
        ]

    def apply(self, fragment, letter):
        return fragment + letter

    def outcome(self, fragment):
        if fragment not in self.dictionary():
            return None
        payoffs = [1] * self.seats
        payoffs[(len(fragment) - 1) % self.seats] = -1
        return tuple(payoffs)

    def render(self, fragment):
        return f"So far: {fragment.upper()}_"
