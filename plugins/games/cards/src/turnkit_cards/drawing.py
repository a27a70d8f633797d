"""How the five games look in a browser. Each drawing has only one seat's view."""

import functools
from collections.abc import Callable
from typing import Any

from turnkit.drawing import Cards, Column, Dice, Part, Row, Text
from turnkit_cards import Goofspiel, Kuhn, Leduc, LiarsDice, RockPaperScissors
from turnkit_cards.text import by_turns


def of(game: Any) -> Callable[[Any, int], Part]:
    draw = next(draw for cls, draw in _DRAWINGS.items() if isinstance(game, cls))
    return functools.partial(draw, game)


def _card(name: str, label: str) -> Cards:
    return Cards([name.replace("s", "♠").replace("h", "♥") or None], label)


def _kuhn(game: Kuhn, view: Any, seat: int) -> Part:
    pot = 2 + view.bets.count("bet") + view.bets.count("call")
    hands = Row(_card(view.card, "You"), _card(view.shown, f"p{2 - seat}"))
    return Column(hands, f"Pot: {pot}", _line(by_turns(view.bets), 26))


def _leduc(game: Leduc, view: Any, seat: int) -> Part:
    cards = _card(view.card, "You"), _card(view.board, "Shared"), _card(view.shown, f"p{2 - seat}")
    rounds = [_line(by_turns(bets), 36) for bets in (*view.rounds, ())[:2]]
    return Column(Row(*cards), f"Pot: {sum(view.chips)}, {view.chips[seat]} of it yours", *rounds)


def _line(text: str, room: int) -> Text:
    """Of a steady width, so that the cards keep their size."""
    return Text(text.center(room), 13)


def _liars_dice(game: LiarsDice, view: Any, seat: int) -> Part:
    dice = Row(Dice([view.die], "You"), Dice([view.shown], f"p{2 - seat}"))
    bid = f"Bid: {view.bid.replace('x', ' of face ')}" if view.bid else "No bid yet"
    return Column(dice, bid + ". Liar!" * bool(view.shown), _line(f"{game.sides} is wild", 34))


def _goofspiel(game: Goofspiel, view: Any, seat: int) -> Part:
    prizes = range(game.cards, 0, -1)
    past = list(zip(prizes, view.results, strict=False))
    mine, theirs = (sum(p for p, r in past if r == result) for result in ("won", "lost"))
    hand = [card for card in prizes[::-1] if card not in view.bids] * (len(past) < game.cards)
    return Column(
        Cards(prizes[len(past) :][:1], "Prize" * bool(hand)),
        f"You {mine}, p{2 - seat} {theirs}",
        _line(", ".join(f"{result} {prize}" for prize, result in past[-5:]), 44),
        Cards(hand, "Your cards" * bool(hand), lambda card: card),
    )


def _rps(game: RockPaperScissors, view: Any, seat: int) -> Part:
    if not view:
        return Cards(game.moves(()), "Choose one", lambda move: move)
    return Row(Cards([view[seat]], "You"), Text("v"), Cards([view[1 - seat]], f"p{2 - seat}"))


_DRAWINGS: dict[type, Callable[[Any, Any, int], Part]] = {
    Goofspiel: _goofspiel,
    Kuhn: _kuhn,
    Leduc: _leduc,
    LiarsDice: _liars_dice,
    RockPaperScissors: _rps,
}
