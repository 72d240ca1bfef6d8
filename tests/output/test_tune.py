import shlex
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import exactdice
from exactdice import ExactDiceError

EMBER = """
[rule.ember]
title = "Ember dice"
takes = ["skill", "heat", "tn"]
roll = '''t = highest((skill + heat)d6, 2);
if t >= tn + 3 then "hit" else if t >= tn then "partial" else "miss"'''
"""
WILD = """
import exactdice

@exactdice.rule
def wild(dice, bonus):
    return dice @ exactdice.d(4) + bonus
"""


@pytest.fixture
def files(run):
    Path("ember.toml").write_text(EMBER, "utf-8")
    Path("wild.py").write_text(WILD, "utf-8")
    return ["ember.toml", "wild.py"]


def best(report):
    return [(one["values"], one["got"]) for one in report["best"]]


def test_one_blank(run):
    ran = run("tune", "arete 3 vs ?", "--want", "50%", "--json")
    assert best(ran.json) == [
        ([8], ["10759/20000"]),
        ([9], ["39007/100000"]),
        ([7], ["65403/100000"]),
        ([6], ["74431/100000"]),
        ([10], ["20439/100000"]),
    ]
    assert (ran.json["best"][0]["query"], ran.json["tried_all"]) == ("arete 3 vs 8", True)


def test_two_ranges_and_two_wants(run):
    wants = "--want", "success=65%", "--want", "botch=10%"
    assert best(run("tune", "pool 2..8 vs 5..9", *wants, "--json").json) == [
        ([3, 7], ["163/250", "103/1000"]),
        ([2, 6], ["13/20", "9/100"]),
        ([5, 8], ["16227/25000", "398/3125"]),
        ([6, 8], ["343359/500000", "60143/500000"]),
        ([4, 7], ["447/625", "927/10000"]),
    ]


def figure(answer, name):
    if name == "mean":
        return answer.distribution.mean()
    return answer.facts.get(name) or sum(answer.outcomes[part] for part in name.split("+"))


@pytest.mark.parametrize(
    ("query", "blanks", "spans", "wants"),
    [
        ("pool {} vs 8", "?", [range(40)], {"success": "9/10"}),
        ("pool {} vs 9", "?", [range(60)], {"botch": "17/100"}),
        ("pool {} vs {}", "? 6..8", [range(30), range(6, 9)], {"success": "4/5", "botch": "1/20"}),
        ("arete {} forces 2 vulgar", "2..7", [range(2, 8)], {"mean_paradox": "1"}),
        ("skill 3 vs {}", "?", [range(1, 20)], {"success": "1/2"}),
        ("skill {}+{} vs 7", "1..4 ?", [range(1, 5), range(9)], {"success": "3/5"}),
        ("1d20+{} vs 100", "?", [range(120)], {"success": "1/3"}),
        ("1d20+{} vs 3", "?", [range(-30, 9)], {"success": "1/3"}),
        ("1d4 vs {}", "?", [range(1, 9)], {"success": "1/2"}),
        ("{}d6 vs 20", "?", [range(9)], {"success": "0"}),
        ("10d6 vs ={}", "?", [range(10, 61)], {"success": "7/100"}),
        ("2d{}", "?", [range(1, 60)], {"mean": "40"}),
        ("5d10>={} vs 2", "?", [range(2, 11)], {"success": "1/2"}),
        ("{}d{}+{}", "1..3 4..6 0..2", [range(1, 4), range(4, 7), range(3)], {"mean": "7"}),
        ("ember heat=1 skill={} tn=9", "?", [range(12)], {"hit+partial": "7/10"}),
        ("wild 3 {} vs 30", "?", [range(40)], {"success": "1/2"}),
    ],
)
def test_against_a_plain_scan(files, query, blanks, spans, wants):
    def scanned(cell):
        answer = exactdice.odds(query.format(*cell).replace("+-", "-"), with_=files)
        got = [figure(answer, name) for name in wants]
        distance = sum(abs(g - Fraction(w)) for g, w in zip(got, wants.values(), strict=True))
        return distance, list(cell), list(map(str, got)), answer.query

    found = exactdice.tune(query.format(*blanks.split()), wants, with_=files).json()["best"]
    expected = sorted(map(scanned, product(*spans)))[:5]
    assert [(one["values"], one["got"], one["query"]) for one in found] == [e[1:] for e in expected]


@pytest.mark.parametrize(
    ("query", "want", "sentence"),
    [
        ("2d6 vs ?", "50%", "50% lies between target 7 (58.33%) and 8 (41.67%)."),
        ("2d6 vs ?", "0.5", "A rule that turns back unseen could hide one"),
        (
            "1d20 vs 5..15",
            "1/2",
            "Target 11 gives exactly 50%, next to 10 (55.00%) and 12 (45.00%).",
        ),
        ("1..3d6", "mean=20", "All that were tried are below 20."),
        ("pool 4 action 1..3 of 2", "50%", "Some values were left out, such as action 3."),
    ],
)
def test_what_it_says(run, query, want, sentence):
    assert sentence in run("tune", query, "--want", want).prose


def test_only_a_search_that_skips_values_says_so():
    assert "skipping" not in exactdice.tune("1d6+? vs 5", "50%").text()
    assert "skipping" in exactdice.tune("20d6 vs ?", "50%").text()


def test_a_search_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr("exactdice.limits.GRID_WORK", 160_000_000)
    assert "cut the search short" in exactdice.tune("1d1000 vs ?", 0.5).text()


def test_another_roller_s_notation():
    found = exactdice.tune("1d20+? vs 5", "50%", dialect="foundry").json()
    assert best(found)[0] == ([-6], ["1/2"])


@pytest.mark.parametrize(
    ("said", "query", "want"),
    [
        ("what difficulty makes arete 3 a coin flip?", "arete 3 vs ?", "50%"),
        ("how many dice for 90% at difficulty 8", "pool ? vs 8", "90%"),
        ("what skill do I need to beat threshold 6 half the time", "skill ? vs 6", "50%"),
        ("what difficulty gives pool 5 a 10% chance of botching", "pool 5 vs ?", "botch=10%"),
        ("how many dice to average 3 successes at difficulty 6", "pool ? vs 6", "mean=3"),
        ("what dc makes 1d20+5 a coin flip", "1d20+5 vs ?", "50%"),
        ("how many d6 for 1 in 3 vs 20", "?d6 vs 20", "1/3"),
        ("what tn makes ember skill=2 heat=1 vs <>miss 50/50", "ember 2 1 ? vs <>miss", "50%"),
        ("2d6 vs ?", "2d6 vs ?", "50%"),
    ],
)
def test_odds_offers_a_command_that_answers(run, files, said, query, want):
    flags = "--with", files[0], "--json"
    offer = shlex.split(
        run("odds", said, *flags).refusal.partition('Try "exactdice ')[2].rpartition('"')[0]
    )
    assert best(run(*offer, *flags).json) == best(run("tune", query, "--want", want, *flags).json)


def test_tune_answers_a_question_in_words(run):
    said = "what threshold gives skill 3 even odds"
    assert best(run("tune", *said.split(), "--json").json)[0] == ([5], ["91/216"])


def test_elsewhere_a_question_mark_is_only_that():
    assert exactdice.odds("what is the average of 2d20kh?").query == "2d20kh1"


@pytest.mark.parametrize(
    ("query", "wants", "cause"),
    [
        ("arete 3 vs 6", "50%", "one to three ranges"),
        ("1..2d4..5+1..2 vs 3..4", "50%", "one to three ranges"),
        ("arete 3 vs ?", (), "Give a --want"),
        ("arete 3 vs ?", "50", "from 0% to 100%"),
        ("arete 3 vs ?", "1/0", "A want is such as"),
        ("arete 3 vs ?", "botc=5%", 'Did you mean "botch"'),
        ("?d6", "50%", "give the roll a target"),
        ("arete 3 ? vs 6", "50%", "is not understood"),
        ("attack ? vs 6", "50%", '"pool ? vs 6" for Mage'),
        ("what difficulty gives pool 5 a 90% chance of not botching", (), "Say which"),
    ],
)
def test_refusals(query, wants, cause):
    with pytest.raises(ExactDiceError) as refusal:
        exactdice.tune(query, wants)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    "query",
    [
        'ember tn=8 heat=0 skill=1..2 vs <>"miss"',
        'ember 1..2 0 8 vs ={"hit", "partial"}',
        "ember heat = 0, 1..2, 8 vs <>miss",
    ],
)
def test_a_kept_rule_s_arguments_and_targets(files, query):
    table = exactdice.table(query, with_=files)
    assert table.json()["cells"] == [["0"], ["5/12"]]
    assert "Ember dice" in table.text() and "Each call" not in table.text()


@pytest.mark.parametrize(
    ("query", "cause"),
    [("ember skill=2 skill=3", "given twice"), ("ember skil=2 1 8", "no argument of ember")],
)
def test_a_kept_rule_s_wrong_names(run, files, query, cause):
    assert cause in run("odds", query, "--with", files[0]).refusal
