"""The base classes of games that tell their own story: their sides, moves, results and rules.

The methods return ordinary text, with two kinds of marks in square brackets. They let one sentence
serve every reader:

    [p1] take[s] 2            You take 2               mcts takes 2
    [p2] [has|have] a pair    You have a pair          mcts has a pair
    [p1's] king wins          Your king wins           mcts's king wins

`[p1]` is whoever sits in the first seat. A verb follows the player who was named last. Every method
is optional, and one that returns an empty text gets Turnkit's own words.
"""

from typing import Any


class Described:
    """What `Narrated` and `NarratedViews` have in common. Inherit one of those."""

    __slots__ = ()

    def side_name(self, seat: int) -> str:
        """Return what a seat's side is called, such as "black"."""
        return ""

    def describe_rules(self) -> str:
        """Return the rules as they are with this game's options, in place of the docstring."""
        return ""

    def describe_chance(self, state: Any, move: Any) -> str:
        """Return a whole sentence for a move of chance, such as "[p1] roll[s] a 4".

        In a hidden game, only those who may see everything are told this sentence.
        """
        return ""


class Narrated(Described):
    """A base for a `Game` or a `Puzzle` that describes its moves and its results in words."""

    __slots__ = ()

    def describe_move(self, state: Any, move: Any) -> str:
        """Return the words that follow the mover's name, such as "take[s] 2"."""
        return ""

    def describe_outcome(self, state: Any) -> str:
        """Return a sentence that says why a finished game has its result."""
        return ""


class NarratedViews(Described):
    """A base for a `HiddenGame` that describes its play in words.

    These methods get a seat's views and never the state, so they can't give a secret away.
    """

    __slots__ = ()

    def describe_move(self, view: Any, move: Any) -> str:
        """Return the words that follow the mover's name. `view` is the mover's, before the move."""
        return ""

    def describe_news(self, before: Any, after: Any, seat: int, own_move: Any) -> str | None:
        """Return what a seat learns when its view changes, such as "[p2] raise[s]".

        `own_move` is the move that the seat has made since it saw `before`, or None. That move is
        told already, so return an empty text if the change shows nothing more.
        """
        return None

    def describe_outcome(self, view: Any, seat: int) -> str:
        """Return a sentence that says why the game has its result, from a seat's last view."""
        return ""
