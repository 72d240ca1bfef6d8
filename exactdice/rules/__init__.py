"""The games: one rule a file, knowing nothing of words or output."""
