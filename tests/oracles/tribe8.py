"""Tribe 8 with real dice on the table, and the bugs that a roller may be given."""

from fractions import Fraction
from functools import cache
from itertools import product
from math import prod

from tests.oracles.enumeration import every_way, gathered, jointly

FAILED = "automatic failure"
SIXTH = Fraction(1, 6)
BONUSES = {3: 1, 5: 1, 6: 2}
REROLLS = (1,)


def result(roll, skill, bonus=0, table=False, bug=None, rows=None, thrown=None, river=99):
    """The total, or FAILED. The table's rows that come up are added to `rows`.

    A river is stopped after so many sixes.
    """
    dice = sorted(thrown or [roll(6) for _ in range(skill or 2)])
    if (dice[-1] if skill else dice[0]) == 1 and bug != "no automatic failure":
        return max(bonus, 0) if bug == "bonus on failure" else FAILED
    total = dice[-1] if skill or bug == "unskilled high" else dice[0]
    extra = max(dice.count(6) - (bug != "first six"), 0) if skill and bug != "no extra" else 0
    while extra:
        extra -= 1
        row = roll(6) if table else 3
        if rows is not None:
            rows.add(row)
        if row in REROLLS and dice[0] < 6:
            dice[0] = roll(6)
            extra += dice[0] == 6
            dice.sort()
        total += BONUSES.get(row, 0)
        highest = total + river
        while row == 6 and total < highest and roll(6) == 6:
            total += 1
    return total + bonus if bug == "no floor" else max(total + bonus, 0)


@cache
def results(skill, bonus=0, table=False, bug=None):
    """With the table, a way that needs more than 16 dice has a total past 12 and is left out."""
    return every_way(lambda roll: result(roll, skill, bonus, table, bug), 16)


def total(rolled):
    return 0 if rolled == FAILED else rolled


def totals(*arguments, **options):
    return gathered((total(r), p) for r, p in results(*arguments, **options).items())


def against_threshold(rolled, threshold, draws_win=False, defense=False):
    if rolled == FAILED:
        return FAILED
    if rolled == threshold and not (draws_win or defense):
        return "draw"
    return "success" if rolled >= threshold else "failure"


def opposed(mine, theirs, my_edge, their_edge, defense=False):
    if mine == FAILED:
        return FAILED
    if mine != total(theirs):
        return "success" if mine > total(theirs) else "failure"
    if defense:
        return "failure"
    if theirs == FAILED or my_edge > their_edge:
        return "success"
    return "draw" if my_edge == their_edge else "failure"


def with_fumbles(cases, psy=None, draws_win=False):
    """From the chances of (outcome, Threshold), by the Weaver's die or by a PSY test."""

    def by_die(case, die):
        return case[0] if case[0] != FAILED else "fumble" if die == 4 else "failure"

    def by_psy(case, test):
        saved = against_threshold(test, case[1], draws_win) == "success"
        return case[0] if case[0] != FAILED else "failure" if saved else "fumble"

    die = dict.fromkeys(range(1, 7), SIXTH)
    found = jointly(by_die, cases, die) if psy is None else jointly(by_psy, cases, results(2, psy))
    return {name: found[name] for name in ("fumble", "failure", "draw", "success")}


def best_play(skill, worth, thrown=None, first=None):
    """Expectimax with the dice in view. worth(result) is the chances of success and of a draw.

    Dice may be `thrown` already, and the `first` extra six may be forced to "plus" or "table".
    """

    def mean(values):
        return tuple(sum(part) / Fraction(len(values)) for part in zip(*values, strict=True))

    @cache
    def river(so_far, extra, dice):
        if worth(so_far)[0] == 1:
            return worth(so_far)
        return mean([river(so_far + 1, extra, dice), *[value(so_far, extra, dice)] * 5])

    @cache
    def value(so_far, extra, dice, forced=None):
        if not extra:
            return worth(so_far)
        luck = value(so_far, extra - 1, dice)
        if dice[0] < 6:
            rerolled = [(face, tuple(sorted((face, *dice[1:])))) for face in range(1, 7)]
            luck = mean([value(so_far, extra - (face != 6), new) for face, new in rerolled])
        rows = [value(so_far + BONUSES.get(row, 0), extra - 1, dice) for row in range(2, 6)]
        table = mean([luck, *rows, river(so_far + BONUSES[6], extra - 1, dice)])
        ways = {"plus": value(so_far + 1, extra - 1, dice), "table": table}
        return ways[forced] if forced else max(ways.values())

    throws = every_way(lambda roll: tuple(sorted(thrown or [roll(6) for _ in range(skill)])))
    worths = [
        (p, value(dice[-1], max(dice.count(6) - 1, 0), dice, first))
        for dice, p in throws.items()
        if dice[-1] > 1
    ]
    return tuple(sum(p * w[part] for p, w in worths) for part in range(2))


def speed(rolled, skill, attribute):
    return total(rolled), rolled != FAILED, skill, attribute


def duel_round(fighters, penalties):
    """The chances of both fighters' (condition, penalty) after one round."""

    def rolls(who, skill, penalty):
        level, attribute = fighters[who][skill]
        return results(level, attribute - penalty)

    @cache
    def strike(who, penalty):
        target = fighters[1 - who]

        def wound(attack, defense):
            damage = (total(attack) - total(defense)) * fighters[who]["damage"]
            return sum(damage >= step + target.get("armor", 0) for step in target["wounds"])

        defense = rolls(1 - who, "defense", penalties[1 - who])
        return jointly(wound, rolls(who, "attack", penalty), defense)

    @cache
    def afterwards(who, wound):
        fighter, penalty = fighters[who], penalties[who] + wound
        if wound in (0, 3):
            return {("dead", 0) if wound else ("unhurt", penalty): 1}

        def condition(test):
            awake = total(test) > fighter.get("conscious", 1) and penalty < 5 + fighter["hea"]
            return (("light", "deep")[wound - 1], penalty) if awake else ("unconscious", 0)

        return jointly(condition, results(2, fighter["hea"] - penalty))

    def order(a, b):
        first, second = speed(a, *fighters[0]["sense"]), speed(b, *fighters[1]["sense"])
        return int(second > first), first[0] == second[0], first == second

    cases = []
    orders = jointly(order, *(rolls(who, "sense", penalties[who]) for who in (0, 1)))
    for (fast, same_phase, true_tie), p in orders.items():
        slow = 1 - fast
        for wound, q in strike(fast, penalties[fast]).items():
            for state, r in afterwards(slow, wound).items():
                acts = same_phase or state[0] not in ("dead", "unconscious")
                extra = 0 if true_tie else min(wound, 2)
                for back, s in (strike(slow, penalties[slow] + extra) if acts else {0: 1}).items():
                    for other, t in afterwards(fast, back).items():
                        cases.append(
                            ((state, other) if fast else (other, state), p * q * r * s * t)
                        )
    return gathered(cases)


def duel_ending(fighters):
    """The chances of who is left standing, by recursion on the penalties."""

    @cache
    def ending(penalties):
        parts, stay = [], 0
        for states, p in duel_round(fighters, penalties).items():
            standing = tuple(name not in ("dead", "unconscious") for name, _ in states)
            after = tuple(penalty for _, penalty in states)
            if not all(standing):
                parts.append((standing, p))
            elif after == penalties:
                stay += p
            else:
                parts += [(end, p * q) for end, q in ending(after).items()]
        return gathered((end, p / (1 - stay)) for end, p in parts) or {(True, True): 1}

    return ending((0, 0))


def wound(margin, damage, wounds, armor=0):
    """0 for none, then 1, 2 and 3 for a Light Wound, a Deep Wound and Instant Death."""
    return sum(margin * damage >= step + armor for step in wounds)


def melee_round(fighters, start, first_round=False):
    """The chances of everyone's penalty, "unconscious" or "dead". Each fighter has a "side"."""
    everyone = range(len(fighters))

    def stands(state, who):
        return not isinstance(state[who], str)

    def rolls(who, skill, penalty):
        level, attribute = fighters[who][skill]
        if skill == "attack" and (attacks := fighters[who].get("attacks")):
            return gathered((max(t - penalty, 0), p) for t, p in attacks.items())
        return results(level, attribute - penalty + fighters[who].get(f"{skill} bonus", 0))

    @cache
    def target(who):
        side, named = fighters[who]["side"], fighters[who].get("target")
        enemies = [e for e in everyone if fighters[e]["side"] != side and stands(start, e)]
        return named if named in enemies else enemies[0]

    @cache
    def blow(who, penalty, their_penalty):
        enemy = fighters[target(who)]
        body = fighters[who]["damage"], enemy["wounds"], enemy.get("armor", 0)
        return jointly(
            lambda attack, defense: wound(total(attack) - total(defense), *body),
            rolls(who, "attack", penalty),
            rolls(target(who), "defense", their_penalty),
        )

    def penalty(state, taken, who):
        hits = [hit for victim, hit in taken if victim == who]
        return state[who] + sum(hit for hit in hits if hit < 3) + (2 if 3 in hits else 0)

    @cache
    def afterwards(who, before, hits):
        if not hits or 3 in hits:
            return {"dead" if hits else before: 1}
        fighter, hurt = fighters[who], before + sum(hits)
        if hurt >= max(5 + fighter["hea"], 1):
            return {"unconscious": 1}
        threshold = fighter.get("conscious", 1)
        passes = jointly(lambda test: total(test) > threshold, results(2, fighter["hea"] - hurt))
        return jointly(lambda *tests: hurt if all(tests) else "unconscious", *[passes] * len(hits))

    @cache
    def phase(state, groups):
        so_far = {(): 1}
        for group in groups:
            acting = [who for who in group if stands(state, who) and stands(state, target(who))]
            cases = []
            for taken, p in so_far.items():
                blows = [
                    blow(who, penalty(state, taken, who), penalty(state, taken, target(who)))
                    for who in acting
                ]
                for hits, q in jointly(lambda *hits: hits, *blows).items():
                    new = [(target(w), hit) for w, hit in zip(acting, hits, strict=True) if hit]
                    cases.append((tuple(sorted([*taken, *new])), p * q))
            so_far = gathered(cases)
        cases = []
        for taken, p in so_far.items():
            each = [afterwards(w, state[w], tuple(h for v, h in taken if v == w)) for w in everyone]
            cases += [(after, p * q) for after, q in jointly(lambda *a: a, *each).items()]
        return gathered(cases)

    standing = [who for who in everyone if stands(start, who)]

    def sense(who):
        if first_round and "total" in fighters[who]:
            return {fighters[who]["total"]: 1}
        return rolls(who, "sense", start[who])

    def order(rolled):
        speeds = {w: speed(r, *fighters[w]["sense"]) for w, r in zip(standing, rolled, strict=True)}
        if any(fighter.get("book") for fighter in fighters):
            speeds = {who: speeds[who][:1] for who in speeds}
        ranks = sorted(set(speeds.values()), reverse=True)
        return tuple(
            tuple(tuple(w for w in standing if speeds[w] == r) for r in ranks if r[0] == moment)
            for moment in sorted({rank[0] for rank in ranks}, reverse=True)
        )

    orders = gathered(
        (order([rolled for rolled, _ in case]), prod(p for _, p in case))
        for case in product(*(sense(who).items() for who in standing))
    )
    cases = []
    for phases, chance in orders.items():
        states = {start: chance}
        for groups in phases:
            states = gathered(
                (after, p * q) for s, p in states.items() for after, q in phase(s, groups).items()
            )
        cases += states.items()
    return gathered(cases)


def melee_ending(fighters, start):
    """The chances of which sides are left standing."""

    @cache
    def ending(state, first_round=False):
        up = [f["side"] for f, now in zip(fighters, state, strict=True) if not isinstance(now, str)]
        if len(set(up)) < 2:
            return {(0 in up, 1 in up): 1}
        moves = melee_round(fighters, state, first_round)
        stay = 0 if first_round else moves.pop(state, 0)
        parts = [
            (end, p * q / (1 - stay))
            for after, p in moves.items()
            for end, q in ending(tuple("out" if isinstance(c, str) else c for c in after)).items()
        ]
        return gathered(parts) or {(True, True): 1}

    return ending(start, True)


def critical_ending(fighters, river):
    """`melee_ending`, where those with "crit" roll on the table and may gain speed."""

    def attacks(fighter):
        def attack(roll):
            rows = set()
            rolled = result(roll, *fighter["attack"], fighter.get("crit"), rows=rows, river=river)
            return 2 in rows, total(rolled)

        cases = every_way(attack).items()
        shares = gathered((is_quick, p) for (is_quick, _), p in cases)
        return [
            (is_quick, share, {t: p / share for (quick, t), p in cases if quick == is_quick})
            for is_quick, share in shares.items()
        ]

    options = list(product(*map(attacks, fighters)))

    def moves(state, speeds):
        for option in options:
            now = [
                {**fighter, "attacks": totals, "sense bonus": speed}
                for fighter, (_, _, totals), speed in zip(fighters, option, speeds, strict=True)
            ]
            for after, p in melee_round(now, state).items():
                next_speeds = tuple(is_quick for is_quick, _, _ in option)
                yield after, next_speeds, p * prod(share for _, share, _ in option)

    @cache
    def ending(state):
        """For each set of speeds. A round that hurts nobody leads to each by the same chances."""
        every = [tuple(is_quick for is_quick, _, _ in option) for option in options]
        up = [f["side"] for f, now in zip(fighters, state, strict=True) if not isinstance(now, str)]
        if len(set(up)) < 2:
            return dict.fromkeys(every, gathered([((0 in up, 1 in up), 1)]))
        leaving, staying = {}, {}
        for speeds in every:
            cases = list(moves(state, speeds))
            staying[speeds] = gathered((s, p) for after, s, p in cases if after == state)
            leaving[speeds] = gathered(
                (end, p * q)
                for after, s, p in cases
                if after != state
                for end, q in ending(after)[s].items()
            )
        (stays,) = {frozenset(stay.items()) for stay in staying.values()}
        leaves = 1 - sum(p for _, p in stays)
        later = [(end, p * q / leaves) for s, p in stays for end, q in leaving[s].items()]
        return {speeds: gathered([*leaving[speeds].items(), *later]) for speeds in every}

    return ending(tuple(f.get("penalty", 0) for f in fighters))[(False,) * len(fighters)]
