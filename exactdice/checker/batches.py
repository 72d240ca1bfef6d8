"""Streaming a log in little memory, however long its records are."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache
from typing import TypeVar

BATCH = 2000

_BATCH_LENGTH = 1 << 20
_REMEMBERED, _LONGEST_REMEMBERED = 4096, 10_000

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    """So many at a time, or fewer if they are long."""
    batch, length = [], 0
    for item in items:
        batch.append(item)
        length += len(str(item))
        if len(batch) == BATCH or length > _BATCH_LENGTH:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


def remembered(read: Callable[[Key], Item]) -> Callable[[Key], Item]:
    """A record that comes again is not read again, unless it is too long to keep."""
    cached = lru_cache(_REMEMBERED)(read)
    return lambda key: cached(key) if len(str(key)) <= _LONGEST_REMEMBERED else read(key)
