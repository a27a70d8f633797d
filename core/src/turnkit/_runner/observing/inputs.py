"""The referee's side of observing: writes what workers saw as text, and checks such text later.

A result's inputs are a few *parts*, each a line of JSON: one for setting up the game, one for
loading the player, and one for each match in which the player read something more. Many results
share the same parts, so each part is written once and checked once.
"""

import importlib
import json
import os
from collections.abc import Iterable

from turnkit._loading import facts
from turnkit._loading.facts import MISSING, UNKNOWN, Fact
from turnkit._loading.plugin_code import code_of_core, identity_of
from turnkit._loading.plugins import Plugins, session_of
from turnkit._plugins.discovery import Plugin
from turnkit._runner.replies import Sighting


class Checker:
    """Knows the present value of each fact. It looks at each thing once, so it serves one run."""

    def __init__(self, plugins: Plugins) -> None:
        importlib.invalidate_caches()  # A package may have been installed since the last run.
        self._plugins = plugins
        self._values: dict[tuple[str, str], str] = {}
        """The present value, by a fact's kind and subject."""
        self._contents: dict[tuple[str, str], str] = {}
        """The digest of a file, by its path and stamp."""
        self._verdicts: dict[tuple[str, str, str], bool] = {}
        """What `holds` has returned, by its arguments."""

    def part(self, owner: str, folder: str, sightings: Iterable[Sighting]) -> str:
        """Return the text for what was seen of the `"game"` or the `"player"` in `folder`."""
        found = {self._fact(sighting) for sighting in sightings}
        return json.dumps({"of": owner, "folder": folder, "facts": sorted(found)})

    def holds(self, part: str, game_folder: str, player_folder: str) -> bool:
        """Return whether a part is still true, with the game and the player in these folders."""
        key = (part, game_folder, player_folder)
        if key not in self._verdicts:
            try:
                data = json.loads(part)
                folder = game_folder if data["of"] == "game" else player_folder
                self._verdicts[key] = all(
                    self._is_true(Fact(*fact), data["folder"], folder) for fact in data["facts"]
                )
            except (ValueError, LookupError, TypeError):  # It is damaged, or of a later release.
                self._verdicts[key] = False
        return self._verdicts[key]

    def _fact(self, sighting: Sighting) -> Fact:
        """Return the fact that a worker has relied on."""
        kind, subject, value, file = sighting
        if kind == "content":
            return Fact(kind, subject, self._content_when_stamped(subject, value))
        if kind != "module":
            return Fact(kind, subject, value or self._value(kind, subject))
        if not os.path.isabs(file):  # The module is missing, or has no file.
            return Fact(kind, subject, file)
        content = self._content_when_stamped(file, value)
        if content != self._value("module", subject):  # The worker has a finder that we lack.
            return Fact("content", file, content)
        return Fact(kind, subject, content)

    def _content_when_stamped(self, path: str, stamp: str) -> str:
        """Return the digest of what a worker read, or `UNKNOWN` if the file has changed since."""
        if stamp == MISSING:
            return MISSING
        if (path, stamp) not in self._contents:
            content = facts.content_of(path)
            self._contents[path, stamp] = content if facts.stamp_of(path) == stamp else UNKNOWN
        return self._contents[path, stamp]

    def _is_true(self, fact: Fact, old_folder: str, folder: str) -> bool:
        """Return whether a fact holds, though its owner may have moved to another folder."""
        if fact.value == UNKNOWN:
            return False
        in_old_place = self._value(fact.kind, fact.subject)
        if fact.kind not in facts.PATH_KINDS or old_folder == folder:
            return in_old_place == fact.value
        # The bot has moved, as a hand-in does that is unpacked again. It may have named the file
        # from its own folder or by an absolute path, so neither place may contradict the fact.
        relative = os.path.relpath(fact.subject, old_folder)
        in_new_place = self._value(fact.kind, os.path.normpath(os.path.join(folder, relative)))
        if not relative.startswith(os.pardir):  # The file was inside the bot's folder.
            return in_new_place == fact.value and in_old_place in (fact.value, MISSING)
        found = {in_new_place, in_old_place}
        return fact.value in found and found <= {fact.value, MISSING}

    def _value(self, kind: str, subject: str) -> str:
        if (kind, subject) not in self._values:
            self._values[kind, subject] = self._look_up(kind, subject)
        return self._values[kind, subject]

    def _look_up(self, kind: str, subject: str) -> str:
        """Return the value that a fact of this kind about this subject would have now."""
        match kind:
            case "content":
                return self._content_when_stamped(subject, facts.stamp_of(subject))
            case "listing":
                return facts.listing_of(subject)
            case "size":
                return facts.size_of(subject)
            case "type":
                return facts.type_of(subject)
            case "module":
                file = facts.file_of(facts.find_module(subject))
                return self._value("content", file) if os.path.isabs(file) else file
            case "variable":
                return facts.digest([os.environ[subject]]) if subject in os.environ else MISSING
            case "environment":
                return facts.environment()
            case "core":
                return code_of_core()
            case "hook":
                loaded = self._plugins.loaded
                return self._identify(plugin for plugin in loaded if subject in plugin.hooks)
            case "game" | "player":
                entry = session_of(self._plugins).registry.find(kind, subject)
                return self._identify([entry.owner]) if entry else MISSING
        return UNKNOWN

    def _identify(self, plugins: Iterable[Plugin]) -> str:
        """Return a digest of which plugins these are. Their code has facts of its own."""
        return identity_of(plugins, session_of(self._plugins).extra)
