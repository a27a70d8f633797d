"""The interfaces: what games, players and hooks are. This layer imports no other."""
