"""Reading text as people save it, and writing files whole or not at all."""

import codecs
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from exactdice.errors import ExactDiceError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)


def encoding_of(start: bytes) -> str:
    """By the byte-order mark, else UTF-16 by its zero bytes, else UTF-8, else Windows' own."""
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) // 4 and min(even, odd) <= len(start) // 40:
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def write_all(contents: Mapping[Path, bytes]) -> None:
    """Write every file beside its target first, so that a failure harms no existing file."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            target = Path(os.path.realpath(path))
            if target.is_dir():
                raise ExactDiceError(f"Cannot write {path}: it is a folder.")
            if path.exists() and not path.is_file():
                # A device or a pipe is written to, and must never be replaced.
                path.write_bytes(content)
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            drafts[target] = target.with_name(f".{target.name[:100]}.{os.getpid()}.part")
            drafts[target].write_bytes(content)
            if target.exists():
                shutil.copymode(target, drafts[target])
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise ExactDiceError(f"Cannot write {path}: {reason(error)}.") from None
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
