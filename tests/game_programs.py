"""Games with choices, as their designers would write them."""

KEEPING = "choose some k of p: turn({}join(k, (5 - size(k))d6), left - 1); "
YAHTZEE = "turn(p, left) = if left = 0 then matches(p) else " + KEEPING.format("")
CHANCE_BOX = "turn(p, left) = if left = 0 then sum(p) else " + KEEPING.format("")
UPPER_SECTION = (
    "game(open) = if size(open) = 0 then 0 else turn(open, 5d6, 2); "
    "turn(open, p, left) = if left = 0 "
    "then (choose one x of open: x*count(p, =x) + game(cancel(open, x))) "
    f"else {KEEPING.format('open, ')}"
)


def pig(goal, sides):
    return (
        f"mine(i, j, k) = (r = 1d{sides}; if r = 1 then theirs(i, j, 0) "
        f"else if i + k + r >= {goal} then 1 "
        "else choose(mine(i, j, k + r), theirs(i + k + r, j, 0))); "
        f"theirs(i, j, k) = (r = 1d{sides}; if r = 1 then mine(i, j, 0) "
        f"else if j + k + r >= {goal} then 0 "
        "else oppose(theirs(i, j, k + r), mine(i, j + k + r, 0))); "
        "mine(0, 0, 0) vs 1"
    )
