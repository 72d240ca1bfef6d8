"""What Python prints for a dict, a Counter or a list, turned into JSON."""

import ast
import json
import re
from collections.abc import Iterable, Iterator

from exactdice import limits
from exactdice.checker.logs.source import lines_of
from exactdice.errors import ExactDiceError

_START = re.compile(
    r"\s*(Counter\(|(default|Ordered)[dD]ict\(|array\(\[|\{\s*('|[-0-9.]+\s*:|np\.|True|False)"
    r"|\[\s*(\(|\{?'|np\.|True|False))"
)
_LABEL = re.compile(r"\A[A-Za-z][\w ]{0,40}[:=] *(?=Counter\(|\{-?[0-9]+: )")
_NUMPY = re.compile(r"np\.\w+\(([^()]*)\)|np\.(True|False)_")
_WRAPPER = re.compile(r"\s*\w+\((?:<[^\n]*>, |None, )?(.*?)(?:, dtype=\w+)?\)\s*", re.DOTALL)


def is_printed(start: str) -> bool:
    return bool(_START.match(_LABEL.sub("", start, count=1)))


def as_json(start: str, rest: Iterable[str]) -> tuple[str, Iterator[str]]:
    """The start and the rest. It is one value, or else one on each line."""
    if whole := _converted(start):
        return whole, _lines(rest)
    return "".join(_lines([start])), _lines(rest)


def _lines(blocks: Iterable[str]) -> Iterator[str]:
    for line in filter(str.strip, lines_of(blocks)):
        if not (converted := _converted(line)):
            raise ExactDiceError(
                "The log looks like a printed Python value, but is not a whole and plain one, or "
                f"nests past the limit of {limits.LOG_NESTING}. Write it with json.dump."
            )
        yield converted


def _converted(text: str) -> str:
    text = _NUMPY.sub(r"\1\2", _LABEL.sub("", text, count=1))
    wrapped = _WRAPPER.fullmatch(text)
    try:
        return json.dumps(ast.literal_eval((wrapped[1] if wrapped else text).strip())) + "\n"
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return ""
