"""The code that runs inside a worker: the process in which a player is loaded and asked."""
