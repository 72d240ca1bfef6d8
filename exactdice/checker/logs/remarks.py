"""Words beside a formula that may have changed its roll."""

import re

CRITICAL = r"\bcrit(?:ical|s)?\b"
_RULES = r"\b(?:dis|(?:dis)?adv(?:antage)?|keep|drop|highest|lowest|best|worst|reroll\w*)\b"
_SUMS = r"\b(?:half|halved|doubled|twice|resist\w*|plus|minus|times|x ?[0-9]|[0-9] ?x)\b"
CHANGES = f"{_RULES}|{_SUMS}"

_HAS_RULES = re.compile(r"d[0-9]+ ?[a-z!]|adv|dis", re.IGNORECASE)


def may_change(formula: str, remark: str) -> bool:
    """A rule may only repeat the formula's own modifiers, as in "2d20kh1 (advantage)"."""
    return bool(re.search(_SUMS if _HAS_RULES.search(formula) else CHANGES, remark, re.IGNORECASE))
