"""The limit on work, as a user meets it: what is refused, in what words, and what lifts it."""

import inspect
import json
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest

import exactdice
from exactdice import ExactDiceError, LimitError, d, limits, odds
from exactdice.cli.commands import every_command
from exactdice.testing import assert_matches
from exactdice.web.request import respond
from tests.manual import ROOT

FIGHTER = "sense 3 attack 3 defense 3 damage 12 stamina 20"
FAR = "10d6! vs 60000"
"""It is refused at once, and answered quickly with more effort."""
CONTEST = "arete 200 against arete 200"
WIDE = "1d1000*1d1000*1d20"
MOST_MEGABYTES = 400

COSTLY = {
    "a long sum": "1000d1000",
    "a sum of endless dice": "1000d1000!",
    "a far tail": "1d6! vs 100000",
    "a product": "1000d1000*1000d1000",
    "a product of endless dice": "1d1000!*1d1000!*1d1000!*1d1000! vs 100000",
    "kept dice": "1000d1000kh500",
    "kept endless dice": "1000d6!!kh500",
    "a pool that grows": "1000d6!kh500",
    "a named pool": "p = 1000d1000; matches(p) * highest(p, 500)",
    "a Mage pool": "arete 1000 vs 6 need 30000",
    "a Mage contest": "arete 1000 against arete 1000",
    "best play in Mage": "arete 1 need 100000 reroll best",
    "best play in Tribe 8": "skill 50 vs 90 crit best",
    "a ritual": "arete 1000 extended need 100000",
}


def in_a_fresh_process(program, *arguments):
    line = [sys.executable, "-c", program, *arguments]
    return subprocess.run(line, cwd=ROOT, capture_output=True, text=True, check=True).stdout


def refusal(job, *arguments, **options):
    with pytest.raises(LimitError) as raised:
        job(*arguments, **options)
    return str(raised.value)


def offered(message):
    return int(re.search(r"allow\s+more\s+with\s+--effort\s+([0-9]+)", message)[1])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It reads Linux's count of memory.")
@pytest.mark.parametrize("query", COSTLY.values(), ids=COSTLY)
def test_a_costly_query_is_refused_in_little_memory(query):
    program = f"""
import resource, sys, exactdice
resource.setrlimit(resource.RLIMIT_DATA, [{MOST_MEGABYTES} << 20] * 2)
try:
    exactdice.odds(sys.argv[1])
except exactdice.LimitError as error:
    print(error)
"""
    said = in_a_fresh_process(program, query)
    assert re.match(r'Working out .*"[^"]+".* exactly is past the limit on work\.', said)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "step"),
    [
        (["odds", FAR], "10d6!"),
        (["odds", CONTEST, "--json"], "arete 200"),
        (["table", "10d6! vs 59999..60000"], "10d6!"),
        (["table", "arete 951..1000 against arete 951..1000"], "arete 1000"),
        (["compare", "1d6 vs 3", FAR], "10d6!"),
        (["formula", "35d10!!kh5"], "35d10!!kh5"),
        (["turn", "--dex", "2", "pool 3", "pool 1000 against dodge 1000"], "pool"),
        (["verify", "bot.py:roll", FAR], "10d6!"),
        (["check", "log.txt", FAR], "10d6!"),
        (["cards", "deck.toml"], "10d6!"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_refusal_names_the_costly_step_and_the_flag(run, line, step):
    Path("bot.py").write_text("def roll(r): return r.randint(1, 2)")
    Path("log.txt").write_text("35\n" * 10)
    Path("deck.toml").write_text(
        '[[card]]\ntitle = "Far"\n[[card.grid]]\nquery = "10d6! vs 59999..60000"'
    )
    said = run(*line).refusal
    assert step in re.search("Working out (.*) exactly", said)[1]
    assert offered(said) > 1


@pytest.mark.slow
def test_the_effort_that_a_refusal_offers_gives_the_right_answer():
    dice, sides, target = 1000, 200, 100_000
    query = f"{dice}d{sides} vs {target}"
    # The ways to fall short, by inclusion and exclusion on the dice that would pass their top face.
    short = sum(
        (-1) ** over * comb(dice, over) * comb(target - 1 - over * sides, dice)
        for over in range((target - 1 - dice) // sides + 1)
    )
    answer = odds(query, effort=offered(refusal(odds, query)))
    assert answer.outcomes["failure"] == Fraction(short, sides**dice)


def test_a_further_refusal_offers_more_than_was_given():
    assert offered(refusal(odds, "1000d1000kh500", effort=10)) > 10


def test_effort_is_not_offered_where_none_would_do():
    assert "--effort" not in refusal(odds, "1001d6")
    assert "--effort" not in refusal(exactdice.formula, "1d6!*1d6!")
    assert "--effort" not in refusal(odds, d(6).explode(), vs=10**9)
    assert "--effort" not in refusal(d(6).explode().at_least, 10**9)


def test_a_part_that_is_left_out_says_what_effort_brings_it_back():
    query = "arete 20 vs 6 need 5"
    assert "left out" not in odds(query, effort=offered(odds(query).text())).text()


def test_every_command_and_function_takes_an_effort(run):
    for name in every_command().keys() - {"completion"}:
        assert "--effort N" in run(name, "--help").out
    jobs = [getattr(exactdice, name) for name in every_command().keys() - {"completion", "web"}]
    for job in [*jobs, assert_matches]:
        assert inspect.signature(job).parameters["effort"].default == 1
    for job in jobs:
        with pytest.raises(ExactDiceError, match="effort must be from 1"):
            job(effort=0)


@pytest.mark.parametrize("effort", [0, -1, limits.EFFORT + 1, 2.5, "10", True, None])
def test_an_effort_is_a_whole_number_within_its_limit(effort):
    with pytest.raises(ExactDiceError, match="The effort must be"):
        odds("1d6", effort=effort)


def test_the_command_that_made_a_table_keeps_its_effort(run):
    made = run("table", "10d6! vs 60000..60000", "--effort", "10").out
    assert made.rstrip().endswith("--effort 10")
    assert "--effort" not in run("table", "1..2d6").out


def test_a_report_keeps_its_effort_for_later_even_in_another_thread():
    rolls = "1d6", WIDE
    assert "--effort" in refusal(lambda: exactdice.compare(*rolls).text())
    report = exactdice.compare(*rolls, effort=20)
    with ThreadPoolExecutor(1) as pool:
        assert "at least" in pool.submit(report.text).result()


def test_an_answer_keeps_its_effort_through_pickle():
    answer = pickle.loads(pickle.dumps(odds("arete 20 vs 6 need 5", effort=50)))
    assert "left out" not in answer.text()


def test_effort_ends_with_its_call():
    odds(FAR, effort=10)
    assert offered(refusal(odds, FAR)) == offered(refusal(odds, FAR, effort=1))


def test_a_simulator_that_asks_for_odds_has_the_effort_of_verify(run):
    Path("bot.py").write_text(
        f"import exactdice\nexactdice.odds({FAR!r})\ndef roll(r): return r.randint(1, 2)"
    )
    assert "--effort 10" in run("verify", "bot.py:roll", "1d2").refusal
    assert run("verify", "bot.py:roll", "1d2", "--effort", "10").status == 0


def test_assert_matches_takes_an_effort():
    assert "--effort" in refusal(assert_matches, ["failure"] * 200, FAR)
    assert_matches(["failure"] * 200, FAR, effort=10)


def on_the_page(*queries, least=1):
    return json.loads(respond(json.dumps({"job": "ask", "queries": queries}), least))


@pytest.mark.parametrize(
    "queries",
    [
        [f"{FAR} --effort 10"],
        [f"odds --effort=10 {FAR}"],
        [f"{FAR} --effort 10", "1d6 vs 3"],
        [f'duel "A={FIGHTER}" "B={FIGHTER}" --effort 2'],
    ],
)
def test_effort_may_be_typed_on_the_page(queries):
    assert on_the_page(*queries)["title"]


def test_the_page_has_its_server_s_effort_unless_more_is_typed():
    assert on_the_page(FAR)["effort"] == 10
    assert on_the_page(FAR, least=10)["title"]
    assert "whole number" in on_the_page("1d6 --effort lots")["error"]
    assert "left out" not in str(on_the_page("arete 20 vs 6 need 5 --effort 50"))


PRINTED = """
import sys, exactdice
try:
    answer = exactdice.odds(sys.argv[1])
    print(answer.text() if sys.argv[2] == "text" else answer.json())
except exactdice.LimitError as error:
    print(error)
"""


def printed(query, form):
    try:
        return f"{getattr(odds(query), form)()}\n"
    except LimitError as error:
        return f"{error}\n"


@pytest.mark.slow
@pytest.mark.parametrize(
    "query",
    [
        "arete 1000 vs 6 need 22000",
        CONTEST,
        "arete 100 need 300 reroll best",
        FAR,
    ],
)
def test_a_warm_process_refuses_what_a_fresh_one_does(query):
    fresh = in_a_fresh_process(PRINTED, query, "text")
    assert "past the limit on work" in fresh
    odds(query, effort=20)
    assert printed(query, "text") == fresh


@pytest.mark.slow
@pytest.mark.parametrize("query", ["1000d150 vs 1100", "floor(40d333!*333/6) vs 100"])
def test_an_answer_prints_the_same_whatever_was_printed_before(query):
    text, data = printed(query, "text"), printed(query, "json")
    answer = odds(query)
    assert [f"{form()}\n" for form in (answer.json, answer.text, answer.json)] == [data, text, data]
