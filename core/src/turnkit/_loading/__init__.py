"""From names, files and objects to games and players."""
