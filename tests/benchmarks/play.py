"""Best play, beside plain Python: python -m tests.benchmarks.play [GOAL OF PIG ...]"""

import sys
import time
from functools import partial

from exactdice import odds
from tests.benchmarks import play_by_hand
from tests.benchmarks.section import Section, Target, figure, milliseconds, prose, table
from tests.benchmarks.timing import fastest
from tests.game_programs import UPPER_SECTION, YAHTZEE, pig

GAMES = {
    "a Yahtzee in three throws": (f"{YAHTZEE}turn(5d6, 2) vs 5", 1, play_by_hand.yahtzee_turn),
    "the upper section": (f"{UPPER_SECTION}game({{1,2,3,4,5,6}})", 100, play_by_hand.upper_section),
    "Pig to 22 on a d4": (pig(22, 4), 100, play_by_hand.pig),
}
GOALS = 30, 40, 50


def worth(query, effort):
    answer = odds(query, effort=effort)
    return answer.outcomes["success"] if answer.outcomes else answer.distribution.mean()


def _pig_row(goal):
    began = time.process_time()
    chance = worth(pig(goal, 6), 1000)
    seconds, digits = time.process_time() - began, len(str(chance.denominator))
    return [str(goal), f"{float(chance):.4%}", str(digits), figure(seconds)]


def beside_plain_python(goals=GOALS):
    rows, ratios = [], []
    for name, (query, effort, by_hand) in GAMES.items():
        assert worth(query, effort) == by_hand(), name
        ours, theirs = fastest(partial(worth, query, effort), by_hand, runs=7, seconds=3)
        ratios.append(ours / theirs)
        rows.append([name, str(effort), *map(milliseconds, (ours, theirs)), figure(ratios[-1])])
    method = """
        Each game is also solved by a memoised Python program in fractions, in
        `tests/benchmarks/play_by_hand.py`, and the answers are checked to be equal. That of Pig
        uses the symmetry of the two sides. Both times are for the chance or the mean alone."""
    far = "Pig for two on a d6, once each. The published game is to 100."
    blocks = [
        prose(method),
        table(["Game", "Effort", "Ours, ms", "Plain Python, ms", "Ratio"], rows),
        prose(far),
        table(["Goal", "First player wins", "Digits", "Seconds"], list(map(_pig_row, goals))),
    ]
    return Section(blocks, {Target.PLAY: max(ratios)})


if __name__ == "__main__":
    print(beside_plain_python(list(map(int, sys.argv[1:]))))
