"""A model: all that has been learned of one game, and the file that holds it.

The file is a zip archive. It has `model.json`, and each array of parameters as raw floats of 32
bits, the lowest byte first. Opening one never runs any code.
"""

import io
import json
import math
import zipfile
from pathlib import Path
from typing import Any, NamedTuple

import attrs
import numpy as np

from turnkit import Game, TurnkitError
from turnkit.toolkit import jsonable, legal_play, options_of
from turnkit_learning import network, sampling
from turnkit_learning.evaluation import Weights
from turnkit_learning.features import schema
from turnkit_learning.features.readers import Reader
from turnkit_learning.network import Network
from turnkit_learning.sampling import Stakes

FORMAT = 1
MAX_MEGABYTES = 50
_ABOUT = "model.json"


class Point(NamedTuple):
    """One point of the learning curve."""

    games: int
    elo: float
    """The lead over the network that had learned nothing."""


@attrs.define
class Model:
    game: str
    """The name of the game's class."""
    options: dict[str, Any]
    witnesses: list[list[str]]
    rules: str
    """Some games, and a digest of what the rules said along them."""
    reader: Reader
    left_out: dict[str, str]
    stakes: Stakes
    network: Network
    games: int = 0
    seconds: float = 0.0
    curve: list[Point] = attrs.Factory(lambda: [Point(0, 0.0)])

    @property
    def encode(self) -> schema.Encode:
        return schema.encoder(self.reader)

    def weights(self) -> Weights:
        return self.network.weights(self.stakes.scale, self.stakes.best)


def _options(game: Game[Any, Any]) -> dict[str, Any]:
    values = {option.argument: getattr(game, option.field) for option in options_of(type(game))}
    options: dict[str, Any] = json.loads(json.dumps(jsonable(values)))
    return options


def new_model(game: Game[Any, Any], seed: int) -> Model:
    """Return a model that has the game's features, and knows nothing yet."""
    with legal_play(game, game.start()):
        found = sampling.sample(game)
        reader, left_out = schema.infer(game, found.states)
        witnesses = sampling.witnesses(found)
        rules = sampling.digest_of_rules(game, schema.encoder(reader), witnesses)
    stakes = sampling.stakes_of(game, found)
    inputs = network.Inputs(reader.slots()).count
    outputs = 1 if stakes.is_zero_sum else game.seats
    learner = Network(reader.slots(), network.random_parameters(inputs, game.seats, outputs, seed))
    name = type(game).__name__
    return Model(name, _options(game), witnesses, rules, reader, left_out, stakes, learner)


def to_bytes(model: Model) -> bytes:
    """Return the contents of a model's file."""
    about = {
        "format": FORMAT,
        **{name: getattr(model, name) for name in ("game", "options", "games", "seconds")},
        "curve": [point._asdict() for point in model.curve],
        "stakes": model.stakes._asdict(),
        "features": schema.to_json(model.reader),
        **{name: getattr(model, name) for name in ("left_out", "witnesses", "rules")},
    }
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_ABOUT), json.dumps(about))
        for name, array in model.network.parameters.items():
            archive.writestr(zipfile.ZipInfo(name), array.astype("<f4").tobytes())
    return buffer.getvalue()


def read(path: str | Path, game: Game[Any, Any]) -> Model:
    """Return the model in a file. Raises `TurnkitError` unless it is whole, and for this game."""
    try:
        with zipfile.ZipFile(Path(path).expanduser()) as archive:
            if sum(each.file_size for each in archive.infolist()) > MAX_MEGABYTES * 1_000_000:
                raise TurnkitError(f"{path} is not a model: it holds over {MAX_MEGABYTES} MB.")
            about = json.loads(archive.read(_ABOUT))
            _check_label(about, path, game)
            model = _model_from(about, archive, game.seats)
            digest = _digest(model, game)
    except OSError as error:
        raise TurnkitError(
            f"Can't read the model {path}: {error.strerror}. 'engine learn' makes one."
        ) from error
    except TurnkitError:
        raise
    except Exception as error:  # A damaged archive can raise nearly anything.
        raise TurnkitError(
            f"{path} is damaged, or is not a model. Copy it again, or make one with 'engine learn'."
        ) from error
    if digest != model.rules:
        raise TurnkitError(
            f"{path} was learned on other rules: the moves, results or states of {model.game} are "
            "no longer the same. Use the rules as they were, or learn a new model."
        )
    return model


def _digest(model: Model, game: Game[Any, Any]) -> str:
    with legal_play(game, game.start()):
        return sampling.digest_of_rules(game, model.encode, model.witnesses)


def _check_label(about: dict[str, Any], path: str | Path, game: Game[Any, Any]) -> None:
    """Refuse a model that says that it is of a later format, or for another game."""
    if about["format"] > FORMAT:
        raise TurnkitError(f"{path} is from a later version of Turnkit. Upgrade to use it.")
    name, options = type(game).__name__, _options(game)
    if about["game"] != name:
        raise TurnkitError(f"{path} is a model for {about['game']}, and not for {name}.")
    for option, value in about["options"].items():
        if options.get(option, value) != value:
            raise TurnkitError(
                f"{path} was learned with {option}={value}, and this game has "
                f"{option}={options[option]}. Give the same options, or learn a new model."
            )


def _model_from(about: dict[str, Any], archive: zipfile.ZipFile, seats: int) -> Model:
    reader, stakes = schema.from_json(about["features"]), Stakes(**about["stakes"])
    inputs = network.Inputs(reader.slots()).count
    parameters = {
        name: np.frombuffer(archive.read(name), "<f4").astype(np.float32).reshape(shape)
        for name, shape in network.shapes(inputs, seats, 1 if stakes.is_zero_sum else seats).items()
    }
    are_sound = [(np.abs(array) <= network.MOST_WEIGHT).all() for array in parameters.values()]
    if not all(are_sound) or not 0 < stakes.scale < math.inf:
        raise ValueError("A weight is out of range.")
    return Model(
        **{name: about[name] for name in ("game", "options", "witnesses", "rules", "left_out")},
        reader=reader,
        stakes=stakes,
        network=Network(reader.slots(), parameters),
        games=int(about["games"]),
        seconds=float(about["seconds"]),
        curve=[Point(**point) for point in about["curve"]],
    )
