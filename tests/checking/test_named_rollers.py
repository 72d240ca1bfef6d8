"""What each named roller writes today, in made-up logs. None that is fair may be blamed."""

import base64
import html
import json
import random
from urllib.parse import quote

import d20
import pytest

from exactdice import check, odds
from tests.checking.campaigns import opened


def counted(text):
    found = check(opened(text)).json()
    return found["verdict"], found["rolls"], found["skipped"]


def read(text):
    """Each result with its roll, after making sure that no roll contradicts itself."""
    report = check(opened(text))
    assert report.json()["verdict"] != "mismatch"
    samples = report.findings.samples
    return [(str(s.question), result) for s in samples for result in s.counts.elements()]


@pytest.fixture
def throw():
    rng = random.Random(24)
    return lambda number, sides: [rng.randint(1, sides) for _ in range(number)]


def die(sides, faces, *modifiers, kind="Die", **marks):
    results = [{"result": face} for face in faces]
    results[0] |= marks
    return {"class": kind, "faces": sides, "modifiers": modifiers, "results": results}


def roll(formula, total, *terms, kind="Roll"):
    return {"class": kind, "formula": formula, "total": total, "terms": terms}


def database(rolls, content=""):
    messages = (
        {"_id": str(n), "speaker": {}, "content": content, "rolls": [json.dumps(r)] if r else []}
        for n, r in enumerate(rolls)
    )
    return "\n".join(map(json.dumps, messages))


def counted_then_exploded(throw):
    faces = throw(5, 10)
    for face in faces:
        faces += throw(face == 10, 10)
    total = sum(face >= 8 for face in faces[:5]) + sum(faces[5:])
    return roll("5d10cs>=8x=10", total, die(10, faces, "cs>=8", "x=10"))


def ones_rerolled_by_the_system(throw):
    faces = throw(6, 10)
    faces += throw(faces[0] == 1, 10)
    dice = die(10, faces, "cs>=7", rerolled=faces[0] == 1)
    return roll("6d10cs>=7", sum(face >= 7 for face in faces), dice)


def with_advantage(throw):
    faces = throw(3, 20)
    dice = die(20, faces, "adv2", kind="D20Die")
    return roll("1d20adv2 + 5", max(faces) + 5, dice, kind="D20Roll")


def persistent_damage(throw):
    doubled = {"operands": [{"number": 2}, {"term": {"die": die(6, throw(2, 6)), "faces": 6}}]}
    pool = {"class": "InstancePool", "rolls": [roll("", 0, doubled, kind="DamageInstance")]}
    return roll("{(2 * (2d6))[persistent,fire]}", 0, pool, kind="DamageRoll")


def number_lost(throw):
    faces = throw(4, 6)
    return roll("4d6khkl3", max(faces), die(6, faces, "kh", "kl"))


def without_a_total(throw):
    return roll("2d12 + 4", None, die(12, throw(2, 12)))


SYSTEMS = [
    without_a_total,
    ones_rerolled_by_the_system,
    with_advantage,
    persistent_damage,
    number_lost,
]


@pytest.mark.parametrize("make", [counted_then_exploded, *SYSTEMS])
def test_foundry_s_systems_are_fair(throw, make):
    assert counted(database(make(throw) for _ in range(200))) == ("consistent", 200, 0)


@pytest.mark.parametrize("make", SYSTEMS)
def test_a_system_s_loaded_dice_are_caught(throw, make):
    def loaded(number, sides):
        return [max(throw(2, sides)) for _ in range(number)]

    assert counted(database(make(loaded) for _ in range(200)))[0] == "mismatch"


def test_faces_are_tested_where_the_formula_cannot_be_followed():
    rolls = [roll("2d10cs>=8x=10", 0, die(10, [2, 2], "cs>=8", "x=10"))] * 200
    assert any("faces" in line for line in check(opened(database(rolls))).json()["findings"])


def test_foundry_s_own_reroll_is_still_worked_out():
    dice = die(6, [1, 4, 5], "r1", rerolled=True)
    assert counted(database([roll("2d6r1", 10, dice)]))[0] == "mismatch"


def test_a_system_s_fate_dice_are_no_d3():
    fate = roll("4df", 9, die(3, [-1, 0, 0, 1], kind="FateDie"), kind="SkillRoll")
    assert counted(database([fate])) == ("inconclusive", 0, 1)


@pytest.mark.parametrize(
    ("content", "tested", "skipped"),
    [
        ('<div class="roll-result">1</div><div class="roll-die">9</div>', 0, 3),
        ('<ol><li class="roll die d10">9</li></ol>', 0, 3),
        ('<a class="inline-roll roll"><i class="fa-dice-d20"></i>1d6</a>', 0, 0),
        (f'<a data-roll="{quote(json.dumps(roll("1d6", 4, die(6, [4]))))}">4</a>' * 2, 6, 0),
    ],
)
def test_foundry_s_cards(content, tested, skipped):
    assert counted(database([None] * 3, content))[1:] == (tested, skipped)


def test_a_draw_from_a_table_is_no_free_roll():
    draws = [roll("1d10", face, die(10, [face])) for face in [1, 2, 3] * 50]
    assert counted(database(draws, '<div class="table-draw">')) == ("inconclusive", 0, 150)


@pytest.mark.parametrize(
    ("line", "rolls"),
    [
        ("1d20adv + 5 = 13 + 5 = 18", [("2d20kh1+5", 18)]),
        ("3d20dis2 + 5 = 2 + 5 = 7", [("3d20kl1+5", 7)]),
        ("4d6adv = 2 = 2", []),
        ("{1d6[persistent,fire]} = 0 = 0", []),
        ("1d20 + 5 = 13 +", []),
    ],
)
def test_foundry_s_export(line, rolls):
    text = f"[3/2/2024, 6:01:52 PM] Ana\n{line}\n{'-' * 27}\n"
    assert (read(text), counted(text)[2]) == (rolls, 1 - len(rolls))


def roll20_page(*messages):
    return "<html>" + "".join(
        f'<div class="message {kind}">{body}</div>' for kind, body in messages
    )


def test_roll20_s_gm_rolls_and_2024_cards():
    whispered = '<div class="formula">(To GM)rolling d20</div><div class="didroll">19</div>'
    tooltip = 'Rolling 2d20kh1 = (<span class="basicdiceroll dropped">5</span>+'
    tooltip = html.escape(f'{tooltip}<span class="basicdiceroll">13</span>)')
    card = '<rolltemplate class="dnd-2024 dnd-2024--roll">{}</rolltemplate>'
    page = roll20_page(
        ("rollresult private", f'{whispered}<div class="rolled">19</div>'),
        (
            "",
            card.format(f'<span class="rt-formula__evaluated-string" title="{tooltip}">13</span>'),
        ),
        ("", card.format("17")),
        ("general", "Rolling 1d20 now"),
    )
    assert (read(page), counted(page)[2]) == ([("1d20", 19), ("2d20kh1", 13)], 1)
    assert counted(page.replace(">13<", ">5<"))[0] == "mismatch"


@pytest.mark.parametrize(
    ("template", "shown", "verdict"),
    [
        ("check", lambda face: face, "consistent"),
        ("check", lambda face: int(face > 10), "inconclusive"),
        ("check", lambda face: min(face, 17), "inconclusive"),
        ("default", lambda face: min(face, 17), "mismatch"),
    ],
)
def test_a_roll20_sheet_may_show_a_number_of_its_own(throw, template, shown, verdict):
    def message(face):
        tooltip = html.escape(f'Rolling 1d20 = (<span class="basicdiceroll">{face}</span>)')
        inline = f'<span class="inlinerollresult" title="{tooltip}">{shown(face)}</span>'
        return "general", f'<div class="sheet-rolltemplate-{template}">{inline}</div>'

    found, tested, skipped = counted(roll20_page(*map(message, throw(600, 20))))
    assert (found, tested + skipped) == (verdict, 600)


def roll20_data(messages):
    data = base64.b64encode(json.dumps([dict(enumerate(messages))]).encode()).decode()
    return f'<html><script>var msgdata = "{data}";</script>'


def sheet_roll(face, named=(), **more):
    part = {"type": "R", "dice": 1, "sides": 20, "results": [{"v": face}], **more}
    base = {"results": {"total": face, "rolls": [part]}, **dict(named)}
    return {"type": "advancedroll", "content": "<div>card</div>", "rolls": {"Base": base}}


@pytest.mark.parametrize("named", [{}, {"expression": "1d20"}])
def test_roll20_s_2024_sheet(throw, named):
    fair = [sheet_roll(face, named) for face in throw(200, 20)]
    assert counted(roll20_data(fair)) == ("consistent", 200, 0)
    assert counted(roll20_data(fair + [sheet_roll(20, named)] * 60)) == ("mismatch", 260, 0)


def test_roll20_s_data_without_plain_dice_is_counted():
    card = {"type": "advancedroll", "content": '<rolltemplate class="dnd-2024--roll">'}
    messages = [sheet_roll(27, mods={"compounding": {}}), card, {"type": "gmrollresult"}]
    assert counted(roll20_data(messages)) == ("inconclusive", 0, 3)


def discord_page(*messages):
    """As the exporter's minifier leaves it, without the quotes that it can spare."""
    body = "".join(f"<div class=chatlog__message-container>{text}</div>" for text in messages)
    return f"<!DOCTYPE html><style>.chatlog__message {{}}</style><div class=chatlog>{body}</div>"


def test_discord_s_html():
    player = "<span class=chatlog__author>Ana</span>"
    bot = f"{player}<span class=chatlog__author-tag>BOT</span>"
    said = '<div class="chatlog__content chatlog__markdown"><span class=chatlog__markdown-preserve>'
    answer = "<strong>Result</strong>: 2d20kh1 (<s>6</s>, 13)\n<strong>Total</strong>: 13"
    page = discord_page(
        f"{bot}{said}{answer}</span></div>",
        f"<div class=chatlog__reply-content>{answer}</div>{player}{said}1d6 (7) = 7</span></div>",
        f"{bot}<div class=chatlog__embed-field-value>Hit: 1d8 (5) + 3 = <code>8</code></div>",
        f"{said}Bo Request: <code>+d4</code> Roll: <code>[3, 1]</code> = <strong>3</strong></div>",
    )
    assert read(page) == [("2d20kh1", 13), ("1d8+3", 8), ("2d4kh1", 3)]


def test_discord_s_csv_says_what_it_cannot_hold():
    notes = check(opened("AuthorID,Author,Date,Content\n1,Avrae,2024,\n")).json()["notes"]
    assert any("holds no embeds" in note for note in notes)


@pytest.mark.parametrize("is_pasted", [False, True])
@pytest.mark.parametrize(
    "frame",
    [
        "{}",
        "I swing 2 axes ({}) at it (twice)",
        "at 9:30 - (Stealth Check: {})...",
        "**1d4 rounds**: {}",
        "**DEX Save**: {}; Failure!",
    ],
)
def test_avrae_s_own_engine_in_every_frame(frame, is_pasted):
    random.seed(frame)
    formulas = [
        "-(2d8+3)",
        "(2d6[fire]+1[a: b])/2",
        "2d6ro<3",
        "(1d4,1d6)kh1",
        "4d6mi2kh3",
        "1d4e4",
    ]
    results = [d20.roll(formula) for formula in formulas * 3]
    text = "To Hit: 1d20 (4) + 4 = 8\n" + "\n".join(frame.format(r) for r in results)
    text = text.translate(dict.fromkeys(b"*~`")) if is_pasted else text
    assert sorted(total for _, total in read(text)) == sorted([8, *(r.total for r in results)])


@pytest.mark.parametrize(
    ("text", "skipped"),
    [
        ("**Result**: 90d6 (1, 4, 2...\n**Total**: 301", 1),
        ("**Result**: 1d20 (16) + 2", 1),
        ("**Damage**: 1d6 (4) doubled = `8`", 1),
        ("It deals 1d6 damage, and more at 5th level (2d6).", 0),
        ("[19 results omitted for output size.]", 19),
        ("**Result**: 2 + 2\n**Total**: 4\n!r 5d10>=8\n> 1d6 (9) = `9`", 0),
    ],
)
def test_what_is_not_wholly_understood_in_a_channel_is_counted(text, skipped):
    assert counted(f"1d20 (4) = `4`\n{text}") == ("inconclusive", 1, skipped)


@pytest.mark.parametrize(
    ("request_", "dice", "total", "meaning"),
    [
        ("+d20", "`[17, 4]` ~~[4]~~", 17, "2d20kh1"),
        ("-d20 + 3", "`[17, 4]` ~~[17]~~", 7, "2d20kl1+3"),
        ("+d%", "`[7, 2]` ~~[7]~~ + `[5]`", 15, "(2d10kl1-1)*10+1d10"),
        ("dd34", "`[2]` + `[4]`", 24, "1d3*10+1d4"),
        ("attack +5", "`[9]`", 14, "1d20+5"),
        ("2cod9", "`[9, 8, 2]`", 2, "2d10>=8!>=9"),
        ("3wod6", "`[9, 7, 1]`", 1, "3d10>=6f=1"),
        ("ex2", "`[10, 7]`", 3, "p = 2d10; count(p, >=7) + count(p, =10)"),
        ("4df", "`[+, -,  , -]`", -1, "4dF"),
        ("1d6 + 2 * 3", "`[4]`", 18, "(1d6+2)*3"),
        ("1d6 + 3 / 2 - 1", "`[4]`", 2, "floor((1d6+3)/2)-1"),
        ("10 - 1d6 * 2", "`[4]`", 12, "(10-1d6)*2"),
        ("[1d6 + 2 * 3]", "`[4]`", 10, "1d6+6"),
        ("[(1d6 + 2) * 3]", "`[4]`", 18, "(1d6+2)*3"),
        ("[3 + 1d6 / 2]", "`[5]`", 5, "3+floor(1d6/2)"),
        ("[sr3]", "`[6, 5, 2]`", 2, "3d6>=5"),
        ("1d6 - 5 / 2", "`[2]`", -1, None),
        ("2 + 3 + 1d6", "`[2]`", 4, None),
        ("4d6 + 2 t5", "`[1, 2, 3, 4]`", 2, None),
        ("[1d6 - 2 * 3 + 4]", "`[4]`", -6, None),
    ],
)
@pytest.mark.parametrize("is_pasted", [False, True])
def test_dice_maiden_s_aliases_and_sums(request_, dice, total, meaning, is_pasted):
    result = f"Result: `{total}`" if request_.startswith("[") else f"= **{total}**"
    text = f"Ana Request: `{request_}` Roll: {dice} {result}"
    text = text.replace("`", "").replace("**", "").replace("~~", "") if is_pasted else text
    rolls = [(odds(query).distribution, result) for query, result in read(text)]
    assert rolls == ([(odds(meaning).distribution, total)] if meaning else [])
    assert counted(text)[2] == (not meaning)


def test_another_bot_s_marked_total_is_not_taken_for_avrae_s():
    assert read("1d20 (4) = `4`\nAna: 2d6: [3, 4] = `7`") == [("1d20", 4), ("2d6", 7)]


def test_a_line_that_has_lost_its_modifier_is_not_blamed(throw):
    lines = [f"Ana, 2d6 {tuple(throw(2, 6))}" for _ in range(150)]
    assert counted("\n".join([*lines, "Bo, 2d6 (1, 6, 3, 1)"])) == ("consistent", 150, 1)


def chat_log(*messages):
    lines = (f'<font color="#660066">{text}</font> {roll}<br />' for text, roll in messages)
    return "\n".join(["<br />", "<b>Chat log started at 1.2.2020 / 19:00:00</b><br/>", *lines])


@pytest.mark.parametrize(
    ("text", "bracket", "rolls", "skipped"),
    [
        ("[DAMAGE] Spark [TYPE: fire (1d10=4)]", "[1d10 = 4]", [("1d10", 4)], 0),
        ("[DAMAGE] [CRITICAL]", "[d8+2p6+g8+2 = 19]", [("1d8+2d6+1d8+2", 19)], 0),
        ("[ATTACK (M)] [ADV] [DROPPED 7]", "[g20+7 = 17]", [("2d20kh1+7", 17)], 0),
        ("[SAVE] [DIS] [FAILURE]", "[1r20-3 = -1]", [("2d20kl1-3", -1)], 0),
        ("[ATTACK (R)] [ADV] [DIS]", "[d20 = 9]", [("1d20", 9)], 0),
        ("[EFFECTS 1d4] [DIS]", "[1p4+1r20 = 9]", [("1d4+2d20kl1", 9)], 0),
        ("", "[4d6d1 = 14]", [("4d6dl1", 14)], 0),
        ("[ATTACK (M)] [EFFECTS -1d4]", "[1d20+1p4+5 = 4]", [], 1),
        ("[DAMAGE] [MAX]", "[2d6 = 12]", [], 1),
        ("[SKILL] [ACED]", "[1d6 = 9]", [], 1),
        ("[SKILL] [FUMBLE]", "[1d6 = 1]", [("1d6", 1)], 0),
        ("", "[2d6! = 19]", [], 1),
        ("[DAMAGE] [TYPE: fire (7=7)]", "[ = 7]", [], 0),
        ("I got [1d20 = 25]", "", [], 0),
    ],
)
def test_fantasy_grounds(text, bracket, rolls, skipped):
    page = chat_log((f"Ana: {text}", bracket))
    assert (read(page), counted(page)[2]) == (rolls, skipped)


def test_fantasy_grounds_tags_only_the_rolls_that_it_rerolls(throw):
    def damage(who):
        faces = throw(2, 6)
        is_low = who == "Ana" and min(faces) < 3
        total = sum(throw(1, 6)[0] if is_low and face < 3 else face for face in faces)
        return f"{who}: [DAMAGE] Maul{' [REROLL D1=1]' * is_low}", f"[2d6 = {total}]"

    verdict, tested, skipped = counted(chat_log(*map(damage, ["Ana", "Bo"] * 400)))
    assert verdict != "mismatch"
    assert (tested // 10, tested + skipped) == (40, 800)


def test_fantasy_grounds_loaded_dice_are_caught(throw):
    rolls = [("Ana: [CHECK]", f"[1d20+2 = {max(throw(2, 20)) + 2}]") for _ in range(200)]
    assert counted(chat_log(*rolls))[0] == "mismatch"
