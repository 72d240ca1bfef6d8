"""A [[card.list]]: the deck's own words, or a table that a game makes from one of its rules."""

from importlib import import_module

from exactdice import limits
from exactdice.errors import ExactDiceError
from exactdice.figures import did_you_mean, listed, quoted
from exactdice.query.toml_keys import checked, one_line
from exactdice.query.vocabulary import Vocabulary
from exactdice.report.deck import Listing

_LIST = {"title": str, "from": str, "items": list, "headings": list, "numbered": bool}


def lines_of(value: object, key: str) -> list[str]:
    """One line or several. A whole number may go without its quotes."""
    lines = value if isinstance(value, list) else [value]
    limits.at_most(len(lines), limits.LIST_LENGTH, f'The length of "{key}"')
    return [one_line(str(line) if type(line) is int else line, key) for line in lines]


def listing(data: object, words: Vocabulary) -> Listing:
    options = checked(data, _LIST, "a [[card.list]]")
    if ("from" in options) == bool(options.get("items")):
        raise ExactDiceError('A list needs either "items" or "from", and not both.')
    if "from" in options:
        made = _of_a_rule(options["from"].lower(), words)
    else:
        limits.at_most(len(options["items"]), limits.LIST_LENGTH, 'The length of "items"')
        made = Listing("", [lines_of(item, "items") for item in options["items"]])
    headings = lines_of(options.get("headings", [*made.headings]), "headings")
    width = len(headings or made.rows[0])
    if not width or any(len(row) != width for row in made.rows):
        raise ExactDiceError("Every item needs as many parts as the others, and as the headings.")
    limits.at_most(width, limits.LIST_WIDTH, "The number of parts in an item")
    made = Listing(options.get("title", ""), made.rows, headings, options.get("numbered", False))
    if made.numbered and made.is_table():
        raise ExactDiceError('"numbered" is for items that are plain text, with no headings.')
    return made


def _of_a_rule(name: str, words: Vocabulary) -> Listing:
    known: dict[str, Listing] = {}
    for module in (game.cards for game in words.games() if game.cards):
        folder = module.split(".")[-2]
        known |= {f"{folder} {title}": made for title, made in import_module(module).LISTS.items()}
        if name in known:
            return known[name]
    hint = did_you_mean(name, known) or f" There are {listed(map(quoted, known))}."
    raise ExactDiceError(f"No list is named {quoted(name)}.{hint}")
