"""Questions that must answer in about two seconds, for the tests and the benchmark alike."""

LARGE = [
    "arete 1000 vs 6",
    "arete 100 vs 6 need 40 reroll best",
    "arete 50 vs 6 against counter basic 50",
    "skill 20 vs 9 crit best",
    "100d6! vs 420",
    "10d10!!kh5 vs 60",
]
