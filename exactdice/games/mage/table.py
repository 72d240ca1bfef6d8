"""Mage's words. query/lexicon.py says how the rows are read."""

from collections.abc import Callable, Sequence

from exactdice import limits
from exactdice.games.mage import doubts, slots
from exactdice.games.mage.characters import ABILITIES, ATTRIBUTES, SPELLINGS
from exactdice.games.mage.rules.casting import HIGHEST_SPHERE, SPHERES
from exactdice.games.mage.rules.countermagick import KINDS
from exactdice.games.mage.rules.pools import BOTCH_RULES, EASIEST, HARDEST
from exactdice.games.mage.rules.rolls import WOUNDS
from exactdice.query.lexicon import AGAINST, BOOK, GROUPS, IDLE, VS, Made, Row, Side, Table, either

_FASTEST = 2 * limits.BONUS
_DIFF = "difficulty|diff|dif|threshold"
_AT = f"at|{VS}"
_DICE = "dice|die"
_NEED = (
    "need|needs|needing|needed|require|requires|requiring|required|want|wants|wanted|minimum|min"
)
_HITS = "successes|success|succ|succs|sux|suxx|hits"
_MORE = "more|better|higher"
_QUINT = "quintessence|quint|quints|q"
_SPEND = (
    "spend|spends|spending|spent|burn|burns|burning|burned|pop|pops|blow|blows|channel|channels"
)
_WP = "willpower|wp"
_REROLL = "reroll|rerolls|rerolling|rerolled"
_MAGICK = "magick|magic"
_COUNTER = "counter|counters|countering|countermagick|countermagic|counterspell|counterspelling"
_COUNTER += "|countermagicks|countermagics|counterspells"
_SEEN = "witnesses|witness|sleepers|sleeper|onlookers"
_DAMAGE = "damage|dmg"
_SOAK = "soak|soaks|soaking|soaked"
_NO = "no|not|without|never"
_TENS = "tens|10 s?"
_TALK = """mage mages ascension mta botch botches botching botched paradox dox harm harmed reflected
effect spell rote magick magic cast casts casting caster hit hits hitting land lands connects punch
punches punching strike strikes swing swings swinging sword knife attack attacks attacking pool
resisted resisting resists opposed contested mean average avg expected many much level levels health
lost first go goes dealing deal deals net reach gather collect whiff whiffs storyteller"""

_ROWS = (
    *GROUPS,
    BOOK,
    # Talk, and the names of outcomes and facts
    Row(IDLE, "", either(_TALK)),
    Row(IDLE, "", f"how many {_HITS}, average|avg|mean|expected number? {_HITS}, m 2"),
    Row(IDLE, "", "/ >, paradox from, fizzle|fizzles or?"),
    Row(IDLE, "", f"{_NEED} success, at least success, at? default {_DIFF}, 1 s cancel, sphere :"),
    Row(IDLE, "", "not|without|avoid|avoiding botching, hurt|hurts|wound him|her|them|it"),
    Row(IDLE, "", f"{_NO} dodge|dodging|mods|modifiers, no|without {_QUINT}"),
    Row(IDLE, "", f"which is better, no|without botch|armor|{_COUNTER}"),
    Row(AGAINST, "", f"defending against|{VS}"),
    Row(f"{AGAINST}=counter", "", "countered|counterspelled by|with"),
    Row(f"{AGAINST}=dodge", "", "dodged by|with"),
    # What is rolled
    Row("trait", "@ #", f"+? * roll|check|pool|rating|score? at? # dots|dot|{_DICE}?, +? @"),
    Row("trait", "", f"+? # dots|dot|{_DICE}? in? @, +? # @ {_DICE}, @ roll|check|test"),
    Row("trait=defense", "", "defense|defence"),
    Row("dice", "pool #", f"# {_DICE} pool?, {_DICE}? pool # {_DICE}?, # pool, # d 10? s?", "pool"),
    Row("extra", "", f"at? +# bonus|penalty|extra? {_DICE}, +# penalty|bonus?", "dice added", None),
    Row("extra", "", f"+# {_DICE}? for|from? wound|wounds penalty?, +# {_DICE}? for|from _"),
    Row("extra", "", f"# extra|bonus|more {_DICE}"),
    Row("extra=fewer", "", f"lose|loses|losing|less # {_DICE}, # fewer|less {_DICE}", "dice lost"),
    Row("extra=fewer", "", f"# {_DICE} penalty"),
    Row("speed", "initiative #", "initiative|init ~#?, 1? d 10 +#?", "initiative", 0, _FASTEST),
    *(Row(f"counter={kind}", f"counter {kind} #", "", f"counter {kind}") for kind in KINDS),
    Row("counter=basic", "", f"basic? {_COUNTER} {_MAGICK}|spell? #? {_DICE}?", "countermagick"),
    Row("counter=basic", "", f"{_COUNTER} basic"),
    Row("counter=sphere", "", f"sphere {VS} sphere {_COUNTER}? #?, sphere {_COUNTER} #?"),
    Row("counter=sphere", "", "counter sphere"),
    Row("counter=anti", "", f"{_COUNTER}? anti|antimagick|antimagic {_MAGICK}? #? {_DICE}?"),
    Row("counter=offensive", "", f"offensive {_COUNTER} {_MAGICK}? #?, {_COUNTER} offensive #?"),
    Row("counter=unweave", "", f"{_COUNTER}? unweave|unweaves|unweaving #? {_DICE}?"),
    # How hard it is
    Row("vs", f"{_AT} #, {_AT}? {_DIFF} #", f"# {_DIFF}, on # +", "difficulty", EASIEST, HARDEST),
    Row("vs", "", f"{_AT}|against? base? {_DIFF}|dc|tn|target number? # +?"),
    Row("vs", "", f"on # or {_MORE}, # s or {_MORE}, against a #, {_NEED}|get a|an #, {_NEED} # s"),
    Row("vs", "", f"{_NEED} # or better|higher"),
    Row("vs=both", "", f"both at? {_DIFF}|at #, at? {_DIFF} # for? both|each ways|sides?"),
    Row("signed vs", "", f"{VS} +#", "difficulty", None),
    Row("from", "", "from #", "difficulty", EASIEST, HARDEST),
    Row("mod", f"mod|modifier ~#, at +#, at? {_DIFF} +#", "", "modifier", None, limits.BONUS),
    Row("mod", "", f"at? +# to|on? {_DIFF}|mod|modifier penalty|bonus?, {_DIFF} mod|modifier ~#"),
    Row("mod", "", "at? dc|tn|target number? +#"),
    Row("mod", "", f"+# penalty|bonus?, +# {_DIFF}? for|from _, {_DIFF} +# for|from _"),
    Row("need", "need|needs #", f"{_NEED} at? least? # +? {_HITS}?", "successes needed", 1),
    Row(
        "need", "", f"at least # net? {_HITS}?, {_NEED}? # or {_MORE} {_HITS}, get|goal # {_HITS}?"
    ),
    Row("need", "", f"# +? net? {_HITS} {_NEED}?, # {_HITS} or {_MORE}, {_NEED} # or {_MORE}"),
    Row("need", "", f"{_HITS} {_NEED} #"),
    Row("need=more", "", f"more than # {_HITS}", "successes to beat"),
    # Casting
    Row("sphere", "sphere #", "highest? sphere level? #", "Sphere", 1, HIGHEST_SPHERE),
    Row("sphere", "", "level # sphere?"),
    Row("vulgarity=coincidental", "coincidental", "coincident|coincidence|coinc, not vulgar"),
    Row("vulgarity=vulgar", "vulgar", "vulg"),
    Row("vulgarity=witnessed", "witnessed"),
    Row("witnesses", "", f"in? front? sleeper? {_SEEN} watching|present|around?, in public"),
    Row(
        "unseen=any", "", "unwitnessed|unseen|unobserved|alone, nobody watching|around|looking|sees"
    ),
    Row("unseen=any", "", "no 1 watching|around|looking|sees, not witnessed"),
    Row("fast", "fast", "fastcast|fastcasting, fast cast|casting, + 1 for? fast|fastcasting"),
    Row("fast", "", f"fast cast|casting + 1 {_DIFF}?, + 1 {_DIFF} for? fast cast|casting?"),
    Row("quintessence", "quintessence #", f"{_SPEND}? {_QUINT} #", "Quintessence"),
    Row("quintessence", "", f"{_SPEND}? # point|points? {_QUINT}"),
    Row("quintessence=1", "", f"{_SPEND}? point {_QUINT}"),
    Row("extended", "extended", "ritual, extended action, how many rolls, rite"),
    Row("rolls", "rolls #", "over|within|max|maximum|allow? # rolls|roll", "rolls allowed", 1),
    Row("rolls", "", "# rolls max|allowed, over # turns, at most # rolls, up to # rolls"),
    Row("rolls", "", "over? # rolls|roll at most"),
    Row("steady", "steady"),
    # Tens, botches and Willpower
    Row("reroll=always", "reroll always", f"always? {_REROLL} on|every|all|any? {_TENS}"),
    Row(
        "reroll=always", "", f"always|with {_REROLL}, {_TENS} {_REROLL}|explode, exploding {_TENS}"
    ),
    Row("reroll=always", "", f"{_TENS} roll again, roll {_TENS} again"),
    Row("reroll=never", "reroll never", f"{_NO} {_REROLL} any|on? tens|10? s?, {_REROLL} off"),
    Row("reroll=never", "", f"{_TENS} not explode|{_REROLL}"),
    Row("reroll=never", "", f"{_REROLL} no {_TENS}, no {_TENS} {_REROLL}, {_REROLL} : no|none"),
    Row(
        "reroll=best", "reroll best", f"best|optimal play|{_REROLL}, {_REROLL} tens with best play"
    ),
    Row("tens=double", "tens double", f"counting? {_TENS} count|counting? double|twice"),
    Row("tens=double", "", f"double|doubled {_TENS}"),
    Row("tens=single", "tens single"),
    *(
        Row(f"botch={way}", f"botch {way}", f"{way} botch|botches rule|rules?")
        for way in BOTCH_RULES
    ),
    Row("specialty", "specialty", "specialty|speciality|spec|specialized|specialised applies?"),
    Row("specialty", "", "specialty|speciality|spec in _, specialization"),
    Row("willpower", "willpower", f"with|using {_WP}"),
    Row("willpower", "", f"+? {_SPEND}? +? #? point|points? {_WP} point|points|left? {_SPEND}?"),
    Row("each=any", "", "every|each|per roll"),
    *(Row(f"wound={level}", level) for level in WOUNDS),
    Row("wound=", "", f"unhurt|unwounded|uninjured|healthy, not {'|'.join(WOUNDS)}"),
    Row("wound=", "", "no|without wounds|penalties, no|without wound penalty|penalties"),
    # A turn
    Row("focused", "focused", "focussed, focused|focussed through"),
    Row("undeclared", "undeclared", "not declared|declare"),
    Row("strict", "strict"),
    Row("after", "after #", "after declaring? # other|declared? actions|action", "other actions"),
    Row("action", "action # of #", "as action # of #", "action/actions declared", 1),
    Row("rolled", "rolled ##", "showing|shows ##", "die rolled", 1, 10),
    Row("then", "then ##", f"then? {_REROLL} ##, then rolled|got ##", "die rerolled", 1, 10),
    Row("choice=any", "", f"should? i|we? {_REROLL} it|them?"),
    # Damage
    Row("damage", "damage #?", f"{_DAMAGE} pool? #? {_DICE}?", "damage dice", 0, limits.DICE),
    Row("damage", "", f"# {_DICE}? {_DAMAGE} {_DICE}?, does|deals|dealing # {_DICE}? {_DAMAGE}?"),
    Row("soak", "soak #", f"{_SOAK} with|pool? #? {_DICE}?", "soak", 0, limits.DICE),
    Row("soak", "", f"# {_DICE}? to? {_SOAK} {_DICE}?"),
    Row("firearm", "firearm", "and 1 for each success left"),
    Row("gun", "", "gun|pistol|revolver|rifle|shotgun|shoot|shoots|shooting|shot|fire|fires"),
    # What a title works out, which must agree
    Row("comes to", "", f"so # {_DICE}", "pool"),
)
_TRAITS = ("arete", "willpower", "attack", "armor", *SPHERES, *ATTRIBUTES, *ABILITIES)
_SHORT = {"corr": "correspondence", "force": "forces", "stam": "stamina", "manip": "manipulation"}
_SHORT |= {"percep": "perception", "intel": "intelligence", "dodging": "dodge", "dodges": "dodge"}
_TITLES = {trait: trait.capitalize() for trait in _TRAITS if trait != "dodge"}


def _table(make: Callable[[Sequence[Side]], Made], example: str, *more: Row) -> Table[Made]:
    return Table(
        *((*_ROWS, *more), make, example),
        traits={trait: trait for trait in _TRAITS} | SPELLINGS | _SHORT,
        titles=_TITLES | {"dex": "Dexterity"},
        plain_traits={"arete", "dodge", "willpower", "dex", "wits", *SPHERES},
        owners=slots.owners,
        leans=doubts.leans,
        parts_unsaid=slots.is_resisted,
    )


QUESTION = _table(slots.question, "arete 4 vs 6")
ACTION = _table(slots.action, "pool 6 vs 6")
INITIATIVE = _table(slots.runner, "dex 4 wits 3", Row("speed", "", "~#"))
