"""A group of dice rolled by hand, with its modifiers in their fixed order."""


def group(
    roll, number, faces, explode=None, style="!", reroll=None, once=False, pick=None, score=None
):
    """`explode` and `reroll` test a value. `pick` is a slice or function of the sorted dice."""
    dice = []
    for _ in range(number):
        chain = [face := roll(faces)]
        while explode and explode(face):
            face = roll(faces)
            chain.append(face - ("p" in style))
        dice += [sum(chain)] if "!!" in style else chain
    for index in range(len(dice)):
        while reroll and reroll(dice[index]):
            dice[index] = roll(faces)
            if once:
                break
    dice.sort()
    return sum(map(score or int, pick(dice) if callable(pick) else dice[pick or slice(None)]))
