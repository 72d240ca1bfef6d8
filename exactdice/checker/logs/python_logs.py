"""What Python prints for a dict, a Counter or a list, turned into JSON."""

import ast
import json
import re

from exactdice import limits
from exactdice.errors import ExactDiceError

_LABEL = re.compile(r"\A[A-Za-z][\w ]{0,40}[:=] *(?=Counter\(|\{-?[0-9]+: )")
START = re.compile(
    r"\s*(Counter\(|(default|Ordered)[dD]ict\(|array\(\[|\{\s*('|[-0-9.]+\s*:|np\.|True|False)"
    rf"|\[\s*(\(|\{{?'|np\.|True|False))|{_LABEL.pattern}"
)
_NUMPY = re.compile(r"np\.\w+\(([^()]*)\)|np\.(True|False)_")
_WRAPPER = re.compile(r"\s*\w+\((?:<[^\n]*>, |None, )?(.*?)(?:, dtype=\w+)?\)\s*", re.DOTALL)


def as_json(block: str) -> str:
    """It is one value, or else one on each line."""
    if whole := _converted(block):
        return whole
    lines = list(map(_converted, filter(str.strip, block.split("\n"))))
    if not all(lines):
        raise ExactDiceError(
            "The log looks like a printed Python value, but is not a whole and plain one, or "
            f"nests past the limit of {limits.LOG_NESTING}. Write it with json.dump."
        )
    return "".join(lines)


def _converted(text: str) -> str:
    text = _NUMPY.sub(r"\1\2", _LABEL.sub("", text, count=1))
    wrapped = _WRAPPER.fullmatch(text)
    try:
        return json.dumps(ast.literal_eval((wrapped[1] if wrapped else text).strip())) + "\n"
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return ""
