"""Numbers, however they are spelt: 1,500, fifteen hundred, 1.5k, 1½, 3 × 10⁸."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise, takewhile
from math import copysign, log10
from typing import NamedTuple

from ists.text.tokens import token_texts, tokenize

_ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_FIRSTS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth"
)
_CARDINALS = {word: n for n, word in enumerate(_ONES.split())}
_CARDINALS |= {word: 10 * n for n, word in enumerate(_TENS.split(), start=2)}
_ORDINALS = {word: n for n, word in enumerate(_FIRSTS.split(), start=1)}
_ORDINALS |= {word[:-1] + "ieth": 10 * n for n, word in enumerate(_TENS.split(), start=2)}
_ORDINALS |= {"hundredth": 100, "thousandth": 1000}
_SPOKEN = {word: str(n) for word, n in _CARDINALS.items() if n < 10} | {"oh": "0"}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1e3, "lakh": 1e5, "million": 1e6, "crore": 1e7}
_SCALES |= {"billion": 1e9, "trillion": 1e12, "k": 1e3, "mn": 1e6, "mln": 1e6, "bn": 1e9}
_PARTS = {"half": 2, "halves": 2, "quarter": 4, "quarters": 4}
_PARTS |= {word + s: n for word, n in _ORDINALS.items() if n > 2 for s in ("", "s")}
_OTHERS = {"half": 0.5, "quarter": 0.25, "once": 1, "twice": 2, "thrice": 3, "single": 1, "nil": 0}
_OTHERS |= {"double": 2, "triple": 3, "doubled": 2, "tripled": 3, "couple": 2, "pair": 2}
_OTHERS |= {"dozens": 24, "hundreds": 200, "thousands": 2e3, "millions": 2e6, "billions": 2e9}
_OTHERS |= {"fortnight": 1, "decade": 1, "century": 1}
_OTHERS |= {word[:-1] + "ies": 10 * n for n, word in enumerate(_TENS.split(), start=2)}
_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMANS = {"x" * (n // 10) + _ROMAN_ONES[n % 10]: n for n in range(1, 40)}
# One letter is seldom a number, and Xi is a name.
_OTHERS |= {word: n for word, n in _ROMANS.items() if len(word) > 1 and word != "xi"}
_FORMS = dict.fromkeys(_OTHERS, "vague") | dict.fromkeys(("once", "twice", "thrice"), "times")
_FORMS |= dict.fromkeys(_ROMANS, "roman")
_FORMS |= dict.fromkeys(("half", "quarter", "fortnight"), "")
_FORMS |= {word: "decade" for word in _OTHERS if word.endswith("ies")}
_SUFFIXES = dict.fromkeys(("st", "nd", "rd", "th"), "ordinal") | {"times": "times", "fold": "times"}
CARDINAL_WORDS = frozenset({*_CARDINALS, *(scale for scale in _SCALES if len(scale) > 3)})
_STARTS = frozenset({*CARDINAL_WORDS, *_ORDINALS, *_OTHERS})

_LARGEST = 1e300
# In atoms. No real number is longer, and a run of number words must not be read again and again.
_LONGEST = 30
_EXACT_DIGITS = 15  # in a float
_DIGITS = re.compile(
    r"-?(?:(?:[0-9]{1,3}(?:,[0-9]{2,3})*,[0-9]{3}(?![0-9])|[0-9]+)(?:\.[0-9]+)?|\.[0-9]+)"
    r"(?:[eE]-?[0-9]{1,2}(?![0-9]))?"
)
_DECIMAL_COMMA = re.compile(r"-?(?:[0-9]{1,3}(?:\.[0-9]{3})+|[0-9]+),[0-9]{1,2}(?![0-9,])")
# A date, a time of day or a version: more than one number, and no sum.
_CODE = re.compile(
    r"[0-9]{1,4}([-/])[0-9]{1,2}\1[0-9]{1,4}(?![0-9])|[0-9]+(?:\.[0-9]+){2,}+(?!,[0-9])"
    r"|[0-9]{1,2}(?::[0-5][0-9]){1,2}(?![0-9])"
)
_ATOM = re.compile(
    rf"(?<![0-9])(?:{_CODE.pattern})|(?<![,0-9A-Za-z])(?:{_DECIMAL_COMMA.pattern})"
    rf"|(?<![0-9A-Za-z])(?:{_DIGITS.pattern})|[0-9]+(?:\.[0-9]+)?|(?<=[0-9])-(?=[0-9])"
    r"|[/^¼-¾⅐-⅞º]|o'clock|[^\W0-9_¼-¾⅐-⅞]+"
)
_NUMERIC = re.compile(r"-?\.?[0-9¼-¾⅐-⅞]")
_RAISED = re.compile("[⁻⁺]?[⁰¹²³⁴-⁹]+")
_LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789", "⁺")
_ROMAN = re.compile("m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})")
_ROMAN_DIGITS = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100, "d": 500, "m": 1000}
_PADDING = [""] * 12


class Numeral(NamedTuple):
    value: float
    end: int
    form: str = ""  # "ordinal", "times", "vague" (dozens), "decade" or "roman"
    digits: str = ""  # where a float can't tell it from another: a long number, a version
    scale: float = 1.0  # the million of "3 million"


def starts_number(word: str) -> bool:
    """Whether a token in lower case is a number, or starts with one."""
    word = word.lstrip("$£€")
    return bool(_NUMERIC.match(word)) or word.partition("-")[0].removesuffix("fold") in _STARTS


def number_of(text: str) -> float | None:
    """The value of a text that is one definite number: "1,500", "twenty-one" or "9th"."""
    atoms = Atoms(text)
    number = numeral_at(atoms, 0)
    if number is None or number.end < len(atoms.owners) or _CODE.fullmatch(number.digits):
        return None
    return float(number.value) if number.form in ("", "ordinal") else None


def roman_value(word: str) -> int | None:
    """The value of a Roman numeral that is all in capitals, or all in lower case."""
    if not (word.isupper() or word.islower()) or not _ROMAN.fullmatch(word.lower()):
        return None
    values = [_ROMAN_DIGITS[letter] for letter in word.lower()]
    return sum(-value if value < after else value for value, after in pairwise([*values, 0]))


class Atoms:
    """Tokens cut into numbers, words and signs, so "30-day" is two. Both ends read as blanks."""

    __slots__ = ("cased", "owners", "starts", "words")

    def __init__(self, text: str | Sequence[str]) -> None:
        self.cased: list[str] = []
        self.owners: list[int] = []  # each atom's token
        self.starts: list[int] = []  # the atoms of tokens that start with a number
        tokens = token_texts(text, tokenize(text)) if isinstance(text, str) else text
        for position, (atoms, numeric) in enumerate(map(_split, tokens)):
            if numeric:
                self.starts += range(len(self.cased), len(self.cased) + len(atoms))
            self.cased += atoms
            self.owners += [position] * len(atoms)
        self.cased += _PADDING
        self.words = list(map(str.lower, self.cased))

    def joined(self, at: int) -> bool:
        """Whether an atom is in one token with the atom before it."""
        return 0 < at < len(self.owners) and self.owners[at] == self.owners[at - 1]

    def tokens(self, first: int, end: int) -> tuple[int, int]:
        """The half-open span of the tokens that hold these atoms."""
        return self.owners[first], self.owners[end - 1] + 1


@lru_cache(maxsize=30_000)
def _split(token: str) -> tuple[tuple[str, ...], bool]:
    # The task's student answers keep full stops, commas and quotes on their words.
    token = token.rstrip('.,;:?!"').lstrip('"') or token
    if len(token) == 2 and token[0] == "-" and unicodedata.category(token[1]) == "Sc":
        return ("minus", token[1]), False
    if re.fullmatch("[eE]-[0-9]{1,2}", token):  # 1.6 E-19
        return ("×", "10", "^", token[1:]), False
    numeric = starts_number(token.lower())
    plain = _RAISED.sub(lambda raised: f"^{raised[0].translate(_LOWERED)}", token)
    if not (numeric or "-" in token or plain != token):
        return (token,), False
    sign = (token[0],) if token[0] in "$£€" else ()
    atoms = [match[0] for match in _ATOM.finditer(plain.replace("fold", "-fold"))]
    return (*sign, *atoms) or (token,), numeric


def numeral_at(atoms: Atoms, start: int) -> Numeral | None:
    """The number that starts at an atom. "A" is one only before a part or a scale."""
    parts = atoms.words
    word = parts[start]
    if _CODE.fullmatch(word):
        grouped = re.fullmatch(r"[0-9]{1,3}(\.[0-9]{3})+", word)  # 1.500.000
        value = min(float(re.sub("[^0-9]", "", word)), _LARGEST)
        return Numeral(value, start + 1, "", "" if grouped else word)
    if word in ("a", "an"):
        if parts[start + 1] not in _SCALES and parts[start + 1] not in _PARTS:
            return None
        number: tuple[float, int] | None = 1.0, start + 1
    else:
        number = _in_digits(atoms, start) or _in_words(parts, start)
    if number is None:
        return None
    value, end = _fraction(parts, *number)
    value, end = _power(parts, value, end)
    scale = _SCALES.get(parts[end - 1], 1.0)
    while parts[end].removesuffix("s") in _SCALES and end < start + _LONGEST:
        if atoms.cased[end] == "K" and not atoms.joined(end):  # kelvin
            break
        step, end = _SCALES[parts[end].removesuffix("s")], end + 1
        value, scale = value * step, scale * step
    value = max(-_LARGEST, min(value, _LARGEST))
    form = _FORMS.get(word, "") if end == start + 1 else ""
    if parts[end - 1] in _ORDINALS and value >= 1:
        form = "ordinal"
    elif parts[end] in _SUFFIXES:
        form, end = _SUFFIXES[parts[end]], end + 1
    elif parts[end] in ("s", "'s") and value % 10 == 0 and _is_decade(atoms, start, value, end):
        form, end = "decade", end + 1
    digits = word.replace(",", "") if len(word) > _EXACT_DIGITS else ""
    return Numeral(value, end, form, digits if len(digits) > _EXACT_DIGITS else "", scale)


def _is_decade(atoms: Atoms, start: int, value: float, end: int) -> bool:
    """Whether a number with an s is a decade, as in the 1990s and her 30s, but not in 30 s."""
    plural = atoms.joined(end) or atoms.words[end] == "'s"
    owned = atoms.words[start - 1] in ("the", "his", "her", "their", "early", "mid", "late", "'")
    return plural and (1000 <= value <= 2100 or owned)


def _in_digits(atoms: Atoms, start: int) -> tuple[float, int] | None:
    parts, end = atoms.words, start + 1
    word = parts[start]
    if _DECIMAL_COMMA.fullmatch(word):
        return float(word.replace(".", "").replace(",", ".")), end
    if _DIGITS.fullmatch(word):
        spaced = len(word.lstrip("-")) <= 3 and "." not in word
        while spaced and end < start + 5 and _is_group(atoms, end):  # 10 000
            end += 1
        return float("".join(parts[start:end]).replace(",", "")), end
    return (unicodedata.numeric(word), end) if _is_vulgar(word) else None


def _is_group(atoms: Atoms, at: int) -> bool:
    word = atoms.words[at]
    whole = word == "000" or not (atoms.joined(at) or atoms.joined(at + 1))
    return len(word) == 3 and word.isascii() and word.isdecimal() and whole


def _is_vulgar(word: str) -> bool:
    return len(word) == 1 and not word.isascii() and bool(_NUMERIC.match(word))


def _in_words(parts: list[str], start: int) -> tuple[float, int] | None:
    word = parts[start]
    if word == "half" and parts[start + 1] in ("a", "an") and parts[start + 2] in _SCALES:
        return 0.5, start + 2
    if word in _OTHERS:
        return _OTHERS[word], start + 1
    return _spelt(parts, start) if word in _STARTS else None


def _spelt(parts: list[str], start: int) -> tuple[float, int]:
    if parts[start] in _ORDINALS:
        return _ORDINALS[parts[start]], start + 1
    group, end = _below_hundred(parts, start) or (1.0, start)
    rest = list(takewhile(_SPOKEN.__contains__, parts[end : end + _LONGEST]))
    if end > start and len(rest) > 1:  # digit by digit: three oh five
        return float(f"{group:.0f}" + "".join([_SPOKEN[word] for word in rest])), end + len(rest)
    if 13 <= group <= 20 and (year := _below_hundred(parts, end)) and year[0] >= 10:
        return group * 100 + year[0], year[1]
    if parts[end] == "point" and parts[end + 1] in _CARDINALS:
        digits, end = "", end + 1
        while parts[end] in _CARDINALS:
            digits, end = digits + str(_CARDINALS[parts[end]]), end + 1
        return group + float(f".{digits}"), end
    return _scaled(parts, group, end)


def _scaled(parts: list[str], group: float, end: int) -> tuple[float, int]:
    """Go on from a first group: (two) hundred and five thousand six hundred."""
    total, last = 0.0, end + _LONGEST
    while parts[end] in _SCALES and parts[end] != "k" and end < last:
        scale, end = _SCALES[parts[end]], end + 1
        group = (group or 1) * scale
        if scale >= 1000:
            total, group = total + group, 0
        goes_on = parts[end] == "and" or (parts[end] == "," and parts[end + 2] in _SCALES)
        if rest := _below_hundred(parts, end + goes_on):
            group, end = group + rest[0], rest[1]
    return total + group, end


def _below_hundred(parts: list[str], start: int) -> tuple[float, int] | None:
    value = _CARDINALS.get(parts[start])
    if value is None:
        return None
    ones = _CARDINALS.get(parts[start + 1]) or _ORDINALS.get(parts[start + 1], 0)
    return (value + ones, start + 2) if value >= 20 and 0 < ones < 10 else (value, start + 1)


def _fraction(parts: list[str], value: float, end: int) -> tuple[float, int]:
    following = parts[end]
    if following in _PARTS and 0 < value < _PARTS[following] and parts[end - 1] not in _ORDINALS:
        scaled = parts[end + 1 : end + 3] == ["of", "a"] and parts[end + 3] in _SCALES
        return value / _PARTS[following], end + 1 + 2 * scaled
    if following == "and" and parts[end + 1] in ("a", "one") and parts[end + 2] in _PARTS:
        return value + 1 / _PARTS[parts[end + 2]], end + 3
    if share := _share(parts, end - 1):
        return share, end + 2
    if share := unicodedata.numeric(following) if _is_vulgar(following) else _share(parts, end):
        return value + copysign(share, value), end + (1 if _is_vulgar(following) else 3)
    if following == "hundred" and value == 1:  # a hundred and five
        return _scaled(parts, value, end)
    return value, end


def _share(parts: list[str], start: int) -> float:
    """The value of a proper fraction such as 3/4, or 0."""
    if parts[start + 1] != "/" or parts[start + 3] == "/" or parts[start - 1] == "/":
        return 0.0
    above, below = _whole(parts[start]), _whole(parts[start + 2])
    return above / below if 0 < abs(above) < below else 0.0


def _power(parts: list[str], value: float, end: int) -> tuple[float, int]:
    """Read a power: 2^10, 10⁻³ or 3 × 10^(8). On a large number a raised one is a footnote."""
    factor, base, at = 1.0, value, end
    if parts[end] in ("×", "x", "*", "·") and parts[end + 1] == "10":
        factor, base, at = value, 10.0, end + 2
    if parts[at] != "^" or not 0 < base <= 100:
        return value, end
    bracketed = parts[at + 1] + parts[at + 3] in ("()", "{}")
    exponent = _whole(parts[at + 1 + bracketed])
    if not exponent or abs(exponent * log10(base)) > 200:
        return value, end
    return factor * base**exponent, at + 2 + 2 * bracketed


def _whole(word: str) -> int:
    """A number of up to three digits, or 0."""
    return int(word) if re.fullmatch(r"-?[0-9]{1,3}", word) else 0
