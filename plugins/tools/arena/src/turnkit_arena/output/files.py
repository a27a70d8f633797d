"""The files that `engine tournament` was asked for. All are checked before any match is played."""

from pathlib import Path

import attrs

from turnkit import AnyGame, Plugins, Terminal, TurnkitError
from turnkit.toolkit import write_whole
from turnkit_arena.output import aliases, publishing
from turnkit_arena.output.overwriting import Label, check_replaceable
from turnkit_arena.output.sheet import sheet_rows
from turnkit_arena.results import Results


@attrs.define(kw_only=True)
class Files:
    """The output flags of one command."""

    terminal: Terminal
    label: Label
    csv: Path | None
    report: Path | None
    publish: Path | None
    aliases: Path | None
    title: str
    overwrite: bool
    _published_as: dict[str, str] = attrs.field(factory=dict, init=False)
    """Each player's alias on the published page."""
    _unused_aliases: list[str] = attrs.field(factory=list, init=False)

    def check(self) -> None:
        """Refuse flags that can't work, and any file whose replacement would lose something."""
        if self.aliases and not self.publish:
            raise TurnkitError("--aliases is for a page to publish. Add --publish FILE.")
        if self.title and not (self.publish or self.report):
            raise TurnkitError("--title is for a page. Add --publish FILE or --report FILE.")
        self.terminal.writable(self.report, ".html", ".htm")
        self.terminal.writable(self.publish, ".html", ".htm")
        self.terminal.writable(self.csv, ".csv")
        self.terminal.writable(self.aliases)
        aliases.read(self.aliases)
        for path in filter(None, (self.csv, self.report)):
            check_replaceable(path, self.label, overwrite=self.overwrite)
        if self.publish:
            label = self.label.without_names(self.title)
            check_replaceable(self.publish, label, overwrite=self.overwrite)

    def write(self, results: Results, game: AnyGame, plugins: Plugins) -> None:
        """Write each file."""
        self.check()  # Another run may have written there meanwhile.
        if self.csv:
            self.terminal.csv(self.csv, sheet_rows(results, self.label.text()))
        if not (self.report or self.publish):
            return
        # These are slow to import.
        from turnkit.drawing import Artist
        from turnkit_arena.output.report import page

        artist = Artist(game, plugins)
        if self.report:
            write_whole(self.report, page(results, artist, self.label.text(), self.title))
        if self.publish:
            self._settle_aliases(results, plugins)
            public = publishing.anonymous(results, self._published_as)
            label = self.label.without_names(self.title).text()
            write_whole(self.publish, page(public, artist, label, self.title, is_public=True))

    def tell(self) -> None:
        """Say which files were written, and who has which alias if no file keeps that."""
        if self._unused_aliases:
            players = ", ".join(self._unused_aliases)
            self.terminal.warn(f"{self.aliases} also names players that took no part: {players}.")
        if self.publish and not self.aliases:
            self.terminal.say()
            self.terminal.table(["Player", "Alias"], self._published_as.items())
            self.terminal.say("Each run draws new aliases. To keep or choose them: --aliases FILE")
        for path in filter(None, (self.csv, self.report, self.publish)):
            self.terminal.say(f"Wrote {path}")
        if self.aliases:
            self.terminal.say(f"{self.aliases} says who has which alias. Don't publish that file.")

    def _settle_aliases(self, results: Results, plugins: Plugins) -> None:
        """Give each player an alias, and add the new ones to the file."""
        players = [standing.player for standing in results.standings]
        given = aliases.read(self.aliases)
        installed = {entry.name for entry in plugins.entries("player")}
        self._published_as = aliases.for_all(players, given, installed)
        self._unused_aliases = [player for player in given if player not in players]
        if self.aliases and self._published_as != given:
            self.terminal.csv(self.aliases, aliases.rows(self._published_as))
