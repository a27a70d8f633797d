"""The interfaces: what a game, a player, a solver and a hook are."""
