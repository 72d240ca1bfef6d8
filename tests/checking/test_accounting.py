"""A fair roller is never blamed for what was not understood, and every record is counted."""

import random
from itertools import cycle, islice

import pytest
from scipy import stats

from exactdice import ExactDiceError, LimitError, check
from tests.checking.campaigns import damaged, opened

MAIDEN = "Ana Request: `[1d20]` Roll: `[17]` Result: `17`"


def checked(lines, query=None, **options):
    return check(opened("\n".join(lines)), query, **options).json()


def counted(found):
    return found["verdict"], found["rolls"], found["skipped"]


def d20s(count, seed=0):
    return random.Random(seed).choices(range(1, 21), k=count)


@pytest.mark.parametrize(
    "line",
    [
        "Player 4 - 1d20+5 -> 18",
        "STR + 1d20 (4) = 7",
        "2 x 1d6 (4) = 8",
        "half of 8d6 = 7",
        "Ana (advantage): 1d20 (4, 15) = 15",
        "2d6 (6, 6) = 6 (halved)",
        "crit: 2d6 (4, 3) = 14",
        "2d6 (1, 4) gwf = 8",
        "2d6zz1: [1, 4] = 30",
        "1d20 + STR(3) = 23",
        "1d20+5 vs DC (17) = 23",
        "1d20 (1) (-1) = 0",
        "1d20+5 (23)",
        "3d6: [1, 2, 3] = 6 + 2 = 8",
        "1d20: 19 + 5 + 1 = 25",
        "1d20 (3) + 5 and 1d4 (2) = 10",
        "4d10 [9, 3, 2, 8] = 2 successes",
        "4d10 = 1 hit",
        "3d10 vs 7 = 2",
        "2d6 = 8, 5",
        "6d10: [1, 2, 3, 7, 8, 9] successes: 2",
        "2d20 [4, 17] = 17 (keep highest)",
        "1d100 <= 40: 37",
        "1d6 = 3.5",
        "2d6: [3,",
        pytest.param("1d6: " + "[1] " * 2000, id="too long"),
        "1d20+5: [13]+5 = 1",
        "1d20+5 = 1",
        "Ana rolls 1d20 and scores 17",
    ],
)
def test_what_is_not_wholly_understood_is_counted_and_placed(line):
    found = checked(["1d4: [2] = 2", "1d4: [3] = 3", line])
    assert counted(found) == ("inconclusive", 2, 1)
    assert any(note.startswith("Skipped 1 record, at line 3: ") for note in found["notes"])


@pytest.mark.parametrize("line", ["!r 1d20+5 vs 15", "Do I add 1d4 to that?", "12", "HP = 30"])
def test_a_line_with_no_roll_is_not_skipped(line):
    assert counted(checked(["1d4: [2] = 2", line])) == ("inconclusive", 1, 0)


@pytest.mark.parametrize("form", ["1d20+5 [20] MAX = 25", "1d20+5 = 25 slays the orc"])
def test_results_that_may_be_in_unread_lines_are_not_missed(form):
    rolls = d20s(1000)
    lines = [form if n == 20 else f"1d20+5 [{n}] = {n + 5}" for n in rolls]
    assert counted(checked(lines)) == ("inconclusive", 1000 - rolls.count(20), rolls.count(20))
    assert checked([form, *(line for line in lines if line != form)])["verdict"] == "mismatch"


def test_totals_that_seem_cut_short_are_not_missed():
    rolls = d20s(2000)
    lines = [f"1d20: [{n}] = {1 if n == 17 else n}" for n in rolls]
    assert counted(checked(lines)) == ("inconclusive", 2000 - rolls.count(17), rolls.count(17))


def test_words_after_a_table_s_formula_are_not_dropped():
    rows = [f"1d20,{n}" for n in d20s(200)] + ["1d20 halved,0"]
    assert counted(checked(["formula,total", *rows], "1d20")) == ("consistent", 200, 1)


@pytest.mark.parametrize(
    ("headings", "row"),
    [
        ("", "1d20: halved,0"),
        ("", "1d20 # halved,7"),
        (",notes", "1d20,7,with advantage"),
        (",notes", "1d20,33,a crit"),
        (",halved", "1d20,7,yes"),
        (",is_crit,resisted", "1d20,33,true,"),
        (",crit,resisted", "1d20,7,,fire"),
    ],
)
def test_a_remark_in_a_table_may_change_the_roll(headings, row):
    rows = [f"1d20,{n}{',' * headings.count(',')}" for n in d20s(200)]
    assert counted(checked([f"formula,total{headings}", *rows, row])) == ("consistent", 200, 1)


def test_a_doubtful_roll_that_is_not_the_query_s_is_not_unreadable():
    rows = [f"1d20,{n}," for n in d20s(200)] + ["8d6,40,yes"] * 200
    assert counted(checked(["formula,total,crit", *rows], "1d20")) == ("consistent", 200, 200)


def test_a_critical_beside_one_query():
    rows = [f"{n},{'yes' if n == 20 else ''}" for n in d20s(200)] + ["33,yes"]
    assert counted(checked(["total,crit", *rows], "1d20")) == ("consistent", 200, 1)


def test_advantage_and_disadvantage_in_columns_of_their_own():
    found = checked(["formula,adv,dis,total", "1d20,x,,17", "1d20,,x,3", "1d20,,,9"])
    assert {group["query"] for group in found["groups"]} == {"1d20", "2d20kh1", "2d20kl1"}


@pytest.mark.parametrize("formula", ["1d20", "1d20+5"])
def test_a_key_that_first_comes_late(formula):
    early = [f'{{"formula": "1d20+1", "total": {n + 1}}}' for n in d20s(2100)]
    late = f'{{"formula": "{formula}", "modifier": 5, "total": {25 if formula == "1d20" else 6}}}'
    assert counted(checked([*early, late])) == ("consistent", 2101, 0)


@pytest.mark.parametrize(
    ("whole", "cut"),
    [
        ("**Result**: 1d20 (17)\n**Total**: 17", "**Result**: 1d20 (17)\n**Total**: 1"),
        (MAIDEN, MAIDEN[:-2]),
        (MAIDEN, MAIDEN[:-16]),
        (f"[8:00] Ana\n1d4 = 2 = 2\n{'-' * 27}", "(2 + 1d8) * 2 = 1"),
    ],
)
def test_a_named_roller_s_answer_that_is_cut_short(whole, cut):
    assert counted(checked([whole, cut])) == ("inconclusive", 1, 1)


def test_a_first_line_that_is_cut_to_a_bracket_opens_no_json():
    assert counted(checked(["[", "[20:46] Ana: 1d4: [2] = 2"])) == ("inconclusive", 1, 0)


def test_a_sign_before_the_whole_formula():
    found = checked(["Healing: -(2d8 (7, 2) + 3) = -12", "Healing: -(2d8 (7, 2) + 3) = -13"])
    assert found["findings"][1:] == ["Line 2, -(2d8+3): the dice make -12, not -13."]


def test_an_impossible_total_counts_among_lines_that_show_their_dice():
    lines = [f"Ana: 1d20: [{n}] = {n}" for n in d20s(200)]
    assert counted(checked([*lines, "Bo: 1d20 = 27"])) == ("mismatch", 201, 0)


@pytest.mark.parametrize(
    ("unread", "verdict", "said"),
    [
        (7, "consistent", None),
        (8, "consistent", "5%"),
        (49, "consistent", "24%"),
        (50, "inconclusive", "25%"),
    ],
)
def test_the_verdict_says_how_much_it_rests_on(unread, verdict, said):
    lines = [f"1d20 = {n}" for n in d20s(150)] + ["1d20+STR = 9"] * unread
    report = check(opened("\n".join(lines)))
    assert counted(report.json()) == (verdict, 150, unread)
    heading = report.page().heading
    assert f"({said} of all) skipped" in heading if said else "skipped" not in heading


def test_other_rolls_than_the_query_s_are_skipped_but_not_unreadable():
    lines = [f"1d20 = {n}" for n in d20s(150)] + ["1d8 = 3"] * 150
    assert counted(checked(lines, "1d20")) == ("consistent", 150, 150)


@pytest.mark.slow
@pytest.mark.parametrize("with_dice", [True, False])
def test_false_alarms_in_damaged_logs_stay_at_alpha(with_dice):
    found = [checked(damaged(seed, with_dice)) for seed in range(10)]
    assert all(one["verdict"] == "consistent" and one["rolls"] > 130 for one in found)
    assert sum(one["p_value"] < 0.2 for one in found) <= stats.binom.ppf(0.99, 10, 0.2)


@pytest.mark.slow
def test_a_fault_is_still_named_in_a_damaged_log():
    found = checked(damaged(0, True, "advantage reversed"))
    assert found["verdict"] == "mismatch" and "reversed" in found["suspects"][0]["description"]


def in_blocks(rolls, size):
    return [n for start in range(0, len(rolls), size) for n in sorted(rolls[start : start + size])]


@pytest.mark.parametrize(
    ("rolls", "verdict"),
    [
        (list(islice(cycle(range(1, 21)), 600)), "inconclusive"),
        (random.Random(0).sample(range(1, 21), 20) * 30, "inconclusive"),
        (sorted(d20s(600)), "consistent"),
        (sorted(d20s(600), key=str, reverse=True), "consistent"),
        (in_blocks(d20s(600), 100), "consistent"),
        (in_blocks(d20s(600), 6), "consistent"),
    ],
)
def test_an_order_that_is_plainly_not_random(rolls, verdict):
    assert check(rolls, "1d20").verdict == verdict
    assert check(rolls, "1d20", order=True).verdict == "mismatch"


def test_a_modifier_that_repeats_the_formula_s_is_not_added_again():
    rows = [f"1d20+{n % 3 + 3},{n % 3 + 3},{n + 2 * (n % 3 + 3)}" for n in d20s(200)]
    assert checked(["formula,modifier,total", *rows])["verdict"] == "mismatch"


def test_a_column_of_advantage_is_used():
    pairs = zip(d20s(600), d20s(600, 1), cycle(["", "yes"]), strict=False)
    rows = [f"1d20,{mode},{max(a, b) if mode else a}" for a, b, mode in pairs]
    found = checked(["formula,advantage,total", *rows])
    assert {group["query"] for group in found["groups"]} == {"1d20", "2d20kh1"}
    assert counted(found) == ("consistent", 600, 0)
    modes = [row.replace(",yes,", ",advantage,").replace(",,", ",normal,") for row in rows]
    assert checked(["formula,mode,total", *modes])["groups"] == found["groups"]
    bare = ["advantage,total", *(row.removeprefix("1d20,") for row in rows)]
    assert counted(checked(bare, "1d20")) == ("consistent", 300, 300)


@pytest.mark.parametrize("heading", ["modifier", "str", "sides"])
def test_a_column_that_one_query_cannot_use_is_asked_about(heading):
    rows = [f"{index % 5},{n + index % 5}" for index, n in enumerate(d20s(200))]
    with pytest.raises(ExactDiceError, match=f'Column "{heading}" seems to change the roll'):
        checked([f"{heading},total", *rows], "1d20")


def test_a_faulty_total_is_not_passed_over_for_a_sound_column():
    with pytest.raises(ExactDiceError, match="unclear which column"):
        checked(["natural,total", *(f"{n},{n + 40}" for n in d20s(200))], "1d20")


def test_percentile_dice():
    rng = random.Random(0)
    dice = [(f"{rng.randrange(10)}0", rng.randrange(10)) for _ in range(500)]
    for query in ("1d10", "1d10*10"):
        assert counted(checked([tens for tens, _ in dice], query)) == ("consistent", 500, 0)
    table = ["tens,units", *(f"{tens},{units}" for tens, units in dice)]
    assert counted(checked(table, "1d100")) == ("consistent", 500, 0)


def test_a_row_may_be_longer_than_a_line(monkeypatch):
    monkeypatch.setattr("exactdice.limits.LINE_LENGTH", 500)
    monkeypatch.setattr("exactdice.checker.logs.source.BLOCK", 1000)
    rolls = d20s(5000)
    assert (
        checked([", ".join(map(str, rolls))], "1d20")["cells"]
        == check(rolls, "1d20").json()["cells"]
    )


@pytest.mark.parametrize("query", [None, "1d20"])
def test_the_limit_on_formulas(monkeypatch, query):
    monkeypatch.setattr("exactdice.limits.DISTINCT_ROLLS", 10)
    lines = [f"1d6+{n} = {n + 1}" for n in range(1, 12)]
    assert checked(lines[:10])["rolls"] == 10
    with pytest.raises(LimitError, match="number of formulas"):
        checked(lines, query)
