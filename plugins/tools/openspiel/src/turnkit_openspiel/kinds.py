"""Says which of OpenSpiel's games can be played here, from each one's `GameType`."""

import pyspiel
from pyspiel import GameType

from turnkit import Unsupported


def is_hidden(kind: GameType) -> bool:
    """Return whether the game becomes a `HiddenGame`. Simultaneous moves become hidden turns."""
    has_perfect_information = kind.information == GameType.Information.PERFECT_INFORMATION
    is_sequential = kind.dynamics == GameType.Dynamics.SEQUENTIAL
    return not (has_perfect_information and is_sequential)


def objection(kind: GameType) -> str | None:
    """Return why the game can't be played, or None if it can."""
    if kind.dynamics == GameType.Dynamics.MEAN_FIELD:
        return "it is a mean-field game"
    has_observations = kind.provides_information_state_string or kind.provides_observation_string
    if is_hidden(kind) and not has_observations:
        return "it doesn't say what a seat sees"
    if kind.chance_mode == GameType.ChanceMode.SAMPLED_STOCHASTIC:
        return "it hides its probabilities"
    if not kind.default_loadable:
        return "it wraps another game or a file"
    return None


def check_playable(kind: GameType) -> None:
    if reason := objection(kind):
        name = kind.short_name
        raise Unsupported(f"spiel.{name} can't be played, because {reason}. Choose another.")


def registered_kinds() -> dict[str, GameType]:
    """Return the type of each of OpenSpiel's games, by the game's name."""
    return {kind.short_name: kind for kind in pyspiel.registered_games()}
