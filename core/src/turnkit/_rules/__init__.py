"""Tools that work on any game's rules: walking through positions, and finding faults."""
