"""The algorithms that can be marked, and the games that each suits."""

from turnkit import AnyGame, TurnkitError, traits

FOR_GAMES = ("minimax", "alphabeta", "expectimax")
FOR_PUZZLES = ("bfs", "ucs", "astar")
MAX_DEPTH = 50


def check(algorithm: str, depth: int | None, game: AnyGame, *, is_for_evaluations: bool) -> None:
    """Refuse an `--algorithm` or a `--depth` that makes no sense for this game."""
    game_traits = traits(game)
    if algorithm not in ("", *FOR_GAMES, *FOR_PUZZLES):
        choices = ", ".join(FOR_GAMES + FOR_PUZZLES)
        raise TurnkitError(f"--algorithm '{algorithm}' is unknown. Choose from: {choices}.")
    if depth is not None and algorithm not in FOR_GAMES and not is_for_evaluations:
        choices = ", ".join(FOR_GAMES)
        raise TurnkitError(
            f"--depth needs --algorithm with one of: {choices}; or --form evaluation."
        )
    if depth is not None and not 1 <= depth <= MAX_DEPTH:
        raise TurnkitError(f"--depth must be from 1 to {MAX_DEPTH}.")
    if not algorithm:
        return
    if game_traits.is_hidden:
        raise TurnkitError(f"--algorithm {algorithm} needs a game without hidden information.")
    suitable = FOR_PUZZLES if game_traits.is_puzzle else FOR_GAMES
    if algorithm not in suitable:
        kind = "a puzzle" if game_traits.is_puzzle else "a game"
        raise TurnkitError(
            f"--algorithm {algorithm} is not a search for {kind}. Choose from: "
            f"{', '.join(suitable)}."
        )
    if game_traits.has_chance and algorithm in ("minimax", "alphabeta"):
        raise TurnkitError(
            f"--algorithm {algorithm} can't search a game with chance. Use expectimax."
        )
    is_solitaire = game.seats == 1 and algorithm not in ("minimax", "alphabeta")
    if game.seats != 2 and not is_solitaire:
        raise TurnkitError(
            f"--algorithm {algorithm} is marked on games of two seats, and this has {game.seats}."
        )
