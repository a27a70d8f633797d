"""The abstract interpreter: walks the syntax tree, with types in place of values."""
