"""Every bundled game tells its story in its own words."""

import re

import pytest

import turnkit
from turnkit.toolkit import Memories, Narrator, Voice

SMALL = {
    "hanoi": "hanoi:discs=2",
    "sliding": "sliding:tiles=1,2,0,3",
    "pig": "pig:goal=15",
    "hex": "hex:size=4",
    "gomoku": "gomoku:size=6",
    "othello": "othello:size=4",
}
GAMES = [
    *(
        "nim",
        "multinim",
        "halving",
        "tictactoe",
        "connect4",
        "pig",
        "othello",
        "hex",
        "gomoku",
        "breakthrough",
    ),
    *("kalah", "kuhn", "leduc", "liars_dice", "goofspiel", "rps", "hanoi", "sliding", "sort4"),
    "maze",
]


def told(plugins, spec, moves, you=0):
    """The sentences of a match as one seat reads them, and then the reason for its result."""
    game = plugins.game(spec)
    narrator, voice = Narrator(game, warn=pytest.fail), Voice(["Ann", "Ben"], you)
    state, sentences, own_moves = game.start(), [], []
    memories = Memories(game, state) if turnkit.traits(game).is_hidden else None
    for name in moves.split():
        seat, move = game.turn(state), game.parse_move(state, name)
        sentences.append(narrator.move(state, move))
        state = game.apply(state, move)
        if memories:
            memories.add(seat, move, state)
        if seat == you:
            own_moves.append(name)
    if memories:
        sentences = [each.sentence for each in narrator.story(you, memories.of(you), own_moves)]
    if game.outcome(state) is not None:
        sentences.append(narrator.outcome(state, you))
    return [sentence.told(voice) for sentence in sentences]


@pytest.mark.parametrize("name", GAMES)
def test_every_move_and_result_has_a_sentence(plain, name):
    spec = SMALL.get(name, name)
    seats = plain.game(spec).seats
    for seed in range(5):
        record = turnkit.play(spec, ["random"] * seats, seed=seed, plugins=plain)
        for you in range(seats):
            for sentence in told(plain, spec, " ".join(record.moves), you):
                assert re.fullmatch(r"[A-Z][^\[\]|]+\.", sentence), sentence
                assert not re.search(r"\bYou (\w+[^s]s|is|has)\b|Chance gives|None", sentence), (
                    sentence
                )


@pytest.mark.parametrize(
    ("spec", "moves", "last_sentences"),
    [
        ("pig", "roll 6 roll 4 roll 4 roll 1", ["You rolled a 1 and lose 14."]),
        ("nim:sticks=3,misere=yes", "1 2", ["Ben takes 2.", "Ben took the last stick, which loses."]),
        ("connect4", "1 1 2 2 3 3 4", ["You have four in a row, across from column 1 to 4."]),
        ("kalah", "5 2 1 2 5 2 6 3 1 6 2 4 1 2 6 5 1 6 2", ["Your houses are empty, so Ben stores any seeds that are left. Ben ends with more seeds: 31 to 17."]),
        ("kalah", "3", ["You sow 4 from house 3 and move again."]),
        ("kalah:houses=3,seeds=1", "2 1 1", ["You sow 1 from house 1 and capture 3."]),
        ("leduc", "Js Kh bet raise call Jh check check", [
            "You are dealt the jack of spades.", "You bet 2.", "Ben raises by 2.", "You call.", "The shared card is the jack of hearts.",
            "You check.", "Ben checks. Ben shows the king of hearts.", "You win 5 chips, as a pair of jacks beats a king.",
        ]),
        ("liars_dice", "3 6 1x3 2x3 liar", ["Ben bids two 3s.", "You call liar.", "Ben shows a 6.", "The dice show 3 and 6, and a 6 is wild. So the bid of two 3s holds."]),
    ],
)  # fmt: skip
def test_known_matches(plain, spec, moves, last_sentences):
    assert told(plain, spec, moves)[-len(last_sentences) :] == last_sentences


def test_the_terminal_uses_the_same_words_and_keeps_secrets(engine):
    out = engine("play kuhn --p1 human --p2 random --moves J,K --seed 1", typed="bet\n").out
    assert "You bet 1." in out and re.search(r"p2 \(random\) (calls|folds)", out)
    assert "dealt the king" not in out


@pytest.mark.parametrize(
    ("spec", "moves", "stars"),
    [
        ("tictactoe", "1 4 2 5 3", 3),
        ("connect4", "1 2 2 3 3 4 3 4 4 7 4", 4),
        ("hex:size=2", "a1 b1 a2", 2),
        ("gomoku:size=5", "a1 a2 b1 b2 c1 c2 d1 d2 e1", 5),
        ("tictactoe", "1 4", 0),
    ],
)
def test_the_winning_pieces_are_marked(plain, spec, moves, stars):
    assert turnkit.show(spec, moves, plugins=plain).html.count('d="M0-12') == stars
