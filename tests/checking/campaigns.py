"""Made-up campaigns, with or without a fault, written out in each roller's shape.

The dice are thrown here, by code that shares nothing with the checker.
"""

import base64
import csv
import html
import io
import json
import random
import struct
from pathlib import Path
from typing import NamedTuple

import openpyxl


class Group(NamedTuple):
    number: int
    sides: int
    rule: str = ""


class Thrown(NamedTuple):
    group: Group
    faces: list
    counted: list
    value: int


class Roll(NamedTuple):
    thrown: list
    modifier: int
    total: int


RULES = {
    "ours": {"high": "kh1", "low": "kl1", "explode": "!", "count": ">=8", "reroll": "ro<3"},
    "foundry": {"high": "kh", "low": "kl", "explode": "x", "count": "cs>=8", "reroll": "r<3"},
    "roll20": {"high": "kh1", "low": "kl1", "explode": "!", "count": ">8", "reroll": "ro<2"},
    "avrae": {"high": "kh1", "low": "kl1", "explode": "e6", "reroll": "ro<3"},
    "maiden": {"high": " k1", "low": " kl1", "explode": " ie6", "count": " t8"},
}
MENU = [
    (40, [Group(1, 20)], range(-1, 8)),
    (14, [Group(2, 20, "high")], (2, 5)),
    (5, [Group(2, 20, "low")], (3,)),
    (8, [Group(1, 6, "explode")], (0,)),
    (8, [Group(5, 10, "count")], (0,)),
    (7, [Group(2, 6, "reroll")], (4,)),
    (6, [Group(1, 8), Group(2, 6)], (3,)),
    (8, [Group(1, 8)], (3,)),
    (4, [Group(1, 100)], (0,)),
]
CHATTER = ["Do I add 1d4 to that?", "12", 'She says "no", at 9:30.', "Roll 1d20+5, café first."]
# Each fault, with words that the right diagnosis has.
FAULTS = {
    "modifier dropped": "modifier is dropped",
    "d6 for d8": "a d6 is rolled for the d8",
    "advantage summed": "every die is added",
    "advantage reversed": "reversed",
    "no explosions": "never explode",
    "one explosion": "only once",
    "reroll repeats": "reroll repeats",
    "`>` for `>=`": "> stands for >=",
    "d20 never shows 20": "highest face",
    "d20 rounded": "half as often",
}


def _die(rng, sides, fault):
    if sides == 20 and fault == "d20 rounded":
        return round(rng.random() * 19) + 1
    wrong = {(8, "d6 for d8"): 6, (20, "d20 never shows 20"): 19}
    return rng.randint(1, wrong.get((sides, fault), sides))


def _thrown(rng, group, fault):
    faces, counted = [], []
    for _ in range(group.number):
        chain = [_die(rng, group.sides, fault)]
        most = {"no explosions": 1, "one explosion": 2}.get(fault, 99)
        while group.rule == "explode" and chain[-1] == group.sides and len(chain) < most:
            chain.append(_die(rng, group.sides, fault))
        most = 99 if fault == "reroll repeats" else 2
        while group.rule == "reroll" and chain[-1] < 3 and len(chain) < most:
            chain.append(_die(rng, group.sides, fault))
        faces += chain
        counted += chain[-1:] if group.rule == "reroll" else chain
    if group.rule in ("high", "low") and fault != "advantage summed":
        highest = (group.rule == "high") != (fault == "advantage reversed")
        counted = [max(faces) if highest else min(faces)]
    if group.rule == "count":
        return Thrown(group, faces, counted, sum(f >= 8 + (fault == "`>` for `>=`") for f in faces))
    return Thrown(group, faces, counted, sum(counted))


def campaign(size, seed=0, fault="", dialect="ours"):
    rng = random.Random(seed)
    menu = [row for row in MENU if row[1][0].rule in ("", *RULES[dialect])]
    for _, groups, modifiers in rng.choices(menu, [row[0] for row in menu], k=size):
        thrown, modifier = [_thrown(rng, group, fault) for group in groups], rng.choice(modifiers)
        added = 0 if fault == "modifier dropped" else modifier
        yield Roll(thrown, modifier, sum(part.value for part in thrown) + added)


def _term(group, dialect):
    return f"{group.number}d{group.sides}{RULES[dialect].get(group.rule, '')}"


def _sum(terms, modifier, space=" "):
    text = " + ".join(map(str, terms))
    if modifier:
        text += f" {'+' if modifier > 0 else '-'} {abs(modifier)}"
    return text if space else text.replace(" ", "")


def formula(roll, dialect="ours", space=" "):
    return _sum([_term(part.group, dialect) for part in roll.thrown], roll.modifier, space)


def _foundry_roll(roll, old):
    if old:
        dice = [
            {"faces": t.group.sides, "rolls": [{"roll": f} for f in t.faces]} for t in roll.thrown
        ]
        parts = {"dice": dice, "parts": ["_d0"]}
    else:
        terms = [
            {"class": "Die", "faces": t.group.sides, "results": [{"result": f} for f in t.faces]}
            for t in roll.thrown
        ]
        parts = {"dice": [], "terms": [*terms, {"class": "NumericTerm", "number": roll.modifier}]}
    return json.dumps({"formula": formula(roll, "foundry"), **parts, "total": roll.total})


def foundry_messages(rolls, old=False):
    for number, roll in enumerate(rolls):
        message = {"_id": f"m{number}", "timestamp": number, "speaker": {"alias": "Ana"}}
        if number % 5 == 0:
            yield message | {"_id": f"c{number}", "content": CHATTER[number % 4]}
        text = _foundry_roll(roll, old)
        yield message | ({"roll": text} if old else {"rolls": [text]})
        if number % 50 == 0 and not old:
            yield message | {"rolls": [text], "flags": {"seen": True}}


def _json_lines(values):
    return "".join(json.dumps(value) + "\n" for value in values)


def leveldb_log(entries):
    """LevelDB's journal, of (key, value) pairs where a value of None deletes. No checksums."""

    def sized(data):
        size, prefix = len(data), b""
        while size > 127:
            prefix, size = prefix + bytes([size & 127 | 128]), size >> 7
        return prefix + bytes([size]) + data

    journal = bytearray()
    for number, (key, value) in enumerate(entries, 1):
        change = b"\0" + sized(key) if value is None else b"\1" + sized(key) + sized(value)
        batch, is_first = struct.pack("<QI", number, 1) + change, True
        while batch:
            if (room := 32768 - len(journal) % 32768) < 7:
                journal += bytes(room)
                continue
            piece, batch = batch[: room - 7], batch[room - 7 :]
            kind = (2 if batch else 1) if is_first else (3 if batch else 4)
            journal += struct.pack("<IHB", 0, len(piece), kind) + piece
            is_first = False
    return bytes(journal)


def _foundry_folder(rolls):
    entries = [
        (f"!messages!{message['_id']}".encode(), json.dumps(message).encode())
        for message in foundry_messages(rolls)
    ]
    gone = b"!messages!gone"
    journal = leveldb_log([(gone, entries[1][1]), *entries, (gone, None)])
    return {"data/messages/CURRENT": b"MANIFEST-000002\n", "data/messages/000003.log": journal}


def _foundry_export(rolls):
    def message(number, roll):
        working = _sum([part.value for part in roll.thrown], roll.modifier)
        line = f"{formula(roll, 'foundry')} = {working} = {roll.total}"
        return f"[3/2/2024, 6:01:52 PM] Ana\n{CHATTER[number % 4]}\n{line}\n"

    return "---------------------------\n".join(message(*pair) for pair in enumerate(rolls))


def _roll20(rolls):
    def message(number, roll):
        head = f'<div class="message general" data-messageid="-m{number}">'
        if number % 3:
            die = '<span class="basicdiceroll">{}</span>'
            groups = [f"({'+'.join(map(die.format, t.faces))})" for t in roll.thrown]
            title = f"Rolling {formula(roll, 'roll20')} = {_sum(groups, roll.modifier)}"
            span = f'<span class="inlinerollresult showtip" title="{html.escape(title)}">'
            return f"{head}{CHATTER[number % 4]} {span}{roll.total}</span></div>"
        die = '<div class="diceroll"><div class="dicon"><div class="didroll">{}</div></div></div>'
        groups = [
            f'<div class="dicegrouping">({"+".join(map(die.format, t.faces))})</div>'
            for t in roll.thrown
        ]
        return (
            f'{head}<div class="formula">rolling {html.escape(formula(roll, "roll20"))}</div>'
            f'<div class="formula formattedformula">{_sum(groups, roll.modifier)}</div>'
            f'<strong>=</strong><div class="rolled">{roll.total}</div></div>'
        )

    return f"<!DOCTYPE html>\n<body>{''.join(message(*pair) for pair in enumerate(rolls))}</body>"


def _roll20_data(rolls):
    def message(number, roll):
        parts = [{"type": "R", "results": [{"v": f} for f in t.faces]} for t in roll.thrown]
        results = {"rolls": [*parts, {"type": "M", "expr": "+1"}], "total": roll.total}
        if number % 3:
            return {"inlinerolls": [{"expression": formula(roll, "roll20"), "results": results}]}
        return {"origRoll": formula(roll, "roll20"), "content": json.dumps(results)}

    messages = {f"-m{number}": message(number, roll) for number, roll in enumerate(rolls)}
    data = base64.b64encode(json.dumps([messages]).encode()).decode()
    return f'<!DOCTYPE html>\n<script>var msgdata = "{data}";</script>'


def _avrae(number, roll):
    def faces(part):
        shown = (f"**{f}**" if f in part.counted else f"~~{f}~~" for f in part.faces)
        return f"{_term(part.group, 'avrae')} ({', '.join(shown)})"

    working = _sum(map(faces, roll.thrown), roll.modifier)
    if number % 4:
        return f"@Ana  :game_die:\n**Check**: {working}\n**Total**: {roll.total}"
    return f"**To Hit**: {working} = `{roll.total}`"


def _maiden(number, roll):
    request, tallies = formula(roll, "maiden"), [str(part.faces) for part in roll.thrown]
    if number % 2:
        return f"Ana Request: `[{request}]` Roll: `{''.join(tallies)}` Result: `{roll.total}`"
    shown = " + ".join(f"`{tally}`" for tally in tallies)
    return f"🎲 **Ana** Request: `{request}` Roll: {shown} = **{roll.total}** Reason: `a = **1**`"


def _said(bot, rolls):
    for number, roll in enumerate(rolls):
        yield from [f"!r {formula(roll)}", CHATTER[number % 4]] if number % 5 == 0 else []
        yield bot(number, roll)


def _csv(rows):
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _discord_csv(messages):
    header = ["AuthorID", "Author", "Date", "Content", "Attachments", "Reactions"]
    return _csv([header, *(["1", "Bot", "2024-03-02", text, "", ""] for text in messages)])


def _discord_text(messages):
    body = "".join(f"[3/2/2024 6:00 PM] Bot\n{text}\n\n\n" for text in messages)
    return f"======\nGuild: Campaign\nChannel: dice\n======\n\n{body}"


def _discord_json(messages):
    said = [{"content": "", "embeds": [{"fields": [{"value": text}]}]} for text in messages]
    said[::2] = [{"content": message["embeds"][0]["fields"][0]["value"]} for message in said[::2]]
    return json.dumps({"guild": {}, "channel": {}, "messages": said}, indent=1)


def _bot_lines(rolls):
    def line(number, roll):
        working = _sum([str(part.faces) for part in roll.thrown], roll.modifier, "")
        return f"[12:{number % 60:02}] Ana: {formula(roll, space='')}: {working} = {roll.total}\n"

    return "".join(line(*pair) for pair in enumerate(rolls))


def _sheet_rows(rolls):
    yield ["Campaign rolls"]
    yield ["Session", "Who", "Formula", "Total", "Notes"]
    for number, roll in enumerate(rolls):
        yield from [[None, "Bo", None, None, CHATTER[0]]] if number % 5 == 0 else []
        yield [number // 40, "Ana", formula(roll, space=""), roll.total, None]


def _workbook(rolls):
    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    book.create_sheet("About").append(["Our rolls"])
    sheet = book.create_sheet("Rolls")
    for row in _sheet_rows(rolls):
        sheet.append(row)
    book.save(file)
    return file.getvalue()


SHAPES = {
    "Foundry, old": ("foundry", lambda rolls: _json_lines(foundry_messages(rolls, old=True))),
    "Foundry, new": ("foundry", lambda rolls: _json_lines(foundry_messages(rolls))),
    "Foundry, array": ("foundry", lambda rolls: json.dumps([*foundry_messages(rolls)], indent=1)),
    "Foundry, LevelDB": ("foundry", _foundry_folder),
    "Foundry, export": ("foundry", _foundry_export),
    "Roll20, page": ("roll20", _roll20),
    "Roll20, data": ("roll20", _roll20_data),
    "Avrae, CSV": ("avrae", lambda rolls: _discord_csv(_said(_avrae, rolls))),
    "Avrae, JSON": ("avrae", lambda rolls: _discord_json(_said(_avrae, rolls))),
    "Avrae, text": ("avrae", lambda rolls: _discord_text(_said(_avrae, rolls))),
    "Dice Maiden, text": ("maiden", lambda rolls: _discord_text(_said(_maiden, rolls))),
    "Dice Maiden, CSV": ("maiden", lambda rolls: _discord_csv(_said(_maiden, rolls))),
    "a bot's lines": ("ours", _bot_lines),
    "CSV": ("ours", lambda rolls: _csv(_sheet_rows(rolls))),
    "xlsx": ("ours", _workbook),
}


def log(shape, size, seed=0, fault=""):
    """Text, bytes, or for a folder its files."""
    dialect, write = SHAPES[shape]
    return write(campaign(size, seed, fault, dialect))


def saved(content, name="log"):
    files = content if isinstance(content, dict) else {"": content}
    for inner, data in files.items():
        Path(name, inner).parent.mkdir(parents=True, exist_ok=True)
        Path(name, inner).write_bytes(data if isinstance(data, bytes) else data.encode())
    return name


def opened(content):
    return io.BytesIO(content if isinstance(content, bytes) else content.encode())


NAMES = ["Ana", "D4rk", "<d6_dan>", "R2D2", "Player 4", "[d20-bot] Bo", "Max (GM)", "Zoë 🎲"]
LABELS = ["", "", " (Longsword +1)", " attack #2", " [fire]", " vs AC 15", ", round 3"]
TALK = [
    "does 2d6 = 7 on average?",
    "I rolled a 20 on a d20",
    "roll 1d20, DC = 25",
    "goblin HP 2d6 (7)",
    "!r 1d20+5",
    "so 1d8 + 3 = 11 at best",
    "brb [5 min]",
]


def damaged(seed, with_dice, fault=""):
    """A bot's lines with talk, labels, odd names, cuts and modifiers that nobody knows."""
    rng = random.Random(seed)
    for roll in campaign(150, seed, fault):
        faces = "+".join(str(part.faces) for part in roll.thrown)
        working = f": {faces}{roll.modifier:+}".removesuffix("+0") if with_dice else ""
        head = f"[20:{rng.randrange(60):02}] {rng.choice(NAMES)}{rng.choice(LABELS)}: "
        remark = " **Critical hit!**" if roll.thrown[0].counted == [20] else ""
        line = f"{head}{formula(roll, space='')}{working} = {roll.total}{remark}"
        luck = rng.random()
        if luck < 0.03:
            line = line[: rng.randrange(len(line))]
        elif luck < 0.06:
            unknown = rng.choice(["zz2", " gwf", "+@prof", " + Bless"])
            line = f"{head}{formula(roll, space='')}{unknown}{working} = {roll.total + 40}"
        yield line
        if rng.random() < 0.1:
            yield f"{rng.choice(NAMES)}: {rng.choice(TALK)}"
