"""Python's semantics: what a call, an attribute, an operator or a loop means for any value."""
