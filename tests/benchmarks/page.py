"""The page of benchmarks, from new sections and those that it already has."""

import os
import platform
import re
from importlib.metadata import version

from exactdice.version import VERSION
from tests.benchmarks.section import Target, prose, table

# A name on the command line, its heading, and the function that measures it.
SECTIONS = {
    "peers": ("Beside the peers", "peers:beside_peers"),
    "rules": ("House rules and pools", "house_rules:beside_icepool"),
    "endless": ("Rolls with no closed form", "dice:without_closed_forms"),
    "finite": ("Finite dice", "dice:finite"),
    "large": ("Large questions", "large:questions"),
    "play": ("Best play", "play:beside_plain_python"),
    "fights": ("Fights", "melees:fights"),
    "logs": ("Logs", "logs:checking"),
    "hostile": ("Hostile queries and programs", "hostile:under_caps"),
    "plain-logs": ("Logs of one roll", "plain_logs:beside_first_release"),
    "detection": ("Detection in logs of one roll", "detection:single"),
    "alarms": ("False alarms in mixed logs", "detection:fair_campaigns"),
    "faults": ("Detection in mixed logs", "detection:faults"),
    "web": ("The web page", "web:in_chromium"),
}
ON_REQUEST = ["plain-logs", "detection", "alarms", "faults", "web"]
USUAL = [name for name in SECTIONS if name not in ON_REQUEST]
COMMAND = """```sh
.venv/bin/pip install -q -e ".[bench]" && .venv/bin/python -m tests.benchmarks
```"""


def _introduction():
    usage = f"""
        That writes this page. Name sections to measure only those again:
        {", ".join(f"`{name}`" for name in USUAL)}. The others run only when named: `plain-logs`,
        which needs the git history; `detection`, `alarms` and `faults`, which are slow; and `web`,
        which needs Chromium."""
    method = f"""
        Unless a section says otherwise, a time is the best CPU time of several runs. We and the
        peer take turns, and all caches are emptied before each. A *ratio* is our time over
        icepool's. A machine's speed varies, so trust the ratios most. The latest run was of
        exactdice {VERSION}, icepool {version("icepool")} and dyce {version("dyce")}, with Python
        {platform.python_version()}, on {platform.system()} with {os.cpu_count()}
        {platform.machine()} cores."""
    return ["# Benchmarks", COMMAND, prose(usage), prose(method)]


def _target_rows(earlier, measured):
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in earlier.splitlines()]
    for target in Target:
        if target in measured:
            yield target.cells(measured[target])
        else:
            yield from (row for row in cells if row[:1] == [target.value[0]])


def with_section(page, name, section):
    """The page with one section, and the targets that it measures, replaced."""
    bodies = dict(re.findall(r"^## (.*?)\n\n(.*?)\n*(?=^## |\Z)", page, re.M | re.S))
    bodies[SECTIONS[name][0]] = str(section)
    targets = _target_rows(bodies.get("Targets", ""), section.measured)
    bodies["Targets"] = table(["Target", "Aim", "Measured", "Met"], targets)
    headings = ["Targets", *(heading for heading, _ in SECTIONS.values())]
    parts = [f"## {heading}\n\n{bodies[heading]}" for heading in headings if heading in bodies]
    return "\n\n".join([*_introduction(), *parts]) + "\n"
