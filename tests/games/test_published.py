"""The Silhouette odds published by John H. Kim, in percent as he printed them.

Source: http://www.darkshire.net/~jhkim/rpg/systemdesign/dice-silhouette.html
Rows are 1 to 10 dice and columns the results 1 to 12. His result 1 is our automatic failure, 0.
"""

from decimal import ROUND_HALF_UP, Decimal

import pytest

from exactdice import tribe8

KIM = """
16.67 16.67 16.67 16.67 16.67 16.67  0.00  0.00  0.00  0.00  0.00  0.00
 2.78  8.33 13.89 19.44 25.00 27.78  2.78  0.00  0.00  0.00  0.00  0.00
 0.46  3.24  8.80 17.13 28.24 34.72  6.94  0.46  0.00  0.00  0.00  0.00
 0.08  1.16  5.02 13.50 28.47 38.58 11.57  1.54  0.08  0.00  0.00  0.00
 0.01  0.40  2.71 10.04 27.02 40.19 16.08  3.22  0.32  0.01  0.00  0.00
 0.00  0.14  1.43  7.22 24.71 40.19 20.09  5.36  0.80  0.06  0.00  0.00
 0.00  0.05  0.74  5.07 22.06 39.07 23.44  7.81  1.56  0.19  0.01  0.00
 0.00  0.02  0.38  3.51 19.35 37.21 26.05 10.42  2.60  0.42  0.04  0.00
 0.00  0.01  0.19  2.41 16.78 34.89 27.91 13.02  3.91  0.78  0.10  0.01
 0.00  0.00  0.10  1.64 14.42 32.30 29.07 15.50  5.43  1.30  0.22  0.02
"""


@pytest.mark.parametrize(("dice", "row"), list(enumerate(KIM.strip().splitlines(), 1)))
def test_every_cell_to_its_printed_digits(dice, row):
    chances = [tribe8.skill(dice).exactly(total) for total in (0, *range(2, 13))]
    percents = [Decimal(100 * p.numerator) / p.denominator for p in chances]
    assert [str(p.quantize(Decimal("0.01"), ROUND_HALF_UP)) for p in percents] == row.split()
