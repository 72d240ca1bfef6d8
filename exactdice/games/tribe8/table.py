"""Tribe 8's words. query/lexicon.py says how the rows are read, and arms.py has a fighter's."""

from collections.abc import Callable, Sequence

from exactdice.games.tribe8 import arms, ratings, slots
from exactdice.games.tribe8.arms import ATTRIBUTE, signed
from exactdice.games.tribe8.plain_words import FIRST_WORDS
from exactdice.games.tribe8.rules.dice import SIX
from exactdice.games.tribe8.rules.taking import TAKES
from exactdice.games.tribe8.traits import ATTRIBUTES, TRAITS
from exactdice.query.lexicon import AGAINST, BOOK, GROUPS, IDLE, VS, Made, Row, Side, Table, either

_AT = f"{VS}|at|against"
_DIFF = "difficulty|diff|dif"
_BEAT = "beat|beats|beating|exceed|exceeding|clear|clears|over|above"
_NEED = "need|needs|needing|needed|require|requires|requiring|required|want|wants"
_TAKE = "take|takes|taking"
_CRIT = "crit|crits|critical|criticals"
_NO = "no|not|without|never"
_WIN = "win|wins|winning|succeed|succeeds|succeeding|success|successes|pass|passes"
_CHANCE = "chance|chances|odds|probability"
_DEAL = "deal|deals|dealing|inflict|inflicts|inflicting|cause|causes|causing|score|land|landing"
_BOOK = "standard|published|normal"
_TALK = """hit hits hitting land lands blow opposed contested go goes going act acts acting first
mean expected result margin draw luck speed style insight trance river silhouette"""

_ROWS = (
    *arms.ROWS,
    *GROUPS,
    BOOK,
    # Talk, and the names of outcomes and facts
    Row(IDLE, "", either(_TALK)),
    Row(
        IDLE,
        "",
        f"{_CHANCE} tie, average? margin success?, automatic failure|failures, house rules",
    ),
    Row(IDLE, "", f"{_NO} mods|modifiers|bonus|bonuses|pressure, which is better"),
    Row(IDLE, "", "true tie, table row, extra 6|sixes, share|shares? phase"),
    Row(IDLE, "", f"{_TAKE}? + 1 or {_CRIT}? table, {_TAKE}? {_CRIT}? table or + 1"),
    Row(IDLE, "", f"{ATTRIBUTE} left out to add it ,? say + {ATTRIBUTE}"),
    Row("interest=any", "", "fumble|fumbles|fumbling, tribe|t 8"),
    Row("interest=speaker", "", "i|we"),
    Row(
        "harm=any",
        "",
        f"{_CHANCE}|{_DEAL} at? least? light|deep wound, {_CHANCE} no wound, light|deep",
    ),
    Row("harm=any", "", "wound|wounds|hurt him|her|it|them"),
    Row("harm=any", "", "instant? death|kill, dead|kill|kills|killing|killed outright?, unhurt"),
    # What is rolled
    Row("skill=skill", "", "# dice", "skill"),
    Row("skill", "", "* synthesis #"),
    Row("skill=sense", "", "initiative|init"),
    signed("attribute", "", "hea|health test|check|roll? ~#", "attribute"),
    signed("mod", "", f"at? {_DIFF} +#, at? +# {_DIFF}, +# to roll|total", "modifier"),
    signed("dice", "", "at? +# dice|die", "dice added"),
    Row("rolled", "having? rolled ##", "showing|shows ##", "die rolled", 1, SIX),
    Row("then", "then ##", "then rolled|threw|got ##", "die thrown since", 1, SIX),
    # What it must beat
    Row(AGAINST, "", f"{_BEAT}|opposes|opposing"),
    Row(f"{AGAINST}=attack", "", "attacks|attacking|hit|hits|hitting|strikes"),
    Row("vs", f"{VS}|at #, {_AT}? threshold #", f"against|{_BEAT} #", "Threshold", 1),
    Row(
        "vs",
        "",
        f"{_AT}|{_BEAT}? threshold|thresh|thr|tn|dc|target|{_DIFF} number? #",
        "Threshold",
        1,
    ),
    Row("vs", "", f"{_AT}|{_BEAT} # threshold|{_DIFF}", "Threshold", 1),
    Row("vs=attack", "", f"{_AT} rolled attack #, {_AT} attack roll|total #", "Threshold", 1),
    signed("signed vs", "", f"{VS}|threshold +#", "Threshold"),
    Row("need", "need #", f"{_NEED}? margin|mos success? at? least? # +?", "margin needed", 1),
    Row("need", "", f"{_NEED}|by at? least? #, {_NEED}? at? least? # mos", "margin needed", 1),
    Row(
        "need", "", f"{_NEED}? {_NEED}|by|margin|mos success? # or more|better", "margin needed", 1
    ),
    Row("need", "", f"{_WIN} by at? least? #, {_WIN} by # or more|better", "margin needed", 1),
    Row("draws", "draws win", f"where|counting? draw|draws|tie|ties count|counts? as? {_WIN}"),
    Row("draws", "", "win|wins|winning on? draws|ties"),
    Row("ties=standard", "ties standard", f"{_BOOK} tie|ties rule|rules?"),
    Row("ties=standard", "", "no|without alternate|house tie|ties rule|rules?"),
    Row("ties=house", "ties house", "alternate|house tie|ties rule|rules?, ties alternate"),
    Row(
        "ties=house",
        "",
        "tie|ties go|goes? to higher skill, higher|better skill wins|breaks|takes tie|ties",
    ),
    # Extra sixes, fumbles and takes. The word "plus" is the same token as the sign.
    Row("crit=plus", "crit +, always taking + 1", f"crit|{_TAKE} + 1"),
    Row("crit=plus", "", f"{_NO} using|{_TAKE}? {_CRIT}|table table?"),
    Row("crit=table", "crit table, always taking critical table", f"{_TAKE}|on|use|with table"),
    Row("crit=table", "", f"{_TAKE}? {_CRIT} success|successes? table?, using table"),
    Row("crit=table", "", f"always take|use|on? {_CRIT}? table, always take? {_CRIT}"),
    Row("crit=best", "crit best, with best play extra sixes", "best|optimal play, critical best"),
    Row("fumble=die", "fumble die", f"weaver die, {_NO} psy test|check"),
    Row("fumble=always", "fumble always", f"always|{_BOOK} fumble|fumbles|fumbling rule?"),
    Row("fumble=always", "", "every automatic failure fumble|fumbles"),
    signed("fumble=psy", "fumble psy ~#", "fumble test|check|on? psy ~#?", "PSY"),
    signed("fumble=psy", "", "testing? psy ~#? test|check|save? for|against fumble|fumbles", "PSY"),
    signed("fumble=psy", "", "with|using psy test|check ,? psy|at? ~#", "PSY"),
    *(Row(f"take={way}", f"take|taking {way}", f"{_TAKE} {way} result?") for way in TAKES),
    Row("take=average", "", f"{_TAKE} avg"),
    Row(IDLE, "", f"{_NO} {_TAKE} average|high, no hurry, margins"),
    Row(IDLE, "", "attribute test|check|only, not|without|avoid|avoiding fumbling"),
    signed("fumble=psy", "", "psy ~#? test|check|roll? to avoid|prevent fumble|fumbling", "PSY"),
    Row("bare", "bare, with no bonuses"),
    Row("combat", "combat", "in|during combat|fight"),
)


def _table(
    rows: Sequence[Row], make: Callable[[Sequence[Side]], Made], example: str
) -> Table[Made]:
    titles, plain = {"sense": "Combat Sense"}, {*FIRST_WORDS, "synthesis", *ATTRIBUTES}
    return Table(
        *(rows, make, example, TRAITS, titles, plain),
        owners=slots.owners,
        leans=slots.leans,
        admits=ratings.admits,
        parts_unsaid=slots.is_a_blow,
    )


QUESTION = _table(_ROWS, slots.question, "skill 3+1 vs 6")
INITIATIVE = _table(_ROWS, slots.runner, "sense 3+1")
