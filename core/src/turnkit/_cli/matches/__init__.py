"""The commands `play`, `replay` and `resume`, and what they show on the screen."""
