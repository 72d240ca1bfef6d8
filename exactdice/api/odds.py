"""The odds of one roll."""

from exactdice.errors import ExactDiceError
from exactdice.games import File, Files, vocabulary
from exactdice.query.answer import Answer, prepared
from exactdice.query.totals import Roll, asked_of
from exactdice.series import work


@work.metered
def odds(
    query: Roll,
    *,
    vs: int | None = None,
    against: Roll | None = None,
    plot: File | None = None,
    at_least: bool = False,
    title: str = "",
    every: bool = False,
    with_: Files = (),
    dialect: str | None = None,
    effort: int = 1,
) -> Answer:
    """Answer a question in a game's own words, or about a Distribution or an `icepool.Die`."""
    words = vocabulary(with_, dialect)
    try:
        asked = asked_of(query, words, vs, against)
    except ExactDiceError:
        from exactdice.query.tuning_words import offer_tune

        offer_tune(query, words)
        raise
    question = asked.only()
    result = prepared(question)
    if plot is not None or at_least or title:
        from exactdice.query.chart import chart_of, series_name
        from exactdice.report.plot import heading, write_chart

        name = series_name(question, result)
        chart = chart_of({name: (question, result)}, heading(title) or name, at_least=at_least)
        write_chart(plot, chart)
    return Answer(question, result, asked.game, words.notes, every=every)
