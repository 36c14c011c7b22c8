"""Numbers as they are printed: half up, and never rounded into looking perfect or nil."""

from decimal import ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal

from reportgen.frozen import Frozen
from reportgen.language.values import COUNT, DECIMAL, PERCENT, Style, Unit

MINUS = "−"
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)
_SIX_DIGITS_DOWN = Context(prec=6, rounding=ROUND_FLOOR)
_OF_ANY_SIZE = ("count", "quantity", "general", "threshold")
_POWERS_FROM = 1e15
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_WHOLE_FROM = 100_000
_MOST_THRESHOLD_DIGITS = 10


def rounded(value: float, places: int, scale: int = 1) -> Decimal:
    # Fifteen digits undo binary noise, so that 0.8125 rounds up however it was computed.
    return (Decimal(f"{value:.15g}") * scale).quantize(Decimal(1).scaleb(-places), context=_EXACT)


def significant(value: float, digits: int) -> Decimal:
    """Rounds to significant digits, but keeps the whole part unless a float cannot hold it."""
    return Decimal(f"{value:.0f}" if 10**digits <= abs(value) < _POWERS_FROM else f"{value:.{digits}g}")


def _round_away_from_limits(value: float, places: int, scale: int) -> tuple[str, Decimal]:
    """Rounds with extra decimals until nothing short of 1 prints as 1, nor anything above 0 as 0.

    Returns the number after "<" or ">" if three more decimals are not enough, and else after "".
    """
    near_edge = 1e-13 < abs(value) < 1 - 1e-13
    for more in range(4):
        number = rounded(value, places + more, scale)
        if not near_edge or abs(number) not in (0, scale):
            return "", number
    step = Decimal(1).scaleb(-places - 3)
    inner = scale - step if number else step
    rounds_to_zero = not number
    if value > 0:
        return ("<" if rounds_to_zero else ">"), inner
    return (">" if rounds_to_zero else "<"), -inner


def _threshold(value: float) -> Decimal:
    """Returns a threshold in full, so that it parts the rows as printed.

    Only a long fraction is cut, and downwards, so that the row which set it still reaches it.
    """
    if 0.99999 < value < 1:  # a confident model's scores differ only in their last digits
        return Decimal(repr(float(value)))
    exact = Decimal(f"{value:.15g}")
    if len(exact.as_tuple().digits) <= _MOST_THRESHOLD_DIGITS:
        return exact
    return _SIX_DIGITS_DOWN.normalize(exact) if abs(exact) < 1e6 else exact.to_integral(ROUND_FLOOR)


class Numbers(Frozen):
    """`digits` is the decimals of a percentage; values on a 0 to 1 scale get one more."""

    comma: bool = False
    digits: int = 2

    @property
    def places(self) -> int:
        return max(self.digits + 1, 2)

    def quantity_places(self, value: float) -> int:
        """Returns the decimals for a quantity: the usual ones, or more where it is small."""
        if not value or abs(value) >= _WHOLE_FROM:
            return 0
        return max(self.digits, self.digits + 1 - Decimal(f"{value:.15g}").adjusted())

    def written(self, value: float, unit: Unit) -> str:
        """Returns the value as it is printed in this unit."""
        if unit.style == "raw":
            return str(value)
        relation, number = self.rounding(value, unit.style)
        if unit.style in _OF_ANY_SIZE and value and not 1e-6 <= abs(value) < _POWERS_FROM:
            return self.power(significant(value, 4 if abs(value) < 1 else 6))
        sign = "+" if unit.signed and number > 0 else ""
        gap = "\u00a0" if relation and unit.style == "p" else ""
        suffix = "%" if unit.style == "percent" else ""
        return sign + relation + gap + self.figures(number) + suffix

    def rounding(self, value: float, style: Style) -> tuple[str, Decimal]:
        """Returns "<", ">" or nothing, and the rounded number. A sign means that it is only a bound."""
        match style:
            case "percent" | "points":
                return _round_away_from_limits(value, self.digits, 100)
            case "decimal":
                # A large ratio with three decimals, 2.911,000, reads as millions.
                spare = Decimal(f"{value:.15g}").adjusted() if abs(value) >= 10 else 0
                return _round_away_from_limits(value, max(self.places - spare, 0), 1)
            case "quantity":
                return "", rounded(value, self.quantity_places(value))
            case "exact":
                return "", Decimal(f"{value:.15g}")
            case "p" if value < 0.001:
                return "<", Decimal("0.001")
            case "p":
                # A p just under 0.05 must not print as 0.050.
                same_side = (
                    n for n in range(3, 9) if (rounded(value, n) < Decimal("0.05")) == (value < 0.05)
                )
                return "", rounded(value, next(same_side, 8))
            case "count" if value == int(value):
                return "", Decimal(int(value))
            case "count" | "statistic" if style == "statistic" or abs(value) >= 1:
                return "", rounded(value, 2)
            case "threshold":
                return "", _threshold(value)
        return "", significant(value, 6)

    def figures(self, number: Decimal) -> str:
        """Returns a rounded number with this language's separators and a true minus sign."""
        if abs(number) >= _POWERS_FROM:
            return self.power(number)
        text = f"{number or abs(number):,f}".replace("-", MINUS)
        return text.translate(str.maketrans(",.", ".,")) if self.comma else text

    def power(self, number: Decimal) -> str:
        """Returns the number in scientific notation: 3.1×10¹⁸."""
        exponent = number.adjusted()
        return f"{self.figures(number.scaleb(-exponent, _EXACT))}×10{str(exponent).translate(_SUPERSCRIPTS)}"

    def fixed(self, value: float, places: int) -> str:
        return self.figures(rounded(value, places))

    def exact(self, value: float) -> str:
        """Returns every digit of the value, with this language's decimal mark."""
        return f"{Decimal(repr(value)).normalize():f}".replace(".", "," if self.comma else ".")

    def count(self, value: float) -> str:
        """Returns a count of rows, or a sum of weights, as text."""
        return self.written(value, COUNT)

    def percent(self, share: float) -> str:
        return self.written(share, PERCENT)

    def decimal(self, value: float) -> str:
        return self.written(value, DECIMAL)

    def p_value(self, p: float) -> str:
        """Returns a p-value with its relation, to follow "p": "= 0.027" or "< 0.001"."""
        relation, number = self.rounding(p, "p")
        return f"{relation or '='} {self.figures(number)}"

    def span(self, low: str, high: str) -> str:
        """Returns an interval: "low–high", or in brackets where a dash would stand beside a sign."""
        if MINUS in low or low.startswith("+"):
            return f"[{low}{';' if self.comma else ','} {high}]"
        return f"{low}–{high}"
