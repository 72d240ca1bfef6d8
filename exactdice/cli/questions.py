"""Commands that answer one question. Each imports only what it needs, so that it starts quickly."""

from argparse import Namespace

from exactdice.cli import console
from exactdice.query.games import parse
from exactdice.query.question import solved


def odds(options: Namespace) -> None:
    from exactdice.report import odds as report

    question = parse(" ".join(options.words))
    result = solved(question)
    if options.plot is not None:
        from exactdice.cli.plots import write_chart

        write_chart(options.plot, [(question, result)])
    console.answer(options, report, question, result)


def turn(options: Namespace) -> None:
    from exactdice.query.mage.turn import turn
    from exactdice.report import turn as report

    console.answer(options, report, turn(options.dex, options.words))


def initiative(options: Namespace) -> None:
    from exactdice.query.initiative import initiative
    from exactdice.report import initiative as report

    console.answer(options, report, initiative(options.words))


def duel(options: Namespace) -> None:
    from exactdice.query.tribe8.duel import duel
    from exactdice.report import duel as report

    console.answer(options, report, duel(options.words))


def formula(options: Namespace) -> None:
    from exactdice.query.formula import formula
    from exactdice.report import formula as report

    result = formula(" ".join(options.words))
    options.json |= options.format == "json"
    if options.format == "latex" and not options.json:
        console.say(report.latex(result))
    else:
        console.answer(options, report, result)
