"""The one function behind the page, with no browser."""

import builtins
import io
import json
import os
import re
import tomllib
from base64 import b64encode
from pathlib import Path

import pytest

from exactdice.web.request import respond
from exactdice.web.site import site_files
from tests.web.samples import PARTY, log_of

SITE = json.loads(site_files()["site.json"])
RULES = """
[rule.die]
roll = "1d6"
[rule.twice]
roll = "die() + die()"
[rule.secret]
roll = "1d4"
"""


def reply(job, **details):
    return json.loads(respond(json.dumps({"job": job, **details})))


def ask(*queries, **details):
    return reply("ask", queries=queries, **details)


@pytest.mark.parametrize("example", SITE["examples"], ids=lambda example: example["name"])
def test_the_examples_are_answered(example):
    assert ask(*example["queries"])["title"]


@pytest.mark.slow
def test_each_example_of_the_guide_is_read_as_the_page_offers_it():
    rules = [r for guide in SITE["guides"] for part in guide["sections"] for r in part["rules"]]
    offered = [rule["example"] for rule in rules if rule["example"]]
    assert len(offered) > 0.9 * len(rules)
    assert [typed for typed in offered if "error" in ask(typed)] == []


@pytest.mark.parametrize(
    "typed",
    [
        "2d6 vs 7",
        "odds 2d6 vs 7",
        "exactdice odds '2d6 vs 7'",
        "Odds “2d6 vs 7”",
        "table = 2d6; table vs 7",
        "odds --dialect=foundry /r 2d6 vs 7",
    ],
)
def test_a_query_may_be_a_command_line(typed):
    assert ask(typed)["figures"][0]["exact"] == "7/12"


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("/r 5d10>7", 'set "Roller" to Roll20'),
        ("odds --dialect avrae max(1d6, 1d8)", 'set "Roller" to None'),
        ("pool frobnicate zorp", '"Guide" lists the words'),
        ("turn dex 3 firearms 4", 'Say turn "dex 3" "firearms 4"'),
        ("tune 2d6", 'Give a "Want"'),
        ("1000d1000kh500", 'tap "Keep going"'),
    ],
)
def test_advice_names_a_control(typed, advice):
    assert advice in ask(typed)["error"]


def test_the_command_line_still_hears_of_flags(run):
    ask("/r 5d10>7")
    assert "add --dialect roll20" in run("odds", "/r 5d10>7").refusal


def test_the_guide_s_words_hold_no_flag():
    rules = [r for guide in SITE["guides"] for part in guide["sections"] for r in part["rules"]]
    assert [rule["text"] for rule in rules if re.search(r"--[a-z]|\$", rule["text"])] == []


def test_only_a_reply_that_left_work_undone_offers_more():
    assert ask("1000d1000kh500")["effort"] > 1
    assert "effort" not in ask("1001d6") | ask("1d6")


@pytest.mark.parametrize(
    "typed",
    [
        "tune 'pool 3 vs ?' --want 50% --want failure=40%",
        "what difficulty makes pool 3 a coin flip",
    ],
)
def test_tune_may_be_typed_or_spoken(typed):
    assert "The nearest is: pool 3 vs 8" in ask(typed)["blocks"][0]["lines"]


def test_a_line_s_scale_spans_its_figures():
    chart = ask("1d2-3..0")["chart"]
    heights = [point["height"] for point in chart["series"][0]["points"]]
    assert [mark["text"] for mark in chart["marks"]] == ["-2", "-1", "0", "1", "2"]
    assert sorted(heights) == [(mean + 2) / 4 for mean in (-1.5, -0.5, 0.5, 1.5)]


def check(*logs, **details):
    names, files = [f"{n}.txt" for n in range(len(logs))], [b64encode(b).decode() for b in logs]
    return reply("check", names=names, files=files, **details)


def test_a_log_that_is_chosen_twice_counts_once():
    assert check(log_of(sides=6), log_of(sides=6)) == check(log_of(sides=6))


@pytest.mark.parametrize(
    ("logs", "switches", "problem"),
    [
        ([b"3\n4\n", b"5\n6\n"], ["counts"], "0.txt: A bare list of counts"),
        ([b"success\n1\n0\n", b"failure\n0\n1\n"], [], "different headings"),
        ([b"3\n4\n", b"5\nlost\n6\n"], [], "1.txt: Line 2"),
    ],
)
def test_logs_that_cannot_be_put_together(logs, switches, problem):
    assert problem in check(*logs, queries=["1d4 vs 3"], switches=switches)["error"]


def test_a_skill_may_have_a_command_s_name(run):
    chance = run("odds", "skill 2+1 vs 5", "--json").json["outcomes"]["success"]
    assert ask("melee 2+1 vs 5")["figures"][0]["exact"] == chance


def test_bounds_never_pass_for_exact_figures():
    assert ask("35d10!!kh5")["figures"][0]["exact"].startswith("between ")
    assert ask("1d6!*1d6! against 1d8!")["figures"][0]["exact"].startswith("at least ")


@pytest.mark.parametrize(
    ("queries", "number", "marked"),
    [
        (["Arete 4 vs 6 Wilpower"], 0, "Wilpower"),
        (["arete 4 vs 11"], 0, "vs 11"),
        (["# 🎲\na = 1d6;\na + bb"], 0, "bb"),
        (["odds 'a = 1d6; a + bb'"], 0, "bb"),
        (["2d6", "arete 3 rerol best"], 1, "rerol"),
    ],
)
def test_an_error_has_its_place(queries, number, marked):
    found = ask(*queries)
    assert (found["query"], queries[number][slice(*found["span"])]) == (number, marked)


@pytest.mark.parametrize(
    "typed",
    [
        "verify rules.py:wild 1d6",
        "exactdice check rules.py 1d6",
        "cards mage -o out",
        "odds wild --with rules.py",
        "odds 1d6 --plot out.svg",
        "table 1..2d6 -o out.csv",
        "table 1..2d6 --output=out.csv",
        "turn --dex 2 'pool 3' --with_ rules.py",
    ],
)
def test_no_line_names_a_file(run, typed):
    Path("rules.py").write_text("open('ran', 'w')")
    assert "page" in ask(typed)["error"] or "cannot be typed" in ask(typed)["error"]
    assert os.listdir() == ["rules.py"]


def test_no_job_opens_a_file_of_the_user_s(run, monkeypatch):
    Path("mine.toml").write_text(PARTY, "utf-8")
    opened, real = [], io.open

    def watched(file, *arguments, **settings):
        opened.append(Path(str(file)).resolve())
        return real(file, *arguments, **settings)

    for module in (builtins, io):
        monkeypatch.setattr(module, "open", watched)
    assert "must be one of" in reply("cards", deck="mine.toml", format="html")["error"]
    assert "not valid TOML" in ask("1d6", party="mine.toml")["error"]
    assert "not valid TOML" in reply("cards", party="mine.toml", format="html")["error"]
    log = b64encode(log_of(sides=6)).decode()
    assert reply("check", names=["mine.toml"], files=[log])["verdict"] == "consistent"
    assert not [path for path in opened if path.is_relative_to(Path.cwd())]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "[" * 100_000,
        b"\xff",
        '{"job": "verify"}',
        '{"job": "ask"}',
        '{"job": "ask", "queries": [1]}',
        '{"job": "ask", "queries": "1d6"}',
        '{"job": "ask", "queries": ["1d6"], "with_": "rules.py"}',
        '{"job": "ask", "queries": ["1d6"], "dialect": "none"}',
        '{"job": "ask", "queries": ["turn --dex"]}',
        '{"job": "ask", "queries": ["odds \'1d6"]}',
        '{"job": "table", "queries": ["1d6"], "format": "csv"}',
        '{"job": "table", "queries": ["1..2d6"], "format": "../x"}',
        '{"job": "check"}',
        '{"job": "check", "names": ["a"], "files": ["é"]}',
        '{"job": "party", "action": "put", "table": "rule", "keys": {"roll": {}}}',
        '{"job": "party", "party": "character = 1"}',
        '{"job": "party", "action": "add"}',
    ],
    ids=lambda text: repr(text[:60]),
)
def test_a_bad_request_gets_one_line(text):
    assert len(json.loads(respond(text))["error"].splitlines()) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_party_is_read_as_it_was_saved(encoding):
    saved = b64encode(PARTY.replace("\n", "\r\n").encode(encoding)).decode()
    assert reply("party", action="add", file=saved)["party"]["text"] == PARTY


def test_an_excerpt_has_the_rules_that_a_rule_calls():
    text = reply("excerpt", party=PARTY + RULES, queries=["twice() vs 7"])["text"]
    assert {name: set(table) for name, table in tomllib.loads(text).items()} == {
        "rule": {"die", "twice"}
    }
    assert ask("twice() vs 7", party=text)["figures"][0]["exact"] == "7/12"
