"""One question in all of a game's forms, thrown dice, and the party's rolls."""

import re
from fractions import Fraction

import pytest
from playwright.sync_api import expect

from exactdice.figures import percent
from tests.web.phone import Phone
from tests.web.samples import WOUNDED_PARTY

SMALL = {"width": 360, "height": 640}


@pytest.fixture
def small(phone):
    usual = phone.page.viewport_size
    phone.page.set_viewport_size(SMALL)
    yield phone
    phone.page.set_viewport_size(usual)


def writes(phone, query):
    expect(phone.box).to_have_value(query)
    phone.settled()
    expect(phone.summary.locator(".problem")).to_have_count(0)


def throw(phone, *faces):
    phone.tap(*(f"Add a {face}" for face in faces))


def test_any_spelling_moves_the_controls_and_thrown_keeps_them(small):
    small.open("Arete 3, diff 7, 3 successes, spending WP")
    expect(small.page.get_by_role("spinbutton", name="Difficulty")).to_have_text("7")
    expect(small.page.get_by_role("switch", name="Spend Willpower")).to_be_checked()
    small.tap("Pool")
    writes(small, "pool 5 vs 7 need 3 willpower")
    small.tap("Arete", "Thrown")
    small.shows("spending Willpower", "Tap in the 3 dice")
    throw(small, 10, 1, 7)
    small.tap("Take away 1", "Add a 2")
    writes(small, "arete 3 vs 7 need 3 willpower rolled 10 7 2")
    expect(small.summary.locator(".leads")).to_contain_text("the roll is won")
    expect(small.summary.get_by_text("showing 10, 7 and 2")).to_be_visible()
    throw(small, 1)
    writes(small, "arete 3 vs 7 need 3 willpower rolled 10 7 2 then 1")
    small.shows_outcomes({"botch": "0", "failure": "1", "success": "0"})
    expect(small.page.get_by_role("button", name="Add a 5")).to_be_disabled()
    small.tap("Arete: less")
    writes(small, "arete 2 vs 7 need 3 willpower rolled 10 7")
    small.page.go_back()
    writes(small, "arete 3 vs 7 need 3 willpower rolled 10 7 2 then 1")
    small.page.go_back()
    writes(small, "arete 3 vs 7 need 3 willpower")
    expect(small.page.locator(".keypad")).to_have_count(0)


def test_thrown_keeps_a_modifier_and_unskilled(served_phone):
    served_phone.open("unskilled +1, modifier -2, threshold 3")
    served_phone.tap("Thrown")
    throw(served_phone, 6, 4)
    writes(served_phone, "skill 0+1 mod -2 vs 3 rolled 6 4")
    served_phone.shows("the total is 3, a draw")


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("arete 10 vs 7 need 6 rolled 10 10 10 7 2 1 3 4 5 6 then 10 2", "Reroll a ten"),
        ("arete 2 sphere 3 vulgar", "above the caster's Arete, .* 4 Paradox"),
        ("attack 3+1 damage 12 against defense 2+1 stamina 25", "Wounds: 30.00%"),
        ("pool 7 damage 4 specialty against dodge 3 soak 2", "Harmed: 41.11%"),
    ],
)
def test_what_matters_is_in_view_and_whole(served_phone, query, said):
    page = served_phone.page
    page.set_viewport_size(SMALL)
    served_phone.open(query)
    card = served_phone.summary.locator(".content")
    expect(card).to_contain_text(re.compile(said))
    assert card.evaluate("card => card.scrollHeight <= card.clientHeight")
    keys = page.locator(".thrown button, .keypad button")
    assert keys.count() == (22 if "rolled" in query else 0)
    boxes = keys.evaluate_all("all => all.map((key) => key.getBoundingClientRect().toJSON())")
    floor = page.locator("nav").bounding_box()["y"]
    assert all(box["right"] <= 360 and box["bottom"] <= floor for box in boxes)


def test_on_its_side_a_phone_shows_the_keypad_and_says_the_roll_once(browser, server):
    phone = Phone(browser, server)
    with phone.page.context:
        phone.page.set_viewport_size({"width": 640, "height": 360})
        phone.open("arete 4 vs 7 need 3 rolled 10 7 2 1")
        phone.shows("Reroll a ten")
        assert phone.settled().count("showing 10, 7, 2 and 1") == 1
        expect(phone.page.get_by_role("button", name="Add a 10")).to_be_in_viewport(ratio=1)


def test_a_counter_takes_best_play_off_offer(served_phone):
    served_phone.open("arete 3 sphere 2 reroll best")
    served_phone.tap("Countered by Arete: more")
    writes(served_phone, "arete 3 sphere 2 against counter basic 1")
    expect(served_phone.page.get_by_role("radio", name="When it helps")).to_be_disabled()


def test_thrown_against_a_counter_shows_the_chance_that_it_advises(served_phone):
    served_phone.open("arete 3 sphere 3 against counter basic 1")
    served_phone.tap("Thrown")
    throw(served_phone, 10, 7, 7)
    advice = served_phone.summary.locator(".leads")
    expect(advice).to_contain_text("Keep the dice")
    served_phone.settled()
    shown = served_phone.summary.locator(".large").inner_text()
    expect(advice).to_contain_text(f"Keep the dice: {shown}")


def test_a_card_offers_what_she_can_do_and_each_figure_once(served_phone):
    phone, page = served_phone, served_phone.page
    phone.load_party('[character.Mira]\ngame = "mage"\ndex = 2\nwounded = 1\n')
    expect(page.get_by_role("article").get_by_role("listitem")).to_have_text(["dex 2"])
    links = page.get_by_role("article").get_by_role("link")
    expect(links).to_have_text(["Roll", "Attack", "Turn"])
    phone.tap("Edit Mira")
    expect(page.get_by_role("spinbutton")).to_have_count(1)
    page.get_by_role("textbox", name="New trait").fill("Arete")
    phone.tap("Save")
    expect(links).to_have_text(["Roll", "Arete", "Spell", "Attack", "Turn"])
    expect(page.get_by_role("status", name="Wounds: Mira")).to_have_text("Wounded")


def test_a_query_that_says_more_than_its_form(served_phone):
    served_phone.open("arete 4 vs 6")
    served_phone.box.fill("arete 2 vs 8 tens double")
    served_phone.shows("says more than the form can", "counting tens double")
    served_phone.tap("Arete: more")
    writes(served_phone, "arete 3 vs 8")


def test_a_wound_counts_once_in_every_form(served_phone):
    phone, page = served_phone, served_phone.page
    phone.load_party(WOUNDED_PARTY)
    phone.open("ines dex + firearms diff 7")
    phone.shows("wounded, so 5 dice")
    expect(page.get_by_role("group", name="Wounds", include_hidden=True)).to_have_count(0)
    phone.tap("Thrown")
    phone.shows("Tap in the 5 dice")
    phone.tap("Turn", "Dexterity 3", "dodge 2")
    phone.tap("Undeclared dodge", role="switch")
    phone.tap("Add the action", "wits 2", "Add the action")
    expect(page.get_by_role("button", name="forces 4")).to_have_count(0)
    phone.tap("Spell", role="radio")
    phone.tap("forces 4", "Add the action")
    phone.shows("A turn of 3 actions with Dexterity 3", "Dodge 5, wounded, undeclared")
    phone.open("Cara notice + per vs 5")
    expect(page.get_by_role("spinbutton", name="Modifier")).to_have_text("0")
    phone.tap("Modifier: less", "melee 2")
    writes(phone, "Cara melee + per mod -1 vs 5")
    phone.shows("modifier -2")
    other = page.context.new_page()
    other.goto(f"{phone.address}#view=party")
    other.get_by_role("article").filter(has_text="Cara").get_by_text("Deep").tap()
    phone.shows("modifier -4")
    expect(page.get_by_role("spinbutton", name="Modifier")).to_have_text("−1")


def test_a_group_roll_and_a_melee(phone, run, tmp_path):
    (file := tmp_path / "party.toml").write_text(WOUNDED_PARTY, "utf-8")
    phone.load_party(WOUNDED_PARTY)
    phone.tap("Group: Tribe 8", role="link")
    expect(phone.page.locator("legend").first).to_have_text("Who rolls")
    phone.tap("per", "notice")
    group = "any of Cara notice + per; Old Menka unskilled + per vs 6"
    writes(phone, group)
    phone.shows_outcomes(run("odds", group, "--with", file, "--json").json["outcomes"])
    phone.open("melee Inès against 2 Thugs")
    ours, theirs = (phone.page.get_by_role("group", name=n) for n in ("One side", "The other side"))
    expect(theirs.get_by_role("spinbutton")).to_have_text("2")
    ours.get_by_role("button", name="Thug", exact=True).tap()
    expect(ours.locator(".fighter", has_text="is struck first")).to_contain_text("Inès")
    phone.tap("Put Thug first")
    theirs.get_by_role("button", name="How many: less").tap()
    theirs.get_by_role("combobox").select_option("Inès")
    writes(phone, 'melee "Thug" "Inès" against "Thug target Inès"')
    phone.shows("levels 4", "Fought to the finish")
    fight = run("melee", "Thug", "Inès", "against", "Thug target Inès", "--with", file, "--json")
    ours = percent(Fraction(fight.json["wins"][0]))
    expect(phone.summary.locator(".figures")).to_contain_text(f"{ours} Thug's side wins")
