"""`engine list` and `engine plugins`."""

from turnkit._api.commands import command_for
from turnkit._cli.flags import Json
from turnkit._cli.terminal import Terminal
from turnkit._loading.plugins import Plugins
from turnkit._plugins.registry import HOW_TO_INSTALL, Entry

_KINDS = ("game", "puzzle", "player")


@command_for("players")
def list_(plugins: Plugins, terminal: Terminal, json: Json = False) -> None:
    """Show the games, puzzles and players that are installed.

    Example: engine list
    """
    entries = {kind: plugins.entries(kind) for kind in _KINDS}
    names = [entry.name for kind in _KINDS for entry in entries[kind]]
    if not names:
        terminal.say(f"No games, puzzles or players are installed. {HOW_TO_INSTALL}")
    if json:
        terminal.json(
            {f"{kind}s": [_entry_json(each) for each in entries[kind]] for kind in _KINDS}
        )
        return
    width = max(map(len, names), default=0)
    for kind in _KINDS:
        if entries[kind]:
            terminal.say(f"{kind.capitalize()}s", bold=True)
        for entry in entries[kind]:
            terminal.say(f"  {entry.name:{width}}  {entry.summary}")


def _entry_json(entry: Entry) -> dict[str, str]:
    return {"name": entry.name, "summary": entry.summary, "plugin": entry.plugin}


@command_for("game authors")
def plugins_(plugins: Plugins, terminal: Terminal, json: Json = False) -> None:
    """Show what each plugin offers, and which ones failed to load.

    Example: engine plugins
    """
    entries = [entry for kind in (*_KINDS, "command") for entry in plugins.entries(kind)]
    registering = {f"turnkit_{kind}s" for kind in (*_KINDS, "command")}
    rows = [
        {
            "name": plugin.name,
            "distribution": plugin.distribution,
            "version": plugin.version,
            "status": plugin.status,
            "offers": [entry.name for entry in entries if entry.owner is plugin]
            + [hook for hook in plugin.hooks if hook not in registering],
            "problems": plugin.problems,
        }
        for plugin in plugins.loaded
    ]
    if json:
        terminal.json({"plugins": rows})
    elif not rows:
        terminal.say(f"No plugins are installed. {HOW_TO_INSTALL}")
    else:
        terminal.table(
            ["Plugin", "Distribution", "Version", "Status", "Offers"],
            (
                [r["name"], r["distribution"], r["version"], r["status"], ", ".join(r["offers"])]
                for r in rows
            ),
        )
        for plugin in plugins.loaded:
            for problem in plugin.problems:
                terminal.say(f"{plugin.name} {problem}", "yellow")
