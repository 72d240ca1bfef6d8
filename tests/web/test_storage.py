"""Nothing that the browser stores is lost, and a wound stays."""

import json
import tomllib
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.manual import ROOT
from tests.web.samples import PARTY

KEY = "exactdice.party"
RULE = '\n[rule.wild]\nroll = "2d6"\n'


def stored(phone):
    return phone.page.evaluate("key => localStorage.getItem(key)", KEY)


def store(phone, text):
    phone.open(view="party")
    phone.page.evaluate("([key, text]) => localStorage.setItem(key, text)", [KEY, text])
    phone.page.reload()


def characters(phone):
    return tomllib.loads(json.loads(stored(phone))["text"])["character"]


def has_wounds(phone, name, state):
    expect(phone.page.get_by_label(f"Wounds: {name}")).to_have_text(state)


def no_sheet(phone):
    expect(phone.page.get_by_role("dialog")).to_have_count(0)


@pytest.mark.firefox
def test_two_tabs_keep_each_other_s_edits(phone):
    phone.load_party(PARTY)
    phone.tap("Edit Inès", "dex: more")
    with phone.second_tab() as other:
        other.open(view="party")
        other.tap("Wound: Inès", "Edit Bo", "wits: more", "Save")
        no_sheet(other)
        phone.page.bring_to_front()
        has_wounds(phone, "Inès", "Bruised")
        phone.tap("Save")
        other.shows("dex 4")
    found = characters(phone)
    assert (found["Inès"]["dex"], found["Inès"]["levels"], found["Bo"]["wits"]) == (4, 1, 5)


def test_the_file_holds_what_another_tab_stored(served_phone):
    phone = served_phone
    phone.load_party(PARTY)
    phone.shows("It is as in the file")
    with phone.second_tab() as other:
        other.open(view="party")
        other.tap("Deep: Cara")
        phone.shows("Changed since the file")
    saved = phone.download("Save party.toml").decode()
    assert tomllib.loads(saved)["character"]["Cara"]["penalty"] == 2
    phone.shows("It is as in the file")


def test_a_change_is_made_again_if_another_tab_stores_first(served_phone):
    phone = served_phone
    phone.load_party(PARTY)
    phone.page.evaluate(
        """async key => {
            const { changeParty } = await import("./scripts/party.js");
            await changeParty((now) => {
                const text = now.text.replace("wits = 4", "wits = 5");
                localStorage.setItem(key, JSON.stringify({ ...now, text }));
                return { action: "wound", name: "Bo", by: 1 };
            });
        }""",
        KEY,
    )
    assert characters(phone)["Bo"] == {"game": "mage", "arete": 2, "dex": 2, "wits": 5, "levels": 1}


def test_loading_says_what_would_go_and_is_undone(phone):
    phone.load_party(PARTY + RULE)
    other = b'[character.Sol]\ngame = "mage"\n'
    phone.choose_file("Load a file", "sol.toml", other)
    sheet = phone.page.get_by_role("dialog")
    expect(sheet).to_contain_text("join the party. Nothing is lost.")
    expect(sheet).to_contain_text("Inès, Bo, Cara, Menka, the rule wild and comments")
    phone.tap("Replace")
    expect(phone.page.get_by_role("article")).to_have_count(1)
    phone.tap("Undo loading")
    phone.shows("Inès", "Redo loading")
    phone.choose_file("Load a file", "sol.toml", other)
    phone.tap("Add")
    phone.shows("Sol")
    assert json.loads(stored(phone))["text"] == f"{PARTY}{RULE}\n{other.decode()}"


@pytest.mark.firefox
def test_what_version_1_stored_opens_whole(phone):
    old = (ROOT / "tests/released/1.1.0/stored-party.json").read_text("utf-8")
    store(phone, old)
    has_wounds(phone, "Inès", "Wounded")
    phone.shows("Never saved to a file")
    new, text = json.loads(stored(phone)), json.loads(old)["text"]
    assert (new["version"], new["text"]) == (2, text)
    assert [rule["name"] for rule in new["rules"]] == list(tomllib.loads(text)["rule"])
    phone.tap("Edit Joan", "stamina: more")
    fighter = phone.page.get_by_role("textbox", name="fighter")
    fighter.fill(fighter.input_value().replace("damage 10", "damage 11"))
    phone.tap("Save")
    phone.shows("stamina 36", "damage 11 stamina 25")


@pytest.mark.parametrize(
    "text, said",
    [
        ('{"version": 3, "sheets": []}', "A newer exactdice"),
        ('{"text": "[character.Ann]', "damaged"),
        ('{"text": "", "characters": [null]}', "damaged"),
    ],
)
def test_what_cannot_be_read_is_never_overwritten(served_phone, text, said):
    phone = served_phone
    store(phone, text)
    phone.shows(said)
    change = "({changeParty}) => changeParty({action: 'add', text: '[rule.a]\\nroll = \"1d6\"'})"
    assert said in phone.page.evaluate(f"import('./scripts/party.js').then({change}).catch(String)")
    assert phone.download("Save what is stored").decode() == stored(phone) == text
    phone.tap("Start afresh")
    phone.shows("Add a Mage character")
    assert text in phone.page.evaluate("Object.values(localStorage)")


def test_the_browser_is_asked_to_keep_it_and_a_full_store_is_told(served_phone):
    phone = served_phone
    phone.page.add_init_script("navigator.storage.persist = async () => (window.asked = true)")
    phone.load_party(PARTY)
    phone.page.wait_for_function("() => window.asked")
    phone.page.evaluate("() => { Storage.prototype.setItem = () => { throw new Error(); }; }")
    phone.tap("Wound: Bo")
    expect(phone.page.locator("#notice")).to_contain_text("The change is not kept")
    has_wounds(phone, "Bo", "Unhurt")


@pytest.mark.firefox
def test_a_wound_is_a_tap_and_counts_in_a_roll(phone, run):
    phone.load_party(PARTY)
    phone.tap(*["Wound: Inès"] * 5, "Heal: Inès", "Deep: Cara", "Light: Cara", "Heal: Cara")
    has_wounds(phone, "Inès", "Wounded")
    expect(phone.page.get_by_role("button", name="Undo healing Cara")).to_be_visible()
    phone.open("Inès dex + firearms vs 6")
    phone.shows_outcomes(run("odds", "pool 5 vs 6", "--json").json["outcomes"])
    phone.open("Cara melee + agi vs 6")
    phone.shows_outcomes(run("odds", "skill 2-1 vs 6", "--json").json["outcomes"])


@pytest.mark.parametrize(
    "game, taps, figures",
    [
        ("Mage", ["firearms: more", "Wound: Joan"], ["attack 4", "levels 1"]),
        ("Tribe 8", ["melee: more", "Light: Joan"], ["attack 3+0", "penalty 1"]),
    ],
)
def test_a_fight_follows_a_new_character_s_fields(served_phone, run, game, taps, figures):
    phone = served_phone
    phone.open(view="party")
    for name in ("Ann", "Joan"):
        phone.tap(f"Add a {game} character")
        phone.page.get_by_role("textbox", name="Name").fill(name)
        phone.tap(*taps[: name == "Joan"], "Save")
        no_sheet(phone)
    phone.tap(taps[1])
    phone.shows("Undo wounding Joan")
    Path("party.toml").write_bytes(phone.download("Save party.toml"))
    told = " ".join(run("duel", "Joan", "Ann", "--with", "party.toml").out.split())
    joan = told[told.index("Joan:") : told.index("Ann:")]
    assert all(figure in joan for figure in figures)


@pytest.mark.parametrize("name", ["1.0.0/party.toml", "1.1.0/cards-party.toml"])
def test_a_released_party_of_cards_alone_opens(served_phone, name):
    phone, content = served_phone, (ROOT / "tests/released" / name).read_bytes()
    phone.open(view="party")
    phone.choose_file("Load a file", "party.toml", content)
    phone.shows('Its cards are under "Cards"')
    assert phone.download("Save party.toml") == content
    phone.tap("Cards", role="link")
    phone.tap("Party")
    for card in tomllib.loads(content.decode())["card"]:
        expect(phone.page.frame_locator("iframe").locator("body")).to_contain_text(card["title"])
