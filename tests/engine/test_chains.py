import pickle
import random
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
import sympy

from exactdice import d, limits
from exactdice.distribution.cases import Cases, sure
from exactdice.distribution.distribution import from_weights, truncated, weights_of
from exactdice.report.result_table import mean_bounds, results
from exactdice.series.work import Budget
from exactdice.solve.chains import NeverEndsError, endings
from exactdice.solve.graph import components
from exactdice.solve.play import Play, Turn
from exactdice.solve.totals import Move, Moves, total

HALF = Fraction(1, 2)


def ending(steps, start="a"):
    return endings(sure(start), {s: Cases(ways) for s, ways in steps.items()}.get).chances()


def absorbed(rows, ends):
    """The fundamental matrix times the exits, for rows of chances that are numbered from 0."""
    size = len(rows)
    matrix = sympy.Matrix([[row.get(c, 0) for c in range(size + ends)] for row in rows])
    return (sympy.eye(size) - matrix[:, :size]).LUsolve(matrix[:, size:])


def random_row(source, state, places, lost=0):
    """It may always move up by one, so the chain is sure to end."""
    ways = Counter([*source.choices(range(places), k=source.randrange(4)), state + 1])
    return Cases(dict(ways), ways.total() + lost)


@pytest.mark.parametrize("seed", range(20))
def test_components_are_the_states_that_reach_each_other(seed):
    source = random.Random(seed)
    moves = {state: source.sample(range(12), source.randrange(3)) for state in range(12)}
    reach = {state: {state} for state in moves}
    for _, state in product(moves, moves):
        reach[state] = reach[state].union(*(reach[after] for after in moves[state]))
    found = components([0, 1], moves.__getitem__)
    assert sorted(s for group in found for s in group) == sorted(reach[0] | reach[1])
    done = set()
    for group in found:
        assert set(group) == {state for state in reach[group[0]] if group[0] in reach[state]}
        done.update(group)
        assert reach[group[0]] <= done


def test_gambler_s_ruin_is_within_one_allowance():
    steps = {purse: {purse + 1: 2, purse - 1: 3} for purse in range(1, 600)}
    with Budget():
        chances = ending(steps, 250)
    rich = (1 - Fraction(3, 2) ** 250) / (1 - Fraction(3, 2) ** 600)
    assert chances == {600: rich, 0: 1 - rich}


def test_a_long_chain_needs_no_recursion():
    steps = {state: {state + 1: 1, "out": 1} for state in range(5000)}
    assert ending(steps, 0)[5000] == HALF**5000


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_any_chain_agrees_with_its_fundamental_matrix(seed):
    source, size = random.Random(seed), 8
    rows = [
        random_row(source, state, size + 2, source.randrange(1 + seed % 2)) for state in range(size)
    ]
    expected = absorbed([row.chances() for row in rows], 2)
    chances = endings(Cases({0: 1, 3: 1}, 3), dict(enumerate(rows)).get).chances()
    assert [chances.get(size + end, 0) for end in (0, 1)] == list(
        (expected[0, :] + expected[3, :]) / 3
    )


@pytest.mark.parametrize(
    ("steps", "stuck"),
    [
        ({"a": {"b": 1, "end": 1}, "b": {"b": 1}}, "b"),
        ({"a": {"b": 1, "end": 1}, "b": {"c": 1}, "c": {"b": 1, "end": 0}}, "b"),
        ({"a": {"b": 1, "a": 1}, "b": {"c": 1}, "c": {"b": 1}}, "a"),
    ],
)
def test_states_with_no_way_out_are_refused(steps, stuck):
    def moves(state):
        found = [Move(None if s == "end" else s, ways, 1) for s, ways in steps[state].items()]
        return Moves(found, sum(steps[state].values()))

    for solve in (lambda: ending(steps), lambda: total("a", moves)):
        with pytest.raises(NeverEndsError) as refusal:
            solve()
        assert refusal.value.state == stuck


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_best_play_is_the_best_of_every_policy_against_every_reply(seed):
    source, size = random.Random(seed), 4
    pays = [Fraction(source.randrange(-1, 2), 3) for _ in range(3)]
    turns = [
        Turn(
            {k: random_row(source, state, size + 3, source.random() < 0.1) for k in "xy"},
            source.random() < 0.5,
        )
        for state in range(size)
    ]
    ends = {
        policy: absorbed([t.options[k].chances() for t, k in zip(turns, policy, strict=True)], 3)
        for policy in product("xy", repeat=size)
    }
    replies = {}
    for policy, chances in ends.items():
        own = tuple(k for t, k in zip(turns, policy, strict=True) if not t.is_opponent)
        replies.setdefault(own, []).append(chances[0, :].dot(pays))
    play = Play(sure(0), dict(enumerate(turns)).get, lambda end: pays[end - size])
    assert play.worth == max(map(min, replies.values()))
    played = ends[tuple(play.policy.get(state, "x") for state in range(size))][0, :]
    assert played.dot(pays) == play.worth
    assert [play.endings.chances().get(size + end, 0) for end in range(3)] == list(played)


@pytest.mark.parametrize("labels", ["xy", "yx"])
@pytest.mark.parametrize("is_opponent", [False, True])
def test_of_equal_options_the_first_is_taken_and_only_states_in_reach_are_told(labels, is_opponent):
    options = {"x": Cases({"a": 1, 1: 1}), "y": sure("b")}
    turns = {"a": Turn({k: options[k] for k in labels}, is_opponent), "b": Turn({"z": sure(1)})}
    play = Play(sure("a"), turns.get, lambda end: Fraction(end))
    assert play.policy == ({"a": "x"} if labels == "xy" else {"a": "y", "b": "z"})


def test_a_game_that_can_be_played_for_ever_is_refused():
    turns = {
        "a": Turn({"stop": sure(1), "pass": Cases({"a": 1, "b": 1})}),
        "b": Turn({"stop": sure(0), "pass": sure("a")}, is_opponent=True),
    }
    with pytest.raises(NeverEndsError) as refusal:
        Play(sure("a"), turns.get, lambda end: Fraction(end))
    assert refusal.value.state == "a"


@pytest.mark.slow
def test_pig_for_two_agrees_with_value_iteration():
    """To 9, on a d4 with two bad faces. Bounds from both sides close in on the worth."""

    def turn(state):
        mover, mine, theirs, held = state
        if mine + held >= 9:
            return None
        ways = {(mover, mine, theirs, held + face): 1 for face in (2, 3)}
        options = {"roll": Cases({(1 - mover, theirs, mine, 0): 2, **ways})}
        if held:
            options["hold"] = sure((1 - mover, theirs, mine + held, 0))
        return Turn(options, mover == 1)

    states = product((0, 1), range(9), range(9), range(9))
    turns = {state: found for state in states if (found := turn(state))}
    bounds = []
    for guess in (0.0, 1.0):
        worth = dict.fromkeys(turns, guess)
        for _, (state, (options, is_opponent, _)) in product(range(120), reversed(turns.items())):
            worth[state] = (min if is_opponent else max)(
                sum(n * worth.get(s, 1 - s[0]) for s, n in option.ways.items()) / option.all_ways
                for option in options.values()
            )
        bounds.append(worth[0, 0, 0, 0])
    play = Play(sure((0, 0, 0, 0)), turn, lambda end: Fraction(1 - end[0]))
    assert bounds == pytest.approx([float(play.worth)] * 2, abs=1e-10)
    assert play.endings.mapped(lambda end: end[0]).chances()[0] == play.worth
    assert "hold" in play.policy.values()


def unrolled(steps, rounds):
    """Lower bounds on the chance of each total after so many moves, and all that they leave out."""
    held, ended = {(0, 0): Fraction(1)}, Counter()
    for _ in range(rounds):
        before, held = held, Counter()
        for (state, so_far), chance in before.items():
            for after, ways, added in steps[state].moves:
                for score, share in [(added, 1)] if isinstance(added, int) else added.items():
                    moved = chance * share * Fraction(ways, steps[state].all_ways)
                    if after is None:
                        ended[so_far + score] += moved
                    else:
                        held[after, so_far + score] += moved
    return ended, 1 - ended.total()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("scores", [(0, 0, 1, 2), (0, -1, -d(2)), (-1, 2, 2, d(2)), (-1, 1)])
def test_any_total_agrees_with_unrolling_and_with_its_generating_function(seed, scores):
    source, size, x = random.Random(seed), 3, sympy.Symbol("x")
    steps = []
    for state in range(size):
        moves = [Move(None, 30, source.randrange(-2, 3) * (seed % 2))] + [
            Move(after if after < size else None, ways, source.choice(scores))
            for after, ways in random_row(source, state, size).ways.items()
        ]
        steps.append(Moves(moves, sum(move.ways for move in moves)))
    rows = [Counter() for _ in steps]
    for row, (moves, all_ways) in zip(rows, steps, strict=True):
        for after, ways, added in moves:
            terms = sum(p * x**k for k, p in (d([0]) + added).items())
            row[size if after is None else after] += terms * ways / all_ways
    function = absorbed(rows, 1)[0, 0]
    mean, falling = (function.diff(x, order).subs(x, 1) for order in (1, 2))
    roll, (ended, left) = total(0, steps.__getitem__), unrolled(steps, 12)
    assert (roll.mean(), roll.variance()) == (mean, falling + mean - mean**2)
    assert roll.unresolved < Fraction(1, 10**13)
    for result in range(-6, 7):
        low, high = roll.chance_bounds(result, result)
        assert low <= ended[result] + left and ended[result] <= high
    assert roll.min_result in (None, min(ended)) and roll.max_result in (None, max(ended))
    if not roll.unresolved:
        swept = list(total(0, steps.__getitem__).items(-3, 3))
        assert swept == list(from_weights(weights_of(roll)).items(-3, 3))
        assert pickle.loads(pickle.dumps(roll)) == roll


def test_a_chain_with_no_loop_is_a_finite_roll():
    def step(left):
        return Moves([Move(left - 1 or None, 1, d(4)), Move(left - 1 or None, 2, -1)], 3)

    assert total(30, step) == 30 @ d([1, 2, 3, 4] + [-1] * 8)


def test_endless_rolls_are_added_exactly():
    die = d(6).explode()
    roll = total(0, lambda _: Moves([Move(0, 1, die), Move(None, 2, -die)], 3))
    assert roll == (d([0, 0, 1]).explode()) @ die - die


def test_a_loop_that_goes_up_and_down_is_followed():
    """The chance of 0 is the sum of C(2n, n) / 3**(2n + 1), which is 1 over the root of 5."""
    roll = total(0, lambda _: Moves([Move(0, 1, 1), Move(0, 1, -1), Move(None, 1, 0)], 3))
    low, high = roll.chance_bounds(0, 0)
    assert low**2 < Fraction(1, 5) < high**2 and high - low < Fraction(1, 10**13)
    assert (mean_bounds(roll), roll.variance()) == ((0, 0), 2)


@pytest.mark.parametrize("is_in_the_row", [False, True])
def test_what_is_not_followed_stays_unresolved(is_in_the_row):
    kept = Fraction(999, 1000)
    again = Move(0, 999, 1) if is_in_the_row else Move(0, 1000, truncated(d([1]), kept))
    roll = total(0, lambda _: Moves([again, Move(None, 1000, 0)], 2000))
    hair = Fraction(1, 10**13)
    assert 0 <= roll.unresolved - (1 - HALF / (1 - kept / 2)) < hair
    assert 0 <= (kept / 2) ** 3 / 2 - roll.chance_bounds(3, 3)[0] < hair


@pytest.mark.parametrize("dice", [15, 50])
def test_a_countdown_lasts_as_long_as_its_slowest_die(dice):
    def step(left):
        ways = {k: int(sympy.binomial(left, k)) * 5**k for k in range(left + 1)}
        return Moves([Move(k or None, n, 1) for k, n in ways.items()], 6**left)

    stays = Fraction(5, 6)
    mean = sum(
        sympy.binomial(dice, k) * (-1) ** (k + 1) / (1 - stays**k) for k in range(1, dice + 1)
    )
    with Budget(limits.PROGRAM_WORK):
        roll = total(dice, step)
        assert mean_bounds(roll) == (mean, mean)
        assert roll.at_most(30) == (1 - stays**30) ** dice
        assert not isinstance(next(results(roll, "result")), str)


def test_chutes_and_ladders_is_answered_without_its_closed_form():
    jumps = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100, 16: 6}
    jumps |= {47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}

    def squares(at):
        return [at if to > 100 else jumps.get(to, to) for to in range(at + 1, at + 7)]

    ways = {0: 1}
    for _ in range(30):
        before, ways = ways, Counter()
        for at, count in before.items():
            for to in squares(at):
                ways[to] += count
    with Budget(limits.QUERY_WORK // 3):
        roll = total(
            0, lambda at: Moves([Move(None if s == 100 else s, 1, 1) for s in squares(at)], 6)
        )
        assert roll.at_most(30) == Fraction(ways[100], 6**30)
        # Althoen, King and Schilling, "How long is a game of Snakes and Ladders?", give 39.2.
        assert round(mean_bounds(roll)[0], 1) == Fraction("39.2")
        assert not isinstance(next(results(roll, "result")), str)
