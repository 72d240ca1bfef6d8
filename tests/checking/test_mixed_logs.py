import json
import random
import re
import tracemalloc
from pathlib import Path

import pytest
from scipy import stats

from exactdice import ExactDiceError, check
from tests.checking import campaigns
from tests.checking.campaigns import FAULTS, SHAPES, campaign, formula, log, opened, saved

WITH_DICE = [shape for shape in SHAPES if shape not in ("CSV", "xlsx", "Foundry, export")]


def checked(text, query=None, **options):
    return check(opened(text), query, **options).json()


def rolls_in(text, query=None, **options):
    """How often each roll gave each result."""
    samples = check(opened(text), query, **options).findings.samples
    return {str(sample.question): dict(sample.counts) for sample in samples}


@pytest.mark.slow
@pytest.mark.parametrize("shape", SHAPES)
def test_a_fair_campaign_in_every_shape(run, shape):
    report = check(saved(log(shape, 300)))
    found, rolls = report.json(), list(campaign(300, dialect=SHAPES[shape][0]))
    assert (found["verdict"], found["rolls"], found["skipped"]) == ("consistent", 300, 0)
    plain_d20 = sum(roll.thrown[0].group == (1, 20, "") for roll in rolls)
    assert found["groups"][0] == {"query": "1d20", "rolls": plain_d20, "verdict": "consistent"}
    samples = report.findings.samples
    assert not any(sample.is_unfollowed for sample in samples)
    totals = sum(result * n for sample in samples for result, n in sample.counts.items())
    assert totals == sum(roll.total for roll in rolls)


@pytest.mark.slow
@pytest.mark.parametrize("shape", [*WITH_DICE, "Foundry, export"])
def test_one_wrong_total_is_certain(run, shape):
    dialect, write = SHAPES[shape]
    rolls = list(campaign(40, dialect=dialect))
    index = next(i for i, r in enumerate(rolls) if formula(r) == "1d8 + 2d6 + 3" and r.total > 6)
    rolls[index] = rolls[index]._replace(total=rolls[index].total - 1)
    done = run("check", saved(write(rolls)))
    assert done.status == 1
    assert f"the dice make {rolls[index].total + 1}, not {rolls[index].total}" in done.prose
    if line := re.search(r"Line ([0-9]+)", done.prose):
        near = Path("log").read_text("utf-8").split("\n")[int(line[1]) - 1]
        assert re.search(r"1d8 ?(\(\W*[0-9]\W*\) )?\+ ?2d6", near)


@pytest.mark.slow
@pytest.mark.parametrize("fault", FAULTS)
def test_each_fault_is_named_first(fault):
    shape = "CSV" if fault.startswith(("advantage", "reroll")) else "Foundry, new"
    found = checked(log(shape, 4000 if fault.startswith(("d20 r", "one", "re")) else 500, 1, fault))
    assert found["verdict"] == "mismatch" and FAULTS[fault] in found["suspects"][0]["description"]


def test_only_the_faulty_roll_is_blamed():
    groups = checked(log("Roll20, page", 600, fault="no explosions"))["groups"]
    assert [group["query"] for group in groups if group["verdict"] == "mismatch"] == ["1d6!"]


@pytest.mark.slow
def test_false_alarms_in_fair_campaigns_are_no_commoner_than_alpha():
    logs = (log("a bot's lines", 200, seed) for seed in range(30))
    alarms = sum(checked(text, order=True)["p_value"] < 0.4 for text in logs)
    assert 0 < alarms <= stats.binom.ppf(0.99, 30, 0.4)


@pytest.mark.slow
def test_a_loaded_die_is_found_in_rolls_that_are_each_too_rare():
    rng = random.Random(0)
    pools = [[rng.choice([1, 2, 3, 4, 5, 6, 6]) for _ in range(n % 40 + 2)] for n in range(120)]
    with_dice = checked("".join(f"{len(p)}d6: {p} = {sum(p)}\n" for p in pools))
    assert with_dice["findings"][0].startswith("The faces of the d6 are off, with too many of 6")
    totals = checked("".join(f"{len(p)}d6,{sum(p)}\n" for p in pools))
    assert totals["verdict"] == "mismatch" and "taken together" in totals["findings"][0]


def test_faces_can_be_off_where_totals_are_not():
    rng = random.Random(0)
    totals = [rng.randint(1, 6) + rng.randint(1, 6) for _ in range(400)]
    text = "".join(f"2d6: [{t // 2}, {t - t // 2}] = {t}\n" for t in totals)
    assert checked(text, "2d6")["verdict"] == "mismatch"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "rolls"),
    [
        ("1d20 (13) + 5 -> 18", {"1d20+5": {18: 1}}),
        ("2d6 (3, 3)", {"2d6": {6: 1}}),
        ("rolled a 9 on 2d6+3", {"2d6+3": {9: 1}}),
        ("3d6: [1, 4, 1] = 6; 3d6: [2, 6, 4] = 12", {"3d6": {6: 1, 12: 1}}),
        ("attack 1d20+5 [12] = 17, damage 1d8 [3] = 3", {"1d20+5": {17: 1}, "1d8": {3: 1}}),
        ("1223844626956623491, Player 4, 1d8 (7)|2d6 (3, 3)", {"1d8+2d6": {13: 1}}),
        ("Ana (GM) rolls 1d20 (13) + 5 = 18 vs AC = 15", {"1d20+5": {18: 1}}),
        ("Ana rolled 2d6 + 1: 9", {"2d6+1": {9: 1}}),
        ("1d20+5 = 12 + 5 = 17", {"1d20+5": {17: 1}}),
        ("1d20: [13]+5 = 18", {"1d20+5": {18: 1}}),
        ("seed = 4, 3d6 = 11", {"3d6": {11: 1}}),
        ("4d6: 4+2+5+3 = 14", {"4d6": {14: 1}}),
        ("(1d6+2)*2: ([3]+2)*2 = 10", {"(1d6+2)*2": {10: 1}}),
        ("4d6kh3: [6, 1d, 5, 3] = 14", {"4d6kh3": {14: 1}}),
        ("4d6kh3: [6, 5, 3] = 14", {"4d6kh3": {14: 1}}),
        ("1d6!: [9] = 9", {"1d6!": {9: 1}}),
        ("2d6ro<3: [1ro, 5] = 6", {"2d6ro<3": {6: 1}}),
        ("4d10>=6f=1!: [10!*, 1_, 8*, 6*, 3] = 2", {"4d10>=6f=1!": {2: 1}}),
        ("3d6 (1, 2, 3); 3d6 (4, 5, 6)", {"3d6": {6: 1, 15: 1}}),
        ("3d6!: [2, [6, 3], 4] = 15", {"3d6!": {15: 1}}),
        ("3d6!: [2, 6 -> 3, 4] = 15", {"3d6!": {15: 1}}),
        ("Ana rolled 3d6: 4, 5, 6 = 15", {"3d6": {15: 1}}),
        ("(2D6+3) \uff1e 7[3,4]+3 \uff1e 10", {"2d6+3": {10: 1}}),
        ("Ana: max(2, 1d6) = 2", {"max(2, 1d6)": {2: 1}}),
        ("3d6 (11) + 2 = 13", {"3d6+2": {13: 1}}),
        ("1d100: [60, 6] = 66", {"1d100": {66: 1}}),
        ("1d20+2 with advantage: [3, 18]+2 = 20", {"2d20kh1+2": {20: 1}}),
        ("12:00 Ana: Arete 4 vs 8: [9, 3, 7, 2] = 1", {"arete 4 vs 8": {1: 1}}),
        ("skill 3+1 vs 5 -> 6", {"skill 3+1 vs 5": {6: 1}}),
        ("Bo: 1d20+5 [13] = 18 hit", {"1d20+5": {18: 1}}),
        ("2d6 = 10 hits AC 9", {"2d6": {10: 1}}),
        ("Ana: 1d20+5 [9] = 14 -> miss", {"1d20+5": {14: 1}}),
        ("2d6+3 [4, 5] = 12 -> 11 HP left", {"2d6+3": {12: 1}}),
        ("1d20+5 (3+5) = 8", {"1d20+5": {8: 1}}),
        ("2d6: [4, 2] (+3) = 9", {"2d6+3": {9: 1}}),
        ("Ana pool 5 (diff 7): [10, 2, 1, 6, 4] = 0", {"pool 5 vs 7": {0: 1}}),
        ("1 | pool 5 vs 7 | [4, 4, 10, 3, 9] = 2", {"pool 5 vs 7": {2: 1}}),
        ("| formula | total |\n|---|---|\n| /r 2d6+3 # attack 2 | 9 |", {"2d6+3": {9: 1}}),
        ("player,dice,modifiers,roll\nBo,2d6,3,14", {"2d6+3": {14: 1}}),
        ("formula,dice total,result,total HP\n2d6+3,6,9,40", {"2d6+3": {9: 1}}),
        ("query,difficulty,net\npool 5,7,2", {"pool 5 vs 7": {2: 1}}),
        ("1d20 + 3 + 0.14 = 5.14", {"1d20+3+0": {5: 1}}),
        ("attack 1d20+5: 17, damage 1d8+3: 4", {"1d20+5": {17: 1}, "1d8+3": {4: 1}}),
        ("2d6: 8 | 2d6: 5", {"2d6": {8: 1, 5: 1}}),
        ("Ana rolled\u00a012 (2d6+3)", {"2d6+3": {12: 1}}),
        ("Ana rolled a 12 on 2d6+3!", {"2d6+3": {12: 1}}),
        ("Ana rolled 25 (1d20+5) Critical hit!", {"1d20+5": {25: 1}}),
        ("Ana rolled 12 on 1d20+3 and 7 on 1d8+2", {"1d20+3": {12: 1}, "1d8+2": {7: 1}}),
        ("Ana rolled 19 on 1d20+3 (advantage)", {"2d20kh1+3": {19: 1}}),
        ("Ana rolled 9 on 2d6 + 3 = 12", {"2d6+3": {12: 1}}),
        ("Roll: 1d8 | Dice: [8] | Modifier: +2 | Total: 10", {"1d8+2": {10: 1}}),
        ("1d20+3 modifier: +3 total: 10", {"1d20+3": {10: 1}}),
        ("1d20 [4] minus 3 = 1", {"1d20-3": {1: 1}}),
        ("1d8 [6] + 2 (STR) + 2 (PROF) = 10", {"1d8+2+2": {10: 1}}),
        ("2d6+3: [3, 6] = 9 (+3) = 12", {"2d6+3": {12: 1}}),
        ("2d6 vs 6: [5, 6] = 11", {"2d6 vs 6": {11: 1}}),
        ("1d20+5: [12] = 17, does that hit?", {"1d20+5": {17: 1}}),
        ("Room D4: Ana 2d6+3 = 10", {"2d6+3": {10: 1}}),
        ("Bo rolls 1d20+5 for a total of 14", {"1d20+5": {14: 1}}),
        ("(1d20+1) \uff1e 4", {"1d20+1": {4: 1}}),
        ("1d8+1: [4] = 5, AC 9 -> hit", {"1d8+1": {5: 1}}),
        ("Ana rolls 1d20 [4] modifier -1 total: 3", {"1d20-1": {3: 1}}),
        ("D4rk: 1d20+4: [7]+4 = 11", {"1d20+4": {11: 1}}),
        ("<Bot> d4rk rolled d20+3: 9+3 = 12\n<d4rk> !roll d20+3", {"1d20+3": {12: 1}}),
        ("Bo: 4dF+2 [0 0 + -] = 2\nBo: 4dF+2 (+, +, +, -) = 4", {"4dF+2": {2: 1, 4: 1}}),
        ("Damage: 1d8+1d6+3 -> 4 + 5 + 3 = 12", {"1d8+1d6+3": {12: 1}}),
        ("<d6_dan> rolls 2d8 = 15", {"2d8": {15: 1}}),
        ("**Result**: 1d20 (7) + 5 >= 15\n**Total**: 0", {"1d20+5 >= 15": {0: 1}}),
        ("**Total**: \nAna joins with initiative 1d20 (7) + 2 = `9`", {"1d20+2": {9: 1}}),
    ],
)
def test_a_bot_s_line(line, rolls):
    assert rolls_in(line) == rolls
    assert checked(line)["verdict"] == "inconclusive"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "fault"),
    [
        ("3d6: [7, 1, 2] = 10", "a d6 cannot show 7"),
        ("3d6: [1, 2, 3, 4] = 10", "the 4 dice"),
        ("1d6! (6)", "the 1 die 6"),
        ("3d6+2: 3 + 4 + 2 + 2 = 12", "make 11, not 12"),
        ("Ana rolled 3d6+2: 12 (3, 4, 2)", "make 11, not 12"),
        ("formula,d1,d2,total\n2d6,3,4,8", "make 7, not 8"),
        ("Ana rolls 2d6+3: 7 [3, 4]", "make 10, not 7"),
        ("2d6+3: [3, 4] (total 7)", "make 10, not 7"),
        ("Cy rolled **7** (2d6+3: [3, 4])", "make 10, not 7"),
        ("Cy rolled 2d6+3: [3, 4], result 7", "make 10, not 7"),
        ("` 7 ` ⟵ [4, 3] 2d6 + 3", "make 10, not 7"),
        ("4dF+2 [0 + + -] = 2", "make 3, not 2"),
        ("2d20kh1: [3, 15] = 3", "make 15, not 3"),
        ("2d6ro<3: [1, 2, 5] = 8", "make 6 or 7, not 8"),
        ("floor(2d6/2): [3, 4] = 4", "make 3, not 4"),
        ("**Result**: 5d10k>7 (~~4~~, 7, 8, ~~3~~, ~~6~~)\n**Total**: 15", "make 8, not 15"),
        ("**Result**: 2d6mi3 (**1 -> 3**, 5)\n**Total**: 6", "make 8, not 6"),
    ],
)
def test_a_line_that_contradicts_itself(line, fault):
    found = checked(line)
    assert found["verdict"] == "mismatch" and fault in found["findings"][1]


@pytest.mark.parametrize(
    "line",
    [
        "Ana: 1d20+5 = 27 (bless)",
        "Ana (guidance): 1d20+5 = 27",
        "D4rk vs AC 15: 1",
        "1d20+2: [4]+2 = 12 [reliable talent]",
        "CCB<=50 (1D100<=50) \uff1e 98 \uff1e 失敗",
    ],
)
def test_a_wrong_total_is_not_certain_while_words_are_left_over(line):
    found = checked(f"Bo: 1d20+5 = 12\n{line}")
    assert (found["verdict"], found["rolls"], found["skipped"]) == ("inconclusive", 1, 1)


def test_dice_with_no_formula_are_worked_out_by_the_query():
    for text in ("[1, 2, 3] = 6\n[1, 2, 3] = 7\n", 'dice,total\n"[1, 2, 3]",7\n1 2 4,7\n'):
        assert "Line 2, 3d6: the dice make 6, not 7." in checked(text, "3d6")["findings"]


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "3d6+2 = {total} {dice}",
        "<Ana> 3d6+2 => {dice} => {total}",
        "3d6+2: {dice}+2 = {total} (DC 12)",
        "{dice} + 2 = {total} vs 12",
        "dice={dice} total={total}",
        "Rolled: {dice} Result: {total}",
    ],
)
def test_a_list_of_dice_is_never_cut_into_columns(line):
    throws = [[1, 5, 2], [6, 6, 3], [4, 1, 1]]
    text = "".join(line.format(dice=dice, total=sum(dice) + 2) + "\n" for dice in throws)
    assert rolls_in(text, "3d6+2") == {"3d6+2": {10: 1, 17: 1, 8: 1}}
    wrong = text + line.format(dice=[2, 2, 2], total=9)
    assert "Line 4, 3d6+2: the dice make 8, not 9." in checked(wrong, "3d6+2")["findings"]


@pytest.mark.parametrize("form", ["{}: {}\n", "{},{}\n"])
def test_rolls_in_a_game_s_own_words_are_told_apart(form):
    rows = [("arete 4 vs 6", 2), ("arete 6 vs 8", 5), ("arete 4 vs 6", 0)]
    text = "".join(form.format(*row) for row in rows)
    assert rolls_in(text) == {"arete 4 vs 6": {2: 1, 0: 1}, "arete 6 vs 8": {5: 1}}
    assert rolls_in(text, "arete 4 vs 6") == {"arete 4 vs 6": {2: 1, 0: 1}}


@pytest.mark.parametrize(
    "line",
    [
        "Roll {n} = {net}",
        "Ana (Willpower 2) {dice} = {net}",
        "Cy rolls 3d10 vs 7: {dice} = {net}",
        "Cy at (1, 5) = {net}",
    ],
)
def test_labels_do_not_change_the_roll_that_was_asked(line):
    throws = [([7, 2, 9], 2), ([1, 3, 4], -1), ([8, 6, 5], 1), ([8, 8, 2], 2)]
    text = "\n".join(
        line.format(n=n, dice=dice, net=net) for n, (dice, net) in enumerate(throws, 1)
    )
    assert rolls_in(text, "pool 3 vs 7") == {"pool 3 vs 7": {2: 2, -1: 1, 1: 1}}
    assert checked(text, "pool 3 vs 7")["verdict"] == "inconclusive"


def test_a_face_that_never_comes_is_caught_in_a_short_log():
    # Each of 19 faces comes 16 times, so the chi-squared test alone has p = 0.1 or more.
    found = checked("\n".join(str(1 + 7 * n % 19) for n in range(304)), "1d20")
    assert found["p_value"] == pytest.approx(100 * 20 * 0.95**304)
    assert found["suspects"][0]["query"] == "1d19"


@pytest.mark.slow
@pytest.mark.parametrize(("rerolls", "verdict"), [(1, "consistent"), (99, "mismatch")])
def test_rerolled_dice_with_no_totals(rerolls, verdict):
    source = random.Random(3)

    def die():
        faces = [source.randint(1, 6)]
        while faces[-1] < 3 and len(faces) <= rerolls:
            faces.append(source.randint(1, 6))
        return faces

    found = checked("\n".join(f"2d6ro<3 {(*die(), *die())}" for _ in range(20_000)))
    assert (found["verdict"], found["rolls"]) == (verdict, 20_000)
    assert rerolls == 1 or found["suspects"][0]["query"] == "2d6r<3"


@pytest.mark.slow
def test_a_query_tests_only_its_own_rolls():
    own = sum(formula(roll) == "1d8 + 3" for roll in campaign(2000))
    for shape in ("a bot's lines", "CSV", "Foundry, old"):
        found = checked(log(shape, 2000), "3 + d8")
        assert (found["verdict"], found["rolls"]) == ("consistent", own)
        assert any(f"left out {2000 - own:,} other rolls" in note for note in found["notes"])
    faces_only = checked("1d20 (3)\n2d6 (1, 2)\n1d20 (4)\n", "1d20")
    assert (faces_only["rolls"], faces_only["skipped"]) == (2, 1)
    others = "".join(f"3d100: [1, 2, {n}] = 9\n" for n in range(30)) + "3d6: [1, 2, 3] = 7\n"
    assert "Line 31" in checked(others, "3d6")["findings"][1]
    with pytest.raises(ExactDiceError, match="is none of them"):
        checked(log("CSV", 100), "3d12")


def test_what_cannot_be_tested_is_skipped_and_said():
    text = "formula,total\n1d20,5\n1t[loot],3\n1d20+STR,7\n2+3,5\n,4\n"
    found = checked(text)
    assert (found["rolls"], found["skipped"]) == (1, 3)
    assert any("1d20+STR" in note and "line 4" in note for note in found["notes"])
    assert checked("Ana: 4d10 [9, 3, 2, 8] = 2 successes")["skipped"] == 1
    with pytest.raises(ExactDiceError, match=r"Line 7.*--skip-unreadable"):
        checked(text + "1d20,Nat20\n")
    assert checked(text + "1d20,Nat20\n", skip_unreadable=True)["skipped"] == 4


def test_a_roll_that_fits_in_another_dialect_is_skipped_and_names_the_flag():
    rng = random.Random(1)
    hits = (sum(rng.randint(1, 6) >= 5 for _ in range(2)) for _ in range(300))
    text = "formula,total\n" + "".join(f"2d6>5,{n}\n" for n in hits)
    found = checked(text)
    assert (found["verdict"], found["rolls"], found["skipped"]) == ("inconclusive", 0, 300)
    assert any("--dialect roll20" in note for note in found["notes"])
    assert checked(text, dialect="roll20")["verdict"] == "consistent"
    assert checked("formula,total\n" + "2d6>5,2\n" * 300)["verdict"] == "mismatch"


def test_named_outcomes_with_no_numbers():
    rule = 'r = 1d6; if r >= 6 then "Hit" else if r >= 4 then "near miss" else "miss"'
    assert checked("hit\nnear miss\nNear Miss\nmiss\nmiss\nmiss\n" * 50, rule)["p_value"] == 1
    assert checked("hit\nnear miss\nmiss\n" * 100, rule)["verdict"] == "mismatch"


def test_a_modifier_in_its_own_column():
    text = "die,natural,modifier,total\n" + "d20,13,5,18\nd20,2,-1,1\n"
    assert rolls_in(text) == {"1d20+5": {18: 1}, "1d20-1": {1: 1}}
    assert rolls_in(text, "1d20", column="natural") == {"1d20": {13: 1, 2: 1}}


def test_foundry_s_last_save_of_a_message_counts():
    first, second = (m for m in campaigns.foundry_messages(campaign(2), old=True) if "roll" in m)
    saves = [first, second, second | {"roll": first["roll"]}, {"$$deleted": True, "_id": "m0"}]
    (roll,) = campaign(1)
    text = "".join(json.dumps(save) + "\n" for save in saves)
    assert list(rolls_in(text).values()) == [{roll.total: 1}]
    assert checked(text + '{"_id": "cut', skip_unreadable=True)["skipped"] == 1


def test_dice_maiden_s_sets_and_aliases():
    text = (
        "Ana Request: `[2 4d6 k3]` Rolls:\n`[6, 5, 2, 1]` Result: `13`\n"
        "`[3, 3, 3, 3]` Result: `9`\n"
        "Results Total: `22`\n**Bo** Request: `2 1d6 e`\n**Set 1**: Roll: `[6, 6]` = **12**\n"
        "**Set 2**: Roll: `[2]` = **2**\n**Total: 14**\n"
        "**Bo** Request: `sw8` Roll: `[7]` `[3]` = **7**\n"
    )
    assert rolls_in(text) == {"4d6kh3": {13: 1, 9: 1}, "1d6!o": {12: 1, 2: 1}}
    assert (checked(text)["verdict"], checked(text)["skipped"]) == ("inconclusive", 1)


@pytest.mark.parametrize("text", ["1\n2\n", "[1, 2]", '{"1": 2}', "roll,net\n1,2\n", "hello\n"])
def test_a_log_that_names_no_roll_needs_a_query(text):
    with pytest.raises(ExactDiceError, match="give a query"):
        checked(text)


@pytest.mark.slow
@pytest.mark.parametrize("shape", [shape for shape in SHAPES if "LevelDB" not in shape])
def test_a_damaged_log_is_read_or_refused(shape):
    rng, content = random.Random(0), opened(log(shape, 12)).read()
    for _ in range(8):
        start = rng.randrange(len(content))
        damaged = content[:start] + content[start + rng.choice([1, 9, len(content)]) :]
        try:
            assert checked(damaged)["rolls"] <= 12
        except ExactDiceError as error:
            assert "\n" not in str(error)


@pytest.mark.slow
def test_memory_does_not_grow_with_a_mixed_log(run, monkeypatch):
    monkeypatch.setattr("exactdice.limits.ORDERED_ROLLS", 1000)
    monkeypatch.setattr("exactdice.checker.logs.source.BLOCK", 1 << 14)
    roll = next(m for m in campaigns.foundry_messages(campaign(1)) if "rolls" in m)

    def peak(size):
        name = saved("".join(json.dumps(roll | {"_id": n}) + "\n" for n in range(size)))
        tracemalloc.start()
        try:
            assert check(name).rolls == size
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(4500) * 1.2 > peak(9000)
