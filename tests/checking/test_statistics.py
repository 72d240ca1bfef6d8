import random
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from scipy import stats

from exactdice import check
from exactdice.checker import significance
from exactdice.checker.fit import fit
from exactdice.games import vocabulary
from tests.checking.campaigns import opened
from tests.checking.rollers import ARETE, CORRECT, FAULTY, SKILL, Roller, checked, logs
from tests.oracles import mage, tribe8
from tests.oracles.enumeration import jointly


@pytest.mark.slow
@pytest.mark.parametrize("name", CORRECT)
@pytest.mark.parametrize("rolls", [100, 1000, 100_000])
def test_false_alarms_are_no_commoner_than_alpha(name, rolls):
    roller, trials, alpha = CORRECT[name], 300, 0.05
    odds = vocabulary().parse(roller.query).solve()
    alarms = sum(fit(log, odds).p_value < alpha for log in logs(roller, rolls, trials))
    assert 0 < alarms <= stats.binom.ppf(0.999, trials, alpha)


@pytest.mark.parametrize(
    "roller", [CORRECT["Arete nets"], FAULTY["only one reroll"], FAULTY["pool + 1"]]
)
@pytest.mark.parametrize("rolls", [150, 3000])
def test_p_values_agree_with_scipy(roller, rolls):
    result = fit(next(logs(roller, rolls, 1)), vocabulary().parse(ARETE).solve())
    observed = [cell.observed for cell in result.cells]
    expected = [float(cell.chance * rolls) for cell in result.cells]
    reference = stats.power_divergence(observed, expected, lambda_="cressie-read").pvalue
    assert min(expected) >= 10 and sum(observed) == rolls
    assert result.p_value == pytest.approx(0 if result.impossible else reference, rel=1e-6, abs=0)


@pytest.mark.parametrize("successes", [0, 3, 10, 14])
def test_two_cells_get_an_exact_binomial(successes):
    found = checked(
        "1d20 vs 20", {"success": successes, "failure": 100 - successes}
    ).findings.p_value
    tail = min(stats.binom.cdf(successes, 100, 0.05), stats.binom.sf(successes - 1, 100, 0.05))
    assert found == pytest.approx(2 * tail)


def test_a_thousand_cells():
    counts = {face: 100 + (face % 5 - 2) * 7 for face in range(1, 1001)}
    reference = stats.power_divergence(list(counts.values()), lambda_="cressie-read").pvalue
    assert checked("1d1000", counts).findings.p_value == pytest.approx(reference)


@pytest.mark.slow
def test_pooling_does_not_look_at_the_data():
    first, second = (
        checked(ARETE, counts).findings.tests[0].fit.cells
        for counts in ({1: 500}, {-4: 250, 30: 250})
    )
    assert [cell[:2] for cell in first] == [cell[:2] for cell in second]


def test_the_stated_error_would_be_caught_nine_times_in_ten():
    cells = checked("1d6", dict.fromkeys(range(1, 7), 500)).findings.tests[0].fit.cells
    shift = 3000 * significance.detectable_error(cells, 0.001) ** 2 / (1 / 6 * 5 / 6)
    assert stats.ncx2.sf(stats.chi2.isf(0.001, 5), 5, shift) == pytest.approx(0.9, abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "counts", "verdict"),
    [
        (ARETE, {1: 99}, "inconclusive"),
        (ARETE, {}, "inconclusive"),
        (ARETE, {1: 100}, "mismatch"),
        (ARETE, {-5: 1}, "mismatch"),
        ("1d6!", {600: 1}, "mismatch"),
        ("skill 3 against skill 2", {"draw": 1}, "mismatch"),
        ("7", {7: 100}, "consistent"),
    ],
)
def test_verdicts(query, counts, verdict):
    assert checked(query, counts).verdict == verdict


@pytest.mark.parametrize("far", [40, 10**15])
def test_a_far_but_possible_result_is_no_mismatch(far):
    assert (
        checked(ARETE, next(logs(CORRECT["Arete nets"], 2000, 1)) + Counter([far])).verdict
        == "consistent"
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTY)
def test_each_mistake_is_named_first(name):
    roller = FAULTY[name]
    first = checked(roller.query, next(logs(roller, 2_000_000, 1))).diagnosis.explanations[0]
    assert len(first.mistakes) == 1 and roller.named in first.description
    if first.query:
        assert checked(first.query, next(logs(roller, 2_000_000, 1))).verdict == "consistent"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "chances", "fitting"),
    [
        (ARETE, mage.nets(5, 6, False), "arete 5 vs 6 reroll never"),
        ("arete 4 sphere 3", mage.nets(4, 7), "arete 4 vs 7"),
        (
            "arete 3 against counter basic 2",
            jointly(
                lambda a, b: max(a, 0) - max(b, 0), mage.nets(3, 6, False), mage.nets(2, 7, False)
            ),
            "arete 3 vs 6 reroll never against counter basic 2 vs 7 reroll never",
        ),
        (
            "skill 2 against skill 2",
            jointly(lambda a, b: a - b, tribe8.totals(2), tribe8.totals(3)),
            "skill 2+0 against skill 3+0",
        ),
    ],
)
def test_pairs_of_mistakes_and_two_sided_rolls(query, chances, fitting):
    log = next(logs(Roller(query, chances), 500_000, 1))
    assert checked(query, log).json()["suspects"][0]["query"] == fitting


def test_nothing_is_named_when_nothing_fits():
    log = next(logs(Roller(ARETE, dict.fromkeys(range(4), Fraction(1, 4))), 5000, 1))
    assert checked(ARETE, log).json()["suspects"] == []


def test_a_floor():
    log = next(logs(FAULTY["floor at zero"], 5000, 1))
    assert checked(ARETE, log, floor=0).verdict == "consistent"


def varying_pools(net):
    rng, rows = random.Random(0), ["pool,difficulty,net"]
    for _ in range(1500):
        pool, difficulty = rng.randint(2, 5), rng.randint(5, 7)
        rows.append(f"{pool},{difficulty},{net(rng, pool, difficulty)}")
    return check(opened("\n".join(rows)), "arete @pool vs @difficulty").json()


def arete(rng, pool, difficulty, rerolls=True):
    return sum(mage.die(lambda n: rng.randint(1, n), difficulty, rerolls) for _ in range(pool))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("net", "named"),
    [
        (arete, ""),
        (lambda *roll: arete(*roll, rerolls=False), "never rerolled"),
        (lambda rng, pool, difficulty: arete(rng, pool, difficulty + 2), "too high by 2"),
    ],
)
def test_numbers_that_come_from_each_record(net, named):
    found = varying_pools(net)
    assert (found["rolls"], len(found["groups"])) == (1500, 12)
    assert found["verdict"] == ("mismatch" if named else "consistent")
    assert not named or named in found["suspects"][0]["description"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("query", "chances", "fitting"),
    [
        (ARETE, mage.nets(7, 6), "arete 7 vs 6"),
        (ARETE, mage.nets(4, 9), "arete 4 vs 9"),
        ("pool 2 vs 6", mage.nets(25, 6, False), "pool 25 vs 6"),
        (SKILL, tribe8.totals(3, -2), "skill 3-2 vs 6"),
        ("1d20", dict.fromkeys(range(31, 51), 1), "1d20+30"),
    ],
)
def test_a_number_that_is_off_by_any_amount(query, chances, fitting):
    log = next(logs(Roller(query, chances), 20_000, 1))
    assert checked(query, log).json()["suspects"][0]["query"] == fitting


def test_a_wrong_number_in_a_user_s_own_rule(run):
    Path("rules.py").write_text(
        "import exactdice\n@exactdice.rule\ndef wild(dice): return dice @ exactdice.d(2)"
    )
    log = {4: 100, 5: 400, 6: 600, 7: 400, 8: 100}
    assert checked("wild 2", log, with_="rules.py").json()["suspects"][0]["query"] == "wild 4"


def fair_d6(size):
    return random.Random(0).choices(range(1, 7), k=size)


def sticky(faces):
    return [faces[i - 1] if i % 5 == 4 else face for i, face in enumerate(faces)]


def alternating(faces):
    """Odd and even take turns, as the low bit of a poor generator does."""
    return [(face - 1) // 2 * 2 + 1 + i % 2 for i, face in enumerate(faces)]


@pytest.mark.parametrize(
    ("reorder", "verdict"),
    [(sorted, "consistent"), (sticky, "inconclusive"), (alternating, "inconclusive")],
)
def test_order_is_no_fault_unless_it_is_asked_for(reorder, verdict):
    faces = reorder(fair_d6(2000))
    without = checked("1d6", faces)
    assert without.verdict == verdict and "--order" in without.text()
    assert checked("1d6", faces, order=True).verdict == "mismatch"


@pytest.mark.slow
def test_independent_rolls_pass_the_test_of_order():
    rng = random.Random(1)
    p_values = [
        checked("1d6", rng.choices(range(1, 7), k=400)).findings.order.p_value for _ in range(200)
    ]
    assert 0 < sum(p < 0.1 for p in p_values) <= stats.binom.ppf(0.99, 200, 0.1)


def test_a_roll_whose_chances_are_known_only_between_bounds():
    found = checked("1d6!*100000-1d6!*99999 vs 1", {"success": 580, "failure": 420})
    assert found.verdict == "consistent"


def test_a_diagnosis_stops_when_its_work_runs_out(monkeypatch):
    log = next(logs(FAULTY["no rerolls"], 5000, 1))
    assert checked(ARETE, log).diagnosis.complete
    monkeypatch.setattr("exactdice.checker.diagnosis._DIAGNOSIS_WORK", 20_000_000)
    assert "Not every mistake was tried" in checked(ARETE, log).text()
