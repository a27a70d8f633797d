"""The plugin host: finds plugins, and turns names into games and players."""
