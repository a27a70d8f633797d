"""A match in words. The `Narrator` makes the sentences, and a `Voice` names the players."""
