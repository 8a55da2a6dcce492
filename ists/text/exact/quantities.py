"""Numbers with their units, rates and bounds: "at most 1.5 km", "$20 a month".

`read_quantities(text)` finds them, and `x.equals(y)` compares two.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isclose

from ists.text.exact.dates import Moment, dates_among
from ists.text.exact.qualifiers import bound_of, is_change, rate_at, step_before
from ists.text.exact.units import PERCENT, Unit, Units, conversion, unit_at, units_spelt
from ists.text.numerals import Atoms, Numeral, numeral_at

# People round when they convert miles to kilometres, months to days or a third to 33%.
_ROUNDED = 0.02
_ROUNDED_DEGREES = 0.6
_EXACT = 1e-15
_CONVERTED = 1e-9
_BEFORE_A_LOSS = ("", ":", "|", "=", "is", "are", "was", "were", "of", "to", "at", "from")
_LETTERS = {"m": 1e6, "b": 1e9}
# These are often no count at all, as in "the one who" and "at first".
_LOOSE = frozenset({"one", "first", "second", "quarter", "once", "fortnight"})


@dataclass(slots=True)
class Quantity:
    """A number and its unit, at tokens `start` up to `end`."""

    start: int
    end: int
    values: tuple[float, ...]  # every reading, the plainest first: "5m" is 5 and 5,000,000
    units: Units = ()  # every reading: a pound is money or a weight
    loose: bool = False  # it may be no count at all
    form: str = ""  # as in a Numeral
    digits: str = ""  # likewise
    per: Units = ()  # the month of "$20 a month"
    per_span: range = range(0)
    bound: str = ""  # one of < ≤ > ≥ ~
    step: str = ""  # "by", "to" or "from", after a word of change
    change: bool = False  # it is the size of one, so a scale's zero doesn't count
    span: range = range(0)  # with the bound
    rest: tuple[str, ...] = ()  # what else its last token holds: the "star" of "5-star"

    def equals(self, other: "Quantity") -> bool:
        """Whether they can be one amount: a missing unit or rate, or rounding, is no objection."""
        return self._matches(other, rounded=True)

    def is_same(self, other: "Quantity") -> bool:
        """Whether they are two spellings of one amount, and neither tells more: 1 mile, 1.6 km."""
        mine, theirs = ((x.bound, x.rest, x._is_rate) for x in (self, other))
        forms = {self.form, other.form}
        one_form = len(forms) == 1 or forms in ({"roman", ""}, {"roman", "ordinal"})
        if mine != theirs or not one_form or "vague" in forms or self.contradicts(other):
            return False
        lacks_unit = bool(self.units) != bool(other.units) and not (self._share or other._share)
        names = {unit.name for unit in self.units + other.units}
        if names & {"month", "year"} and names & {"day", "week"}:  # their lengths vary
            return False
        return not lacks_unit and self._matches(other, rounded=False)

    def contradicts(self, other: "Quantity", denied: bool = False) -> bool:
        """Whether both can't be said of one thing. A sentence that is `denied` may turn a bound."""
        if not self.equals(other):
            return True
        bounds = {self.bound, other.bound}
        if bounds & {"<", "≤"} and bounds & {">", "≥"} and not denied:
            return True
        if self.step and other.step and self.step != other.step:
            return True
        bare = any(not x.units and not x.form and len(x.values) == 1 for x in (self, other))
        return bare and (self._share or other._share) and self.values[0] == other.values[0] != 0

    def differs_only_in_rate(self, other: "Quantity") -> bool:
        same_unit = self.units == other.units or not set(self.units).isdisjoint(other.units)
        rates = self.per and other.per and set(self.per).isdisjoint(other.per)
        return bool(rates) and same_unit and self.values[0] == other.values[0]

    @property
    def _is_rate(self) -> bool:
        """Whether it is per some unit. Revolutions a minute are a frequency, as hertz is."""
        return bool(self.per) and all(unit.name != "turn" for unit in self.units)

    @property
    def _share(self) -> bool:
        return PERCENT in self.units

    def _matches(self, other: "Quantity", rounded: bool) -> bool:
        if self.digits and other.digits:
            return self.digits == other.digits and self.units == other.units
        pairs = [(x, y) for x in self.values for y in other.values]
        if self.units and other.units:
            return any(
                _converts(x, y, factor, 0.0 if self.change or other.change else offset, rounded)
                for factor, offset in self._conversions(other)
                for x, y in pairs
            )
        if self.per and other.per and set(self.per).isdisjoint(other.per):
            return False
        if self._share != other._share:  # half is 50%
            scale = 0.01 if self._share else 100
            pairs = [(x * scale, y) for x, y in pairs] + (pairs if rounded else [])
        return any(
            isclose(x, y, rel_tol=_ROUNDED if rounded and (_recurs(x) or _recurs(y)) else _EXACT)
            for x, y in pairs
        )

    def _conversions(self, other: "Quantity") -> Iterator[tuple[float, float]]:
        same_rate = not set(self.per).isdisjoint(other.per)
        pairs = []
        if same_rate or not (self.per and other.per):
            pairs += [(x, y) for x in self.units for y in other.units]
        if not same_rate and (self.per or other.per):
            pairs += [(x, y) for x in self._rates() for y in other._rates()]
        # Where the two can be one unit, they are: "5 pounds" of one text is the other's "£5".
        alike = [(x, y) for x, y in pairs if x[:3] == y[:3]]
        return filter(None, (conversion(x, y) for x, y in alike or pairs))

    def _rates(self) -> list[Unit]:
        rates = [x._replace(per=f"{y.name}^{y.power}") for x in self.units for y in self.per]
        return rates or list(self.units)


def _converts(x: float, y: float, factor: float, offset: float, rounded: bool) -> bool:
    """Whether x converts to y. Unless `rounded`, they must agree to the last written digit."""
    if factor == 1 and not offset:
        return isclose(x, y, rel_tol=_EXACT)
    larger, converted = max(factor, 1 / factor), x * factor + offset
    if not offset and isclose(larger, round(larger), rel_tol=_CONVERTED):
        return isclose(converted, y, rel_tol=_CONVERTED)
    if offset:  # a temperature
        near = abs(converted - y) <= _ROUNDED_DEGREES * max(1.0, factor)
    else:
        near = isclose(converted, y, rel_tol=_ROUNDED)
    # The finer of the two decides: 1 mile is 1.6 km, and 1.63 km is not 1 mile.
    readings = ((converted, y, _step(y)), ((y - offset) / factor, x, _step(x) * factor))
    value, written, _ = min(readings, key=lambda reading: reading[2])
    return near and (rounded or abs(value - written) <= _step(written) / 2)


def _step(written: float) -> float:
    """The worth of a number's last digit."""
    return 0.1 ** len(f"{written:.9f}".rstrip("0").partition(".")[2])


def _recurs(value: float) -> bool:
    """True of thirds and the like, which decimals can only round."""
    return 0.01 < value < 100 and 1e-4 < value * 1e8 % 1 < 1 - 1e-4


def read_quantities(text: str | Sequence[str]) -> list[Quantity]:
    """Every quantity in a text, or in its tokens, in order. A date's numbers are none."""
    return read_values(text)[0]


def read_values(text: str | Sequence[str]) -> tuple[list[Quantity], list[Moment]]:
    """The quantities and the dates, in one reading."""
    atoms = Atoms(text)
    moments, taken = dates_among(atoms)
    words = atoms.words
    quantities: list[Quantity] = []
    done = 0
    articles = [n for n, word in enumerate(words) if word in ("a", "an")]
    for start in sorted(atoms.starts + articles):
        if start < done or start in taken or not (number := _number(atoms, start)):
            continue
        new, first, end = _quantity(atoms, start, number, done)
        last = quantities[-1] if quantities else None
        if last and _merged(last, new, words[done:first] if first - done < 3 else None):
            if words[first - 1] == "(" and words[end] == ")":  # thirty (30) days
                units, end = unit_at(atoms, end + 1)
                last.units, last.end = last.units or units, atoms.owners[end - 1] + 1
            last.span = range(last.span.start, last.end)
        else:
            if last and first - done == 1:
                _complete_range(last, new, number, words[done], words[start])
            _qualify(new, atoms, first, end, done, last)
            quantities.append(new)
        done = end
    return quantities, moments


def _number(atoms: Atoms, start: int) -> Numeral | None:
    """A numeral, or the article of "an hour"."""
    number = numeral_at(atoms, start)
    if number or atoms.words[start] not in ("a", "an"):
        return number
    following = atoms.words[start + 1]
    counted = len(following) > 2 and following != "second" and units_spelt(following)
    return Numeral(1.0, start + 1) if counted else None


def _quantity(atoms: Atoms, start: int, number: Numeral, done: int) -> tuple[Quantity, int, int]:
    """The number with its sign, unit and rate, and the atoms where they start and end."""
    words, value, end = atoms.words, number.value, number.end
    article = words[start] in ("a", "an")
    loose = article or number.form in ("vague", "roman")
    loose = loose or (words[start] in _LOOSE and end == start + 1)
    units, first = _currency_before(atoms, start, done)
    signed = words[first - 1] in ("minus", "negative") or (first == 1 and words[0] == "-")
    if signed and (first - 1 > done or not done):
        first, value = first - 1, -value
    others: tuple[float, ...] = ()
    if words[end] in _LETTERS and (units or _is_money(unit_at(atoms, end + 1)[0])):  # $5m
        value, end = value * _LETTERS[words[end]], end + 1
    elif words[end] == "m" or atoms.cased[end] == "B":
        others = (value * _LETTERS[words[end]],)
    elif number.form == "decade":
        others = (value % 100,)
    elif article and 0 < value < 0.5:  # a third man, or up by a third
        others = (1 / value,)
    if 0 < value < 1:  # half (of) an hour
        skipped = end + (words[end] == "of")
        if words[skipped] in ("a", "an") and unit_at(atoms, skipped + 1)[0]:
            end = skipped + 1
    after, stop = unit_at(atoms, end) if not number.form else ((), end)
    if words[start] in ("fortnight", "decade", "century"):
        units = units_spelt(words[start])
    elif number.form == "ordinal" and words[end] == "century":
        others = (100 * (value - 1),)  # the 1800s
    elif not units or not set(units).isdisjoint(after):  # $5 USD
        units, end = after, stop
    if (units or value >= 100 or value % 1) and _is_a_loss(words, first, end):
        first, value, end = first - 1, -value, end + 1
    rest = tuple([word for word in _rest_of_token(atoms, end) if word.isalpha()])
    values = tuple([max(-1e300, min(x, 1e300)) for x in (value, *others)])
    new = Quantity(*atoms.tokens(first, end), values, units, loose, number.form, number.digits)
    new.rest = rest
    if units and units[0].per:  # mph
        new.units, new.per = tuple([x._replace(per="") for x in units]), (Unit(units[0].per),)
    elif rate := rate_at(atoms, end, counted=not units):
        new.per, place, end = rate
        new.per_span = range(*atoms.tokens(place, end))
        new.end = new.per_span.stop if new.per_span.start <= new.end else new.end
    return new, first, end


def _is_a_loss(words: list[str], first: int, end: int) -> bool:
    """Whether brackets make an amount negative, as in accounts. After a noun they hold an aside."""
    return words[first - 1] + words[end] == "()" and words[first - 2] in _BEFORE_A_LOSS


def _rest_of_token(atoms: Atoms, end: int) -> list[str]:
    stop = end
    while atoms.joined(stop) and stop < end + 4:
        stop += 1
    return atoms.words[end:stop]


def _currency_before(atoms: Atoms, start: int, done: int) -> tuple[Units, int]:
    sign = atoms.cased[start - 1]
    if sign and not sign.islower() and len(sign) <= 3 and atoms.words[start] not in ("a", "an"):
        for first in (start - 2, start - 1):
            units = units_spelt(" ".join(atoms.cased[first:start])) if first >= done else ()
            if _is_money(units) and units[0].scale == 1:
                return units, first
    return (), start


def _is_money(units: Units) -> bool:
    return any(unit.name.isupper() for unit in units)


def _merged(last: Quantity, new: Quantity, between: list[str] | None) -> bool:
    """Take into the last quantity one that only repeats or continues it."""
    if between == ["("] and last.values == new.values:
        last.units, last.end = last.units or new.units, new.end
        return True
    if last.units and between in ([], ["and"]) and (rest := _remainder(last, new)):
        last.values, last.end, last.loose, last.rest = (last.values[0] + rest,), new.end, False, ()
        return True
    if between in (["in"], ["out", "of"]) and 0 < last.values[0] < new.values[0] <= 100:
        share = last.values[0] / new.values[0]
        last.values += (share,)
        new.values += (share,)
    return False


def _remainder(last: Quantity, new: Quantity) -> float:
    """What "and a half" or "30 minutes" adds to the quantity before it, in that one's unit."""
    if not new.units:
        return 0.5 if new.values == (0.5,) and new.loose else 0.0
    if last.values[0] % 1 or last.units == new.units:
        return 0.0
    ways = (conversion(small, large) for small in new.units for large in last.units)
    shares = [new.values[0] * way[0] for way in ways if way and not way[1] and way[0] < 1]
    return shares[0] if shares and 0 < shares[0] < 1 else 0.0


def _complete_range(low: Quantity, high: Quantity, number: Numeral, link: str, word: str) -> None:
    """Give each end of a range what is written only at the other: 2017-18, $2 to 3 million."""
    if link not in ("-", "to", "and", "or", "/"):
        return
    year = low.values[0]
    if link in ("-", "/") and 1000 <= year <= 2100 and len(word) == 2 and not high.units:
        full = year - year % 100 + high.values[0]
        high.values = (full + 100 * (full < year), *high.values)
    elif link != "/" and not low.form and not high.form:
        if number.scale > 1 and low.values[0] < number.value / number.scale:
            low.values = (low.values[0] * number.scale, *low.values)
        if not low.units and not (1800 <= year <= 2100 and link != "-"):
            low.units, low.per = high.units, high.per
        elif not high.units and _is_money(low.units) and link == "-":
            high.units = low.units


def _qualify(
    new: Quantity, atoms: Atoms, first: int, end: int, done: int, last: Quantity | None
) -> None:
    new.bound, opening, closing = bound_of(atoms.words, first, end, done)
    after_from = last is not None and last.step == "from" and opening - done <= 2
    new.step = step_before(atoms.words, opening, after_from)
    new.change = is_change(atoms.words, opening, closing)
    stop = atoms.owners[closing - 1] + 1 if closing > end else new.end
    new.span = range(atoms.owners[opening], stop)
