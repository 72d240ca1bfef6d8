"""False alarms of `check`, and how soon it catches each mistake."""

from collections import defaultdict

from scipy import stats

from exactdice import check
from exactdice.checker.fit import fit
from exactdice.checker.verdict import ALPHA
from exactdice.games import vocabulary
from tests.benchmarks.section import Section, prose, table
from tests.checking import campaigns
from tests.checking.rollers import CORRECT, FAULTY, logs

HONEST_LOGS, FAULTY_LOGS = 20_000, 100
CAMPAIGNS, FAULTY_CAMPAIGNS = 2000, 10
SIZES = [digit * 10**power for power in range(2, 7) for digit in (1, 2, 5)]


def alarms(roller, rolls, count):
    odds = vocabulary().parse(roller.query).solve()
    return sum(fit(log, odds).p_value < ALPHA for log in logs(roller, rolls, count, seed=rolls))


def single():
    sizes = (100, 1000, 100_000)
    rows = [
        [name, *(alarms(roller, n, HONEST_LOGS) for n in sizes)] for name, roller in CORRECT.items()
    ]
    alarms_table = table(["Correct roller", *(f"{n:,} rolls" for n in sizes)], rows)
    usual = [int(end) for end in stats.binom.interval(0.99, HONEST_LOGS, ALPHA)]
    honest = f"""
        False alarms in {HONEST_LOGS:,} seeded logs, from rollers that share no code with the
        checker. A true rate of alpha gives {usual[0]} to {usual[1]}, 99 times in 100."""
    alike = defaultdict(list)
    for name, roller in FAULTY.items():
        rolls = next(n for n in SIZES if alarms(roller, n, FAULTY_LOGS) >= 0.9 * FAULTY_LOGS)
        alike[roller.query, rolls].append(name)
    rows = [[f"`{query}`", f"{n:,}", "; ".join(alike[query, n])] for query, n in sorted(alike)]
    header = ["Query", "Rolls to catch", "Mistakes"]
    faulty = """
        *Rolls to catch* is the first of 100, 200, 500, 1,000 and so on at which nine logs in ten
        are a mismatch."""
    return Section([prose(honest), alarms_table, prose(faulty), table(header, rows)])


def campaign(shape, rolls, seed, fault="", **options):
    return check(campaigns.opened(campaigns.log(shape, rolls, seed, fault)), **options).json()


def fair_campaigns():
    shapes = ["a bot's lines", "CSV"]
    p_values = [
        campaign(shapes[seed % 2], 400, seed, order=True)["p_value"] for seed in range(CAMPAIGNS)
    ]
    texts = ("\n".join(campaigns.damaged(seed, seed % 2)) for seed in range(CAMPAIGNS))
    damaged = [check(campaigns.opened(text)).json()["p_value"] for text in texts]
    rows = [
        [alpha, *(sum(p < alpha for p in ps) for ps in (p_values, damaged)), alpha * CAMPAIGNS]
        for alpha in (0.001, 0.01, 0.05)
    ]
    text = f"""
        False alarms in {CAMPAIGNS:,} fair campaigns of nine kinds of roll. Half show their dice.
        A sound one has 400 rolls, and order counts. A damaged one has 150, with talk, labels, odd
        names, cut lines and unknown modifiers."""
    return Section([prose(text), table(["Alpha", "Sound", "Damaged", "Alpha allows"], rows)])


def faults():
    def to_catch(shape, fault):
        for rolls in SIZES:
            found, misses = [], 0
            while len(found) < FAULTY_CAMPAIGNS and misses <= FAULTY_CAMPAIGNS // 10:
                found.append(campaign(shape, rolls, len(found), fault))
                misses += found[-1]["verdict"] != "mismatch"
            if misses <= FAULTY_CAMPAIGNS // 10:
                firsts = [suspect for report in found for suspect in report["suspects"][:1]]
                right = sum(campaigns.FAULTS[fault] in first["description"] for first in firsts)
                return [f"{rolls:,}", f"{right} of {len(found) - misses}"]
        raise AssertionError(fault)

    rows = [
        [fault, *to_catch("a bot's lines", fault), *to_catch("CSV", fault)]
        for fault in campaigns.FAULTS
    ]
    header = ["Mistake", "Rolls, with dice", "Named first", "Rolls, totals only", "Named first"]
    text = """
        Each mistake runs through a whole campaign. *Rolls* is the first size at which 9 of 10 are
        a mismatch, and *Named first* counts those whose list the real mistake heads."""
    return Section([prose(text), table(header, rows)])
