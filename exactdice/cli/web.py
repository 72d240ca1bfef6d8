"""Serving or exporting the web page, and saying where it is."""

import io
import threading
import webbrowser
from pathlib import Path

import segno

from exactdice import limits
from exactdice.cli import console
from exactdice.errors import ExactDiceError, require_whole
from exactdice.web import addresses, server


def run(
    port: int | None = None,
    host: str | None = None,
    no_open: bool = False,
    export: str | None = None,
    pyodide: str | None = None,
    effort: int | None = None,
) -> None:
    if export is None:
        if pyodide is not None:
            raise ExactDiceError("--pyodide goes with --export DIR.")
        least = require_whole(1 if effort is None else effort, "The effort", 1, limits.EFFORT)
        _serve(host, port, no_open, least)
    elif effort is not None:
        raise ExactDiceError("On an exported page, --effort is typed after the query.")
    elif port is not None or host is not None:
        raise ExactDiceError("--export writes files and serves nothing, so it takes no address.")
    else:
        from exactdice.web.export.writing import write_export

        for line in write_export(Path(export), None if pyodide is None else Path(pyodide)):
            console.say(line)


def _serve(host: str | None, port: int | None, no_open: bool, effort: int) -> None:
    address = host.strip("[]") if host else addresses.LOOPBACK
    with addresses.listen(address, port) as listener:
        port = listener.getsockname()[1]
        app = server.application(addresses.own_names(address), port, effort)
        first, *others = (
            f"http://{addresses.bracketed(name)}:{port}/"
            for name in addresses.reachable_at(address)
        )
        console.say(f"exactdice is at {first}")
        for other in others:
            console.say(f"        and at {other}")
        if host and console.can_draw(code := _qr_code(first)):
            console.say(f"Point a phone's camera here:\n{code}")
        console.say("Press Ctrl+C to stop.")
        if not no_open:
            # A browser in the terminal would wait for the page before the server had started.
            threading.Thread(target=webbrowser.open, args=[first], daemon=True).start()
        server.serve(app, listener)


def _qr_code(address: str) -> str:
    drawn = io.StringIO()
    segno.make_qr(address).terminal(drawn, compact=True, border=2)
    return drawn.getvalue()
