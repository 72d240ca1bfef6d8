"""The statistics of a check. These are the only floats that decide anything."""

from collections.abc import Sequence
from math import erfc, exp, lgamma, log, log1p, sqrt
from statistics import NormalDist

from exactdice.checker.cells import Cell

POWER = 0.9
_LAMBDA = 2 / 3
_MISSING_SHARE = 1 / 100
_NORMAL = NormalDist()
_EXACT_SUM_LIMIT = 10**8


def p_value(cells: Sequence[Cell]) -> float:
    """The Cressie-Read test, which keeps its level in small samples better than Pearson's.

    With two cells the chi-squared curve is too coarse, and the binomial is summed instead.
    """
    rolls = sum(cell.observed for cell in cells)
    if len(cells) < 2 or not rolls:
        return 1.0
    rare = min(cells, key=lambda cell: cell.chance)
    if len(cells) == 2 and rolls * rare.chance <= _EXACT_SUM_LIMIT:
        return binomial(rare.observed, rolls, float(rare.chance))
    spread = [(c.observed, float(rolls * c.chance) or 1e-300) for c in cells]
    # A face that never comes is plain long before it shows among all the others.
    likeliest_missing = max((float(c.chance) for c in cells if not c.observed), default=0)
    missing = len(cells) * (1 - likeliest_missing) ** rolls / _MISSING_SHARE
    return min(chi_squared(spread, len(cells) - 1), missing)


def chi_squared(cells: Sequence[tuple[float, float]], freedom: int) -> float:
    """Each cell is what was observed, and what was expected."""
    import mpmath

    divergence = sum(seen * ((seen / expected) ** _LAMBDA - 1) for seen, expected in cells if seen)
    statistic = max(divergence * 2 / (_LAMBDA * (_LAMBDA + 1)), 0)
    if statistic > 3 * freedom + 2000:
        return 0.0  # below the smallest float
    return float(mpmath.gammainc(freedom / 2, statistic / 2, mpmath.inf, regularized=True))


def normal(deviation: float) -> float:
    return erfc(abs(deviation) / sqrt(2))


def binomial(seen: int, rolls: int, chance: float) -> float:
    """Twice the nearer tail, summed outward until the terms vanish."""
    chance = min(max(chance, 1e-300), 1 - 1e-16)
    ways = lgamma(rolls + 1) - lgamma(seen + 1) - lgamma(rolls - seen + 1)
    term = exp(ways + seen * log(chance) + (rolls - seen) * log1p(-chance))
    odds, upward, tail = chance / (1 - chance), seen >= rolls * chance, 0.0
    while term > tail * 1e-17:
        tail += term
        term *= (rolls - seen) / (seen + 1) * odds if upward else seen / (rolls - seen + 1) / odds
        seen += 1 if upward else -1
    return min(2 * tail, 1.0)


def deviation(cell: Cell, rolls: int) -> float:
    """How many standard errors a cell is off by."""
    spread = sqrt(rolls * cell.chance * (1 - cell.chance))
    return float(cell.observed - rolls * cell.chance) / spread if spread else 0.0


def outlying(alpha: float, cells: int) -> float:
    """The deviation that any of so many correct cells reaches with a chance of at most alpha."""
    return -_NORMAL.inv_cdf(max(alpha / cells / 2, 1e-300))


def detectable_error(cells: Sequence[Cell], alpha: float) -> float:
    """An error in one cell's chance that this many rolls would catch nine times in ten.

    It is for the cell where errors are hardest to see, by the Wilson-Hilferty and Patnaik curves.
    """

    def quantile(freedom: float, z: float) -> float:
        return freedom * max(1 - 2 / (9 * freedom) + z * sqrt(2 / (9 * freedom)), 0) ** 3

    freedom = len(cells) - 1
    critical, shift = quantile(freedom, -_NORMAL.inv_cdf(alpha)), 0.1
    while True:
        scale = (freedom + 2 * shift) / (freedom + shift)
        if scale * quantile((freedom + shift) / scale, -_NORMAL.inv_cdf(POWER)) >= critical:
            break
        shift *= 1.02
    spread = max(cell.chance * (1 - cell.chance) for cell in cells)
    return sqrt(shift * spread / sum(cell.observed for cell in cells))
