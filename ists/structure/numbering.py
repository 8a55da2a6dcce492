"""The counters of automatic lists, by the names that Word gives their formats."""

_NUMERALS = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_NUMERALS |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_LARGEST = 4000


def counter(number: int, style: str) -> str:
    if not (0 < number < _LARGEST and style.endswith(("Letter", "Roman"))):
        return str(number)
    if style.endswith("Letter"):
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    else:
        text = ""
        for numeral, value in _NUMERALS.items():
            times, number = divmod(number, value)
            text += numeral * times
    return text.upper() if style.startswith("upper") else text


ROMAN = {counter(number, "lowerRoman"): number for number in range(1, 400)}
