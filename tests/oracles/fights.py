"""Fights of both games, played out with real dice, and Mage's by brute force too.

A fighter is a dict of figures with a "side". A Mage fighter who casts has an "arete".
"""

import random
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import groupby

from tests.oracles import mage, tribe8
from tests.oracles.enumeration import gathered, jointly

WOUND_DICE = (0, 0, 1, 1, 2, 2, 5)
DOWN = 7


def simulated(play_round, fighters, fights, seed):
    """How often each pair of sides is left standing. A fallen fighter's condition is None."""
    dice, ends = random.Random(seed), Counter()

    def roll(faces):
        return int(dice.random() * faces) + 1

    for _ in range(fights):
        now = [{"harm": one.get("levels", one.get("penalty", 0))} for one in fighters]
        while len(sides := {f["side"] for f, up in zip(fighters, now, strict=True) if up}) == 2:
            play_round(roll, fighters, now, targets(fighters, now))
        ends[0 in sides, 1 in sides] += 1
    return ends


def targets(fighters, stands):
    found = {}
    for who, one in enumerate(fighters):
        enemies = [
            e for e, them in enumerate(fighters) if them["side"] != one["side"] and stands[e]
        ]
        if stands[who]:
            found[who] = one["target"] if one.get("target") in enemies else enemies[0]
    return found


def in_order(speeds, key=lambda speed: speed):
    ordered = sorted(speeds, key=speeds.get, reverse=True)
    return [list(group) for _, group in groupby(ordered, lambda who: key(speeds[who]))]


def tribe8_round(roll, fighters, now, aims):
    is_book = any(one.get("book") for one in fighters)

    def test(who, skill, penalty, **options):
        level, attribute = fighters[who][skill]
        return tribe8.result(roll, level, attribute - penalty, **options)

    def handicap(who):
        return now[who]["harm"] + 2 * (3 in hits[who])

    speeds = {}
    for who in aims:
        rolled = test(who, "sense", now[who]["harm"] - now[who].pop("speed", 0))
        speeds[who] = tribe8.speed(rolled, *fighters[who]["sense"])[: 1 if is_book else None]
    for phase in in_order(speeds, lambda speed: speed[0]):
        hits = {who: [] for who in aims}
        for tied in in_order({who: speeds[who] for who in phase if now[who]}):
            landed = []
            for who in tied:
                rows, enemy = set(), aims[who]
                attack = test(
                    who, "attack", handicap(who), table=fighters[who].get("crit"), rows=rows
                )
                now[who]["speed"] = 2 in rows
                if now[enemy]:
                    margin = tribe8.total(attack) - tribe8.total(
                        test(enemy, "defense", handicap(enemy))
                    )
                    body = fighters[enemy]["wounds"], fighters[enemy].get("armor", 0)
                    landed.append((enemy, tribe8.wound(margin, fighters[who]["damage"], *body)))
            for enemy, hit in landed:
                hits[enemy] += [hit] * bool(hit)
                now[enemy]["harm"] += hit % 3
        for who, taken in hits.items():
            if taken:
                hea, harm = fighters[who]["hea"], now[who]["harm"]
                tests = [tribe8.total(tribe8.result(roll, 2, hea - harm)) for _ in taken]
                if 3 in taken or harm >= 5 + hea or min(tests) <= 1:
                    now[who] = None


def effect_levels(net, forces):
    successes = net + forces if net > 0 else 0
    return {0: 0, 1: 0, 2: 2}.get(successes, 2 * successes)


def attack_dice(one, levels):
    return one.get("arete") or one["attack"] - ("dodge" in one) - WOUND_DICE[levels]


def mage_round(roll, fighters, now, aims):
    def net(dice, difficulty=6, rerolls=False):
        return max(sum(mage.die(roll, difficulty, rerolls) for _ in range(dice)), 0)

    dodges = {who for who in aims if "dodge" in fighters[who]}
    speeds = {who: roll(10) + fighters[who]["dex"] + fighters[who]["wits"] for who in aims}
    for tied in in_order(speeds):
        before = [one and one["harm"] for one in now]
        for who in sorted(tied):
            one, enemy = fighters[who], aims[who]
            if None in (before[who], before[enemy]) or attack_dice(one, before[who]) < 1:
                continue
            if "arete" in one:
                done = effect_levels(net(one["arete"], one["vs"], one["rerolls"]), one["forces"])
            else:
                left = net(attack_dice(one, before[who]))
                if enemy in dodges:
                    dodges.remove(enemy)
                    left -= net(fighters[enemy]["dodge"] - 2 - WOUND_DICE[before[enemy]])
                done = net(one["damage"] + left * one.get("firearm", 0)) if left > 0 else 0
            now[enemy]["harm"] += max(done - net(fighters[enemy]["soak"]), 0)
        now[:] = [one if one and one["harm"] < DOWN else None for one in now]


def _nets(dice):
    return gathered((max(net, 0), p) for net, p in mage.nets(max(dice, 0), 6, False).items())


def mage_brute_force(fighters):
    """Two functions of everyone's levels lost: the same after a round, and the sides left."""

    @cache
    def blow(who, dice, dodge, soak):
        one = fighters[who]
        if "arete" in one:
            nets = mage.nets(dice, one["vs"], one["rerolls"])
            # What was cut off is so many successes that it fells anyone.
            nets = gathered([*nets.items(), (mage.DEPTH, 1 - sum(nets.values()))])
            done = gathered((effect_levels(net, one["forces"]), p) for net, p in nets.items())
        else:
            done = gathered(
                (levels if left > 0 else 0, p * q)
                for left, p in jointly(
                    lambda a, b: max(a - b, 0), _nets(dice), _nets(dodge)
                ).items()
                for levels, q in _nets(one["damage"] + left * one.get("firearm", 0)).items()
            )
        return jointly(lambda a, b: min(max(a - b, 0), DOWN), done, _nets(soak))

    def strike(who, enemy, before, levels, dodged):
        if DOWN in (before[who], before[enemy]) or attack_dice(fighters[who], before[who]) < 1:
            return {(levels, dodged): 1}
        them, meets = fighters[enemy], "arete" not in fighters[who] and enemy not in dodged
        dodge = them.get("dodge", 0) - 2 - WOUND_DICE[before[enemy]] if meets else 0
        lost = blow(who, attack_dice(fighters[who], before[who]), dodge, them["soak"])

        def after(more):
            return tuple(min(n + more * (w == enemy), DOWN) for w, n in enumerate(levels))

        return gathered(
            ((after(n), dodged | {enemy} if meets else dodged), p) for n, p in lost.items()
        )

    @cache
    def orders(standing):
        def order(*faces):
            rolled = zip(standing, faces, strict=True)
            speeds = {w: face + fighters[w]["dex"] + fighters[w]["wits"] for w, face in rolled}
            return tuple(tuple(sorted(tied)) for tied in in_order(speeds))

        return jointly(order, *[dict.fromkeys(range(10), Fraction(1, 10))] * len(standing))

    @cache
    def one_round(start):
        aims, ends = targets(fighters, [levels < DOWN for levels in start]), []
        for order, chance in orders(tuple(aims)).items():
            cases = {(start, (start, frozenset())): chance}
            for tied in order:
                cases = gathered(((now[0], now), p) for (_, now), p in cases.items())
                for who in tied:
                    cases = gathered(
                        ((before, after), p * q)
                        for (before, now), p in cases.items()
                        for after, q in strike(who, aims[who], before, *now).items()
                    )
            ends += [(levels, p) for (_, (levels, _)), p in cases.items()]
        return gathered(ends)

    @cache
    def ending(state):
        sides = {one["side"] for one, levels in zip(fighters, state, strict=True) if levels < DOWN}
        moves = {s: p for s, p in one_round(state).items() if s != state} if len(sides) == 2 else {}
        leaves = sum(moves.values())
        parts = [(end, p * q / leaves) for s, p in moves.items() for end, q in ending(s).items()]
        return gathered(parts) or {(0 in sides, 1 in sides): 1}

    return one_round, ending
