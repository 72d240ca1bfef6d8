"""Generating functions and the meter on work, with no dice in them."""
