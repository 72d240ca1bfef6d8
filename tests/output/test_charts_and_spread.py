import re
import statistics
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import exactdice


def totals(dice, sides=6):
    return [Fraction(sum(throw)) for throw in product(range(1, sides + 1), repeat=dice)]


@pytest.fixture
def drawn(run, monkeypatch):
    """What a command hands to the template."""

    def command(*arguments):
        sent = []
        monkeypatch.setattr("exactdice.report.plot.typeset", lambda *a: sent.append(a[1]) or b"")
        assert run(*arguments, "--plot", "chart.png").status == 0
        return sent[0], {one["name"]: one["heights"] for one in sent[0]["series"]}

    return command


def test_a_line_for_each_column(drawn):
    chart, series = drawn("table", "1d4+0..2 vs 3..4", "--title", "Bonuses")
    assert (chart["title"], chart["axis"], chart["key"]) == ("Bonuses", "modifier", "target")
    assert (chart["is_lines"], chart["gridlines"][-1]) == (True, "100%")
    assert series == {"3": [0.5, 0.75, 1], "4": [0.25, 0.5, 0.75]}


def test_means_below_zero(drawn):
    chart, series = drawn("table", "1d3-1..4")
    assert (chart["gridlines"][0], chart["gridlines"][-1]) == ("−2", "1")
    assert series == {"mean": [1, 2 / 3, 1 / 3, 0]}


def test_at_least_curves_with_names(drawn):
    chart, series = drawn("compare", "Old rule=1d4", "New=2d2", "--at-least", "--title", "Damage")
    assert (chart["title"], chart["labels"]) == ("Damage", ["1", "2", "3", "4"])
    assert series == {"Old rule": [1, 0.75, 0.5, 0.25], "New": [1, 1, 0.75, 0.25]}


def test_variants_across_one_range(drawn):
    _, series = drawn("compare", "Flat=1d4 vs 1..3", "Bell=2d2 vs 1..3")
    assert series == {"Flat": [1, 0.75, 0.5], "Bell": [1, 1, 0.75]}


def test_a_title_leaves_the_baseline_named():
    assert "Next to 1..2d6" in exactdice.compare("1..2d6", "1..2d8", title="Dice").text()


def test_variants_with_named_outcomes(run, drawn):
    six, four = (f'if 1d{sides} > 1..2 then "hit" else "miss"' for sides in (6, 4))
    changes = exactdice.compare(six, four).json()
    assert changes["columns"] == ["hit", "miss"]
    assert changes["cells"] == [["-1/12", "1/12"], ["-1/6", "1/6"]]
    assert "which outcome" in run("compare", six, four, "--plot", "chart.png").refusal
    assert "which outcome" in run("compare", six, four.replace("miss", "graze")).refusal
    assert drawn("odds", six.replace("1..", ""))[0]["labels"] == ["hit", "miss"]


def test_the_same_roll_twice_is_two_series(drawn):
    assert len(drawn("compare", "1d4", "1d4")[1]) == 2


@pytest.mark.parametrize(
    "command",
    [["table", "1..2d6+1..9"], ["table", "1d6 vs 7..7"], ["odds", "1d6", "--at-least"]],
)
def test_lines_are_drawn(run, command):
    assert run(*command, "--title", "#[a] *b*", "--plot", "a.svg").status == 0
    assert Path("a.svg").read_text("utf-8").startswith("<svg")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["odds", "2d6", "--at-least"], "add --plot"),
        (["odds", 'if 1d2 = 1 then "a" else "b"', "--at-least", "--plot", "a.png"], "Named"),
        (["compare", "1..2d6", "1..2d8", "--at-least", "--plot", "a.png"], "no ranges"),
        (["table", "pool 1..2", "--show", "botch+dice"], "Only outcomes add up"),
    ],
)
def test_refusals(run, command, cause):
    assert cause in run(*command).refusal


def test_the_median_and_the_variance():
    answer = exactdice.odds("3d6")
    assert Fraction(answer.json()["variance"]) == statistics.pvariance(totals(3))
    assert answer.json()["median"] == statistics.median_low(totals(3))
    assert "The median is 10, and the standard deviation is 2.96." in answer.text()


def test_a_sure_result_has_no_spread_to_tell():
    assert "median" not in exactdice.odds("draw(3, {2:3})").text()


def test_a_variance_out_of_reach_is_left_out():
    answer = exactdice.odds("10d10!!>=9kh5 vs 40")
    assert answer.json()["variance"] is None and "deviation" not in answer.text()


def test_grids_of_spread_and_of_several_outcomes():
    def shown(query, show):
        return [Fraction(cell) for (cell,) in exactdice.table(query, show=show).json()["cells"]]

    assert shown("1..3d6", "median") == [statistics.median_low(totals(n)) for n in (1, 2, 3)]
    for dice, sd in enumerate(shown("1..3d6", "sd"), 1):
        assert sd**2 <= statistics.pvariance(totals(dice)) < (sd + Fraction(1, 10**8)) ** 2
    assert shown("pool 1..2", "botch+failure") == [Fraction(1, 2), Fraction(7, 20)]


@pytest.mark.parametrize(
    ("command", "results"),
    [
        (["odds", "8d6"], range(8, 49)),
        (["odds", "1d60"], range(1, 61)),
        (["odds", "1d61"], []),
        (["odds", "20d6", "--every"], range(20, 121)),
        (["compare", "8d6", "4d12"], range(4, 49)),
        (["compare", "1d100", "2d50", "--every"], range(1, 101)),
    ],
)
def test_a_row_for_each_result(run, command, results):
    rows = re.findall(r"(?m)^ +([0-9]+)  +[<>0-9.]+%", run(*command).out)
    assert list(map(int, rows)) == list(results)
