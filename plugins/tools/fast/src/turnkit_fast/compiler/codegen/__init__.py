"""Code generation: the instructions for each kind of value, and for branches and loops."""
