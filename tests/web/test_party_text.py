"""Changing the party's TOML."""

import json
import tomllib

import pytest

from exactdice.web.request import respond

TABLE = '''\
# The Thursday table
title = "Thursday"

# Ann leads
[character.Ann]  # since May
Game = "Mage"
# ask about this
dex = 2  # raised
rolls = ["dex vs 6"]

# Our own die
[rule.wild]
roll = """
# no heading follows
2d6"""

# Bo follows
[character.Bo]
game = "mage"
# the end
'''


def change(text, action, /, **details):
    return json.loads(
        respond(json.dumps({"job": "party", "party": text, "action": action, **details}))
    )


def changed(text, action, name, table="character", **details):
    return change(text, action, table=table, name=name, **details)["party"]["text"]


def test_renaming_changes_only_the_heading():
    assert changed(TABLE, "edit", "Ann", rename="Inès Roy") == TABLE.replace(
        "character.Ann", 'character."Inès Roy"'
    )
    assert changed(TABLE, "edit", "wild", "rule", rename="tame") == TABLE.replace("wild", "tame")


@pytest.mark.parametrize(
    "table, name", [("character", "Ann"), ("character", "Bo"), ("rule", "wild")]
)
def test_removing_keeps_every_line_of_comment(table, name):
    text, wanted = changed(TABLE, "remove", name, table), tomllib.loads(TABLE)
    del wanted[table][name]
    assert tomllib.loads(text) == {word: value for word, value in wanted.items() if value}
    for note in (
        "Thursday table",
        "Ann leads",
        "ask about this",
        "own die",
        "Bo follows",
        "the end",
    ):
        assert note in text


def test_a_new_key_stands_with_its_own_character():
    text = changed(TABLE, "edit", "Ann", keys={"levels": 1, "dex": 3, "rolls": None})
    assert text == TABLE.replace('2  # raised\nrolls = ["dex vs 6"]', "3  # raised\nlevels = 1")


def test_a_rule_of_several_lines_is_kept_as_typed():
    keys = {"takes": ["n"], "roll": '# a "die" \\ """\n(n)d6'}
    party = change(TABLE, "put", table="rule", name="many", keys=keys)["party"]
    assert party["text"].startswith(TABLE)
    assert party["rules"][1] == {"name": "many", "title": "", **keys}


def test_a_bracket_inside_a_value_is_no_heading():
    text = 'note = """\n[character.Ann]\n"""\n[character.Ann]\ngame = "mage"'
    assert changed(text, "remove", "Ann") == 'note = """\n[character.Ann]\n"""\n'


@pytest.mark.parametrize(
    "text",
    [
        '[character]\nAnn = {game = "mage"}  # hers\nBo = {game = "mage"}\n',
        '[character]  # hers\nAnn.game = "mage"\nBo.game = "mage"\n',
        '# hers\ncharacter.Ann.game = "mage"\ncharacter.Bo.game = "mage"\n',
        '# hers\ncharacter = {Ann = {game = "mage"}, Bo = {game = "mage"}}\n',
        '# hers\r\n[ character . "Ann" ]\r\ngame = "mage"\r\n[character.Bo]\r\ngame = "mage"',
    ],
)
def test_any_way_of_writing_a_table_can_be_edited(text):
    after = changed(text, "edit", "Ann", rename="Anna", keys={"dex": 3})
    wanted = {"Anna": {"game": "mage", "dex": 3}, "Bo": {"game": "mage"}}
    assert tomllib.loads(after) == {"character": wanted} and "# hers" in after


def test_adding_and_replacing_say_what_would_go():
    other = '[character.ann]\ngame = "mage"\n\n# A newcomer\n[character.Cy]\ngame = "mage"\n'
    added, replaced = (change(TABLE, action, text=other) for action in ("add", "replace"))
    assert [one["name"] for one in added["party"]["characters"]] == ["Bo", "ann", "Cy"]
    assert "# A newcomer\n[character.Cy]" in added["party"]["text"]
    assert added["losses"] == ["Ann", "comments"]
    assert replaced["party"]["text"] == other
    assert replaced["losses"] == ["Ann", "Bo", "the rule wild", "the title", "comments"]
    again = change(TABLE, "add", text=TABLE)
    assert (again["party"]["text"], again["losses"]) == (TABLE, [])


@pytest.mark.parametrize(
    "action, details, said",
    [
        ("put", {"name": "Bo"}, "Two characters"),
        ("edit", {"name": "Ann", "rename": "Bo"}, "Two characters"),
        ("edit", {"name": "Cy"}, "no longer in the party"),
        ("edit", {"name": "Ann", "keys": {"dex": "high"}}, "whole number"),
    ],
)
def test_a_bad_change_is_refused(action, details, said):
    assert said in change(TABLE, action, table="character", **details)["error"]


def test_a_stored_party_with_two_faults_can_be_mended():
    text = '[character.pool]\ngame = "mage"\n[character.skill]\ngame = "mage"\n'
    text = changed(changed(text, "edit", "pool", rename="Paul"), "remove", "skill")
    assert tomllib.loads(text) == {"character": {"Paul": {"game": "mage"}}}


@pytest.mark.parametrize(
    "keys, by, wanted",
    [
        ('game = "mage"\nwounded = true', 1, {"levels": 5}),
        ('game = "mage"\nhealth = 7', 1, {"levels": 1}),
        ('game = "mage"\nLevels = 7', 1, {"Levels": 7}),
        ('game = "mage"', -1, {"levels": 0}),
        ('game = "tribe8"\npenalty = -2', -1, {"penalty": 1}),
        (
            'game = "tribe8"\nfighter = "attack 2+1 damage 9 stamina 25 penalty 1"',
            2,
            {"penalty": 3, "fighter": "attack 2+1 damage 9 stamina 25"},
        ),
    ],
)
def test_a_wound_ends_in_one_key_however_it_was_written(keys, by, wanted):
    table = tomllib.loads(changed(f"[character.Ann]\n{keys}", "wound", "Ann", by=by))
    del table["character"]["Ann"]["game"]
    assert table["character"]["Ann"] == wanted


def test_a_wound_that_is_not_clear_is_told_and_not_guessed():
    text = '[character.Ann]\ngame = "mage"\nwounds = 2'
    assert "not clear as a wound" in change(text, "read")["party"]["characters"][0]["problem"]
    assert "not clear as a wound" in change(text, "wound", name="Ann", by=1)["error"]
