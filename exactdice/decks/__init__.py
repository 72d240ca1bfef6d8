"""Reference cards: from a deck file to its figures."""
