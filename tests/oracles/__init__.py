"""Independent routes to expected values. Nothing here imports exactdice."""
