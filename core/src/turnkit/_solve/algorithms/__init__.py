"""The exact searches, one to a file. They know a game only by its rules."""
