"""The type system: what is known about a value before the code runs, and how it is stored."""
