"""Digests that tell whether plugins are still the ones that a stored result was made with."""

import os
import sys
from collections.abc import Iterable, Mapping

from turnkit._loading import facts, sending
from turnkit._plugins.discovery import Plugin


def identity_of(plugins: Iterable[Plugin], extra: Mapping[str, object]) -> str:
    """Return a digest of which plugins these are. Of those in `extra`, it covers the code too."""
    identities = []
    for plugin in plugins:
        if plugin._point:  # The plugin is installed.
            identities.append(plugin._point.target)
            continue
        try:
            identities.append(sending.fingerprint(extra[plugin.name]).hex())
        except sending.Unsendable:
            return facts.UNKNOWN
    return facts.digest(identities)


def code_of_core() -> str:
    """Return a digest of Python's version and of Turnkit's own code."""
    return facts.digest([sys.version, facts.code_of("turnkit")])


def code_of_plugins(plugins: Iterable[Plugin], extra: Mapping[str, object]) -> str:
    """Return a digest of the code of core and of all these plugins."""
    loaded = [plugin for plugin in plugins if plugin.status == "loaded"]
    identity = identity_of(loaded, extra)
    if identity == facts.UNKNOWN:
        return os.urandom(16).hex()  # What can't be checked never matches.
    packages = [plugin._point.module.partition(".")[0] for plugin in loaded if plugin._point]
    return facts.digest([identity, code_of_core(), *map(facts.code_of, packages)])
