"""`Distribution`, the three forms that hold one, and `Cases`, the finite map of weights."""
