"""The page's words for the options that advice names."""

from exactdice.doors import Door
from exactdice.figures import capitalized, listed

LABELS = {
    "at_least": "At least",
    "column": "Column",
    "counts": "Read as counts",
    "dialect": "Roller",
    "effort": "Keep going",
    "order": "Test the order",
    "roll": "The roll",
    "show": "Show",
    "skip_unreadable": "Skip what is unreadable",
    "want": "Want",
    "with": "Load a file",
}
"""The scripts label their controls from these, so a message never names one that is not there."""
_PLACES = {"odds": "Type", "rules": "Guide"}


class Controls(Door):
    elsewhere = " on the command line"
    offered_effort = 0
    """The most that a tap on "Keep going" was promised to allow."""

    def option(self, name: str) -> str:
        return f'"{LABELS[name]}"' if name in LABELS else "the command line"

    def add(self, name: str, *values: str) -> str:
        if not values:
            return f"turn on {self.option(name)}"
        return f"set {self.option(name)} to {listed(map(capitalized, values), 'or')}"

    def drop(self, name: str) -> str:
        return self.add(name, "none")

    def more_effort(self, effort: int) -> str:
        self.offered_effort = max(self.offered_effort, effort)
        return f"tap {self.option('effort')}"

    def name_the_roll(self) -> str:
        return f"fill in {self.option('roll')}"

    def command(self, name: str) -> str:
        return f'"{_PLACES[name]}"'

    def tuning(self, query: str, want: object) -> str:
        return f'"{query}" with "Tune" on and {want} in {self.option("want")}'
