"""Numbers as they are printed: half up, and never rounded into looking perfect or nil."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

MINUS = "−"
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)


def rounded(value: float, places: int, scale: int = 1) -> Decimal:
    # Fifteen digits undo binary noise, so that 0.8125 rounds up however it was computed.
    return (Decimal(f"{value:.15g}") * scale).quantize(Decimal(1).scaleb(-places), context=_EXACT)


@dataclass(frozen=True)
class Numbers:
    """`digits` is the decimals of a percentage; values on a 0 to 1 scale get one more."""

    comma: bool = False
    digits: int = 2

    @property
    def places(self) -> int:
        return max(self.digits + 1, 2)

    def fixed(self, value: float, places: int) -> str:
        return self._written(rounded(value, places))

    def count(self, value: float) -> str:
        """A count of rows, or a sum of weights."""
        if value == int(value):
            return self._written(Decimal(int(value)))
        return self.fixed(value, 2) if abs(value) >= 1 else self.general(value)

    def general(self, value: float) -> str:
        """A threshold, a cost or another number with no fixed scale."""
        if value and not 1e-6 <= abs(value) < 1e15:
            return f"{value:.4g}".replace("-", MINUS).replace(".", "," if self.comma else ".")
        return self._written(Decimal(f"{value:.0f}" if abs(value) >= 1e6 else f"{value:.6g}"))

    def percent(self, share: float) -> str:
        return self._guarded(share, self.digits, 100) + "%"

    def decimal(self, value: float) -> str:
        return self._guarded(value, self.places, 1)

    def points(self, difference: float) -> str:
        """A difference of two shares, in percentage points."""
        return self._guarded(difference, self.digits, 100)

    def p_value(self, p: float) -> str:
        """With its relation, to follow "p": "= 0.027" or "< 0.001"."""
        if p < 0.001:
            return "< " + self.fixed(0.001, 3)
        # A p just under 0.05 must not print as 0.050.
        places = next((n for n in range(3, 9) if (rounded(p, n) < Decimal("0.05")) == (p < 0.05)), 8)
        return "= " + self.fixed(p, places)

    def span(self, low: str, high: str) -> str:
        """An interval. A dash beside a minus sign is hard to read, so those get brackets."""
        if MINUS in low or low.startswith("+"):
            return f"[{low}{';' if self.comma else ','} {high}]"
        return f"{low}–{high}"

    def _guarded(self, value: float, places: int, scale: int) -> str:
        """Adds decimals until nothing short of 1 prints as 1, nor anything above 0 as 0."""
        near_edge = 1e-13 < abs(value) < 1 - 1e-13
        for more in range(4):
            number = rounded(value, places + more, scale)
            if not near_edge or abs(number) not in (0, scale):
                return self._written(number)
        step = Decimal(1).scaleb(-places - 3)
        inner = scale - step if number else step
        sign = "<" if (not number) == (value > 0) else ">"
        return sign + self._written(inner if value > 0 else -inner)

    def _written(self, number: Decimal) -> str:
        text = f"{number or abs(number):,f}".replace("-", MINUS)
        return text.translate(str.maketrans(",.", ".,")) if self.comma else text
