"""Fits a command to one command line: to the game that it names, and the seats that it fills."""

import inspect
import re
from collections.abc import Callable
from inspect import Parameter
from typing import Any

import attrs
import typer
from typer.main import get_command

from turnkit._api.options import Option, options_of
from turnkit._base.errors import TurnkitError
from turnkit._base.text import summary
from turnkit._cli.binding import parameters, words
from turnkit._cli.binding.invocation import Invocation
from turnkit._cli.binding.parameters import DEBUG, GAME_PARAMETERS, SUBJECT, Completer
from turnkit._cli.binding.slips import check_seating
from turnkit._loading.loader import MAX_SEATS
from turnkit._loading.plugins import session_of
from turnkit._loading.specs import parse_spec

_FILE_SUFFIX = re.compile(r"\.(py|ipynb)", re.IGNORECASE)


class Binding:
    """One command's function, fitted to the words that follow the command's name."""

    def __init__(self, function: Callable[..., Any], call: Invocation, args: list[str]) -> None:
        self.function = function
        self.call = call
        self.args = list(args)
        """The words for typer to parse. `command` takes the game's name out of them."""
        self.spec: str | None = None
        """The game's name or file, once `command` has found it."""
        self._subject: str | None = None
        self._game_options: list[Option] = []
        self._help = inspect.getdoc(function) or ""

        declared = inspect.signature(function).parameters
        self._game_parameters = [declared[name] for name in GAME_PARAMETERS if name in declared]
        self._has_seats = "seats" in declared and declared["seats"].kind is Parameter.VAR_KEYWORD
        self._parameters = self._seat_parameters() + parameters.own_parameters(function)

    def command(self, *, completing: bool = False) -> Any:
        """Return the typer command, and rewrite `args` to suit it.

        `completing` says that the user has pressed Tab, and the command will not run.
        """
        bare_command = self._build(self._parameters)
        if not self._game_parameters:
            return bare_command
        own_params = bare_command.params

        index = words.index_of_game(self.args, own_params)
        if index is not None and any(param.name == SUBJECT for param in own_params):
            index = self._take_subject(index)
        if index is None:
            return self._command_without_a_game()
        if completing and _FILE_SUFFIX.search(self.args[index]):  # Tab must never run a file.
            return self._command_without_a_game()
        return self._command_for_the_game(index, own_params, completing)

    def index_of_first_argument(self) -> int | None:
        """Return the index of the first word that is neither a flag nor a flag's value."""
        return words.index_of_game(self.args, self._build(self._parameters).params)

    def _command_without_a_game(self) -> Any:
        """Return the command with a plain argument GAME, which its help and its errors can name."""
        default = self._game_parameters[0].default
        game_name = parameters.game_name_parameter(default, self._completer("game", "puzzle"))
        return self._build([game_name, *self._parameters])

    def _command_for_the_game(self, index: int, own_params: list[Any], completing: bool) -> Any:
        """Return the command with the flags of the game whose name is the word at `index`."""
        self.spec = self.args[index]
        before_name = self.args[:index]
        after_name = self.args[index + 1 :]
        self._load_game(self.spec, own_params)

        before_name = self._give_clashing_flags_to_the_game(own_params, before_name)
        game_parameters = [parameters.option_parameter(option) for option in self._game_options]
        command = self._build(self._parameters + game_parameters)

        if any(option.positional for option in self._game_options):
            after_name = words.with_negative_numbers_shielded(after_name, command.params)
        if self._has_seats and not completing:
            check_seating(after_name, command.params, self.call.plugins)
        if any(option.flag == "debug" for option in self._game_options):
            self.call.terminal._is_debugging = False  # --debug is the game's flag.
        self.args = before_name + after_name
        return command

    def _load_game(self, spec: str, own_params: list[Any]) -> None:
        """Load the game's class, and take its options and its help."""
        has_seed = any(param.name == "seed" for param in own_params)
        if has_seed and self.call.owns_process and parse_spec(spec).file:
            from turnkit._cli.binding.set_order import restart_with_fixed_set_order

            restart_with_fixed_set_order()

        game_class = session_of(self.call.plugins).loader.game_class(spec)
        description = inspect.cleandoc(game_class.__doc__ or "")
        self._help = f"{summary(self.function)}\n\n{spec}: {description}"
        options = list(options_of(game_class))
        if words.has_arguments(own_params):  # The game's arguments would get mixed up with those.
            options = [attrs.evolve(option, positional=False) for option in options]
        self._game_options = options

    def _take_subject(self, index: int) -> int:
        """Turn `NAME --game GAME` into `GAME`, and keep NAME. Return the index of the game's name.

        `index` is that of the first argument, which is NAME if there is a `--game`.
        """
        before = self.args[:index]
        name = self.args[index]
        after = self.args[index + 1 :]
        game, before = words.take_flag(before, "--game")
        if game is None:
            game, after = words.take_flag(after, "--game")
        if game is None:
            self._refuse_a_player_without_a_game(name)
            return index
        self._subject = name
        self.args = [*before, game, *after]
        return len(before)

    def _refuse_a_player_without_a_game(self, spec: str) -> None:
        registry = session_of(self.call.plugins).registry
        name = parse_spec(spec).bare
        if registry.find("player", name) and not registry.find("game", name):
            raise TurnkitError(f"{name} is a player, so it needs a game to play. Add --game GAME.")

    def _give_clashing_flags_to_the_game(
        self, own_params: list[Any], before_name: list[str]
    ) -> list[str]:
        """Rename the command's `--FLAG` to `--engine-FLAG` wherever the game has a `--FLAG` too.

        A flag that stands before the game's name is the command's. So those words are returned
        with the new names in them.
        """
        game_flags = {f"--{option.flag}" for option in self._game_options if not option.positional}
        names = [parameter.name for parameter in self._parameters]
        for param in own_params:
            for flag in game_flags.intersection(param.opts):
                new_flag = "--engine-" + flag.removeprefix("--")
                index = names.index(param.name)
                self._parameters[index] = parameters.renamed_parameter(
                    self._parameters[index], new_flag, param.default
                )
                before_name = words.with_flag_renamed(before_name, flag, new_flag)
        return before_name

    def _seat_parameters(self) -> list[Parameter]:
        """Return what `**seats` stands for: --p1, --p2 and any other seat that the line fills."""
        if not self._has_seats:
            return []
        numbers = {1, 2}
        for word in self.args:
            number = words.seat_number(word)
            if number is not None and 1 <= number <= MAX_SEATS:
                numbers.add(number)
        complete = self._completer("player")
        return [parameters.seat_parameter(number, complete) for number in sorted(numbers)]

    def _completer(self, *kinds: str) -> Completer:
        """Return a function that completes the name of an installed game, puzzle or player."""

        def complete(incomplete: str) -> list[str]:
            names = [entry.name for kind in kinds for entry in self.call.plugins.entries(kind)]
            return [name for name in names if name.startswith(incomplete)]

        return complete

    def _build(self, signature: list[Parameter]) -> Any:
        """Return a typer command that has these parameters, and hands their values to `_run`."""

        def callback(**parsed: Any) -> int | None:
            return self._run(parsed)

        callback.__signature__ = inspect.Signature(signature)  # type: ignore[attr-defined]
        callback.__annotations__ = {each.name: each.annotation for each in signature}
        app = typer.Typer(add_completion=False, rich_markup_mode=None)
        app.command(help=self._help)(callback)
        return get_command(app)

    def _run(self, parsed: dict[str, Any]) -> int | None:
        """Sort the values that typer has parsed into the game's and the command's, and run it."""
        if parsed.pop(DEBUG):
            self.call.terminal._is_debugging = True
        if SUBJECT in parsed:
            parsed[SUBJECT] = self._subject
        spec = parsed.pop("game", None) or self.spec

        game_options = {}
        for option in self._game_options:
            value = parsed.pop(parameters.parameter_name(option))
            if value is None or value == []:  # The user left this option out.
                continue
            game_options[option.argument] = " ".join(value) if isinstance(value, list) else value
        return self.call.run_command(self.function, parsed, spec, game_options)
