"""The lowest layer: errors, text and files. Nothing here knows what a game is."""
