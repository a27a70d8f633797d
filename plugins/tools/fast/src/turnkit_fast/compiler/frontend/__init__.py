"""The front end: reads the author's source code, classes and constants."""
