"""Tables and sentences, and the formats that they are printed in. It knows no game."""
