import gzip
import io
import json
import tracemalloc
import zipfile

import openpyxl
import pytest
from openpyxl.xml.constants import SHEET_MAIN_NS

from exactdice import ExactDiceError, check, limits

MEGABYTE = 10**6
FOUNDRY = '{"_id": "a", "speaker": {}, "rolls": '
DISCORD = '{"messages": [{"content": "hi", "embeds": '


def refusal(content):
    """The message, which must come in little memory."""
    tracemalloc.start()
    try:
        with pytest.raises(ExactDiceError) as refused:
            check(io.BytesIO(content), "1d6")
        assert tracemalloc.get_traced_memory()[1] < 100 * MEGABYTE
    finally:
        tracemalloc.stop()
    return str(refused.value)


@pytest.mark.parametrize("start", ["", '{"rolls": ', f"[{FOUNDRY}", DISCORD, "{'rolls': ", "[(1, "])
def test_deep_nesting(start):
    assert f"limit of {limits.LOG_NESTING}" in refusal((start + "[" * 30_000).encode())


@pytest.mark.parametrize("start", ['{"total": 3}', f"{FOUNDRY}[]}}"])
def test_a_deep_line_among_others_can_be_skipped(start):
    log = io.BytesIO(f'{start}\n{{"total": {"[" * 30_000}\n'.encode())
    assert check(log, "1d6", skip_unreadable=True).json()["skipped"] == 1


def test_brackets_in_text_are_not_nesting():
    talk = ["[" * 200, '"{' * 200, "\\", '\\"[' * 200, "", "[,"]
    records = [{"talk": talk[n // 6 % 6], "total": n % 6 + 1} for n in range(2400)]
    assert check(io.BytesIO(json.dumps(records).encode()), "1d6").rolls == 2400


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "filler"),
    [
        ('[{"total": 3, "note": "', "a"),
        ('[{"total": 3, "dice": [', "[],"),
        ('{"rolls": [{"total": 3, "dice": [', "1,"),
        ('{"total": 3}\n{"total": 3, "dice": [', "1,\n"),
        ('{"note": "', "a"),
        (f"{FOUNDRY}[", "1,"),
        (f"{DISCORD}[", "{},"),
        ("<html><div class='message'>", "a"),
        ("total,note\n3,", "a"),
        ('total,note\n3,x\n3,"', "a\n"),
        ("{'total': [", "1, "),
    ],
)
def test_one_huge_record(start, filler):
    more = gzip.compress((filler * (MEGABYTE // len(filler))).encode())
    message = refusal(gzip.compress(start.encode()) + more * 200)
    assert "limit" in message


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "record"),
    [
        ('{"total": 1}\n', '{"total": 3, "note": "TEXT"}\n'),
        ("", FOUNDRY.replace('"a"', "NUMBER") + '[{"formula": "1d6", "total": 3, "x": "TEXT"}]}\n'),
        ("<html>", '<div class="formula">rolling 1d6<i class="rolled">3</i><b id="TEXT"></b>'),
    ],
    ids=["JSON Lines", "Foundry", "Roll20"],
)
def test_large_records_after_small_ones_are_not_held_together(tmp_path, start, record):
    with (tmp_path / "log").open("w") as log:
        log.write(start)
        for number in range(2080):
            text = str(number) + "a" * (MEGABYTE // 2 if number >= 2000 else 0)
            log.write(record.replace("NUMBER", str(number)).replace("TEXT", text))
    tracemalloc.start()
    try:
        assert check(tmp_path / "log", "1d6").rolls >= 2080
        assert tracemalloc.get_traced_memory()[1] < 30 * MEGABYTE
    finally:
        tracemalloc.stop()


def workbook(part, before, filler, times):
    """Its rolls are shared texts, which openpyxl does not write."""
    book, saved, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    for number in range(120):
        book.active.append([number % 6])
    book.save(saved)
    with zipfile.ZipFile(saved) as source:
        parts = {name: source.read(name).decode() for name in source.namelist()}
    sheet, links = "xl/worksheets/sheet1.xml", "xl/_rels/workbook.xml.rels"
    parts[sheet] = parts[sheet].replace('t="n"', 't="s"')
    link = '<Relationship Id="s" Type="any/sharedStrings" Target="sharedStrings.xml"/>'
    parts[links] = parts[links].replace("</Rel", f"{link}</Rel")
    texts = "".join(f"<si><r><t>{n}</t></r><rPh><t>x</t></rPh></si>" for n in range(1, 7))
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{SHEET_MAIN_NS}">{texts}</sst>'
    with zipfile.ZipFile(edited, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as target:
        for name, text in parts.items():
            grown = text.replace(before, filler * times + before, 1) if part in name else text
            target.writestr(name, grown)
    return edited.getvalue()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("part", "before", "filler", "times"),
    [
        ("styles", "</cellXfs>", "<xf/>", 3 * MEGABYTE),
        ("styles", "</font>", "<b/>", MEGABYTE),
        ("sharedStrings", "</sst>", "<si><t>a</t></si>", 3 * MEGABYTE),
        ("sharedStrings", "</t>", "a", 2 * MEGABYTE),
        ("sharedStrings", "</t>", "a", 200_000),
        ("sheet1", "</sheetData>", "<row>", MEGABYTE),
        ("xl/workbook.xml", "</sheets>", "<sheet/>", 2 * MEGABYTE),
    ],
)
def test_a_workbook_with_a_huge_part(part, before, filler, times):
    assert "limit" in refusal(workbook(part, before, filler, times))


def test_shared_texts_and_many_styles_within_the_limit():
    book = workbook("styles", "</cellXfs>", '<xf numFmtId="0"/>', 60_000)
    assert check(io.BytesIO(book), "1d6").rolls == 120
