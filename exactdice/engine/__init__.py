"""Mathematics with no game in it. docs/mathematics.md gives the method."""
