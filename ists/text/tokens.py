"""Tokens of raw text, close to the task's Treebank tokens, with exact code-point offsets."""

import re
import unicodedata

# A letter is whatever is not space, punctuation or a symbol. Unlike `\w`, that keeps combining
# marks with their base, and needs no scan of the Unicode tables at import.
_BLANK = r"\s\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff"
_MARKS = (
    r"!-/:-@\[-`{-~\xa1-\xa9\xab\xac\xae-\xb1\xb4\xb6-\xb8\xbb\xbf\xd7\xf7\u02bc"
    r"\u2010-\u205e\u20a0-\u20cf\u2100-\u2125\u2190-\u2bff\u2e00-\u2e7f\u3001-\u30ff"
    r"\u3400-\u9fff\ud800-\udfff\uff01-\uff0f\uff1a-\uff20\ufffc\ufffd\U0001f000-\U0001faff"
)
_JOINER = r"\u0300-\u036f\u20d0-\u20ff\ufe00-\ufe0f\U0001f3fb-\U0001f3ff\U000e0020-\U000e007f"
_APOSTROPHE = r"['’‘ʼ´`]"
_MINUS = "[-−‐‑‒–—﹣－➖]"
_MAY_BE_SIGNED = r"(?<![^\s\x00(\[{=^~≈<>≤≥$£€“])"
_ABBREVIATIONS = "Mr|Mrs|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Sen|Rep|Lt|Col|Sgt|Capt|Rev|vs|approx|cf"


def _token_pattern(letter: str, other: str) -> re.Pattern[str]:
    clitic = rf"{_APOSTROPHE}(?i:s|re|ve|ll|d|m)(?!{letter})"
    negator = rf"[nN]{_APOSTROPHE}[tT](?!{letter})"
    return re.compile(
        rf"""
        (?![Cc]annot|CANNOT)[A-Za-z]++(?=[ ]|\Z)    # most tokens, so it is tried first
        | (?i:can(?=not(?!{letter}))) | [A-Za-z]+(?={negator}) | {negator} | (?<={letter}){clitic}
        | (?:[A-Za-z]\.){{2,}}(?!{letter}) | (?:{_ABBREVIATIONS})\.
        | (?:No|Art|Sec|Fig|Vol)\.(?=[ ]?[0-9])
        | {_MAY_BE_SIGNED}{_MINUS}[$£€¥₹](?=[0-9])
        | (?:{_MAY_BE_SIGNED}(?:{_MINUS}\.?|\.)(?=[0-9]))?  # the sign of -5, the point of .5
          {letter}++
          (?:(?:[-‐‑_&] | (?<=[0-9])[.,:/](?=[0-9]) | (?<![a-z]{{3}})\.(?=[A-Z](?!{letter}))
              | (?!{clitic}){_APOSTROPHE}){letter}++)*+
        | \.{{2,}} | -{{2,}} | {other}
        """,
        re.VERBOSE,
    )


_ASCII_TOKEN = _token_pattern("[A-Za-z0-9]", "[!-~]")
_TOKEN = _token_pattern(
    f"[^{_BLANK}{_MARKS}]",
    rf"[\U0001f1e6-\U0001f1ff]{{2}} | [^{_BLANK}](?:[{_JOINER}]|\u200d[^{_BLANK}])*+",
)

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("’‘ʼ´′", "'"),
        **dict.fromkeys("“”„", '"'),
        **dict.fromkeys("‐‑‒–—−﹣➖", "-"),
        **dict.fromkeys("⁄∕", "/"),
        **dict.fromkeys("\xad\u200c"),
        **dict.fromkeys(map(chr, range(0xD800, 0xE000)), "\ufffd"),
        **{"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "…": "..."},
        **{chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)},  # full-width ASCII
    }
)


def tokenize(text: str) -> list[tuple[int, int]]:
    """The half-open span of each word, number, punctuation mark and emoji, in order."""
    pattern = _ASCII_TOKEN if text.isascii() else _TOKEN
    return [match.span() for match in pattern.finditer(text)]


def token_texts(text: str, spans: list[tuple[int, int]]) -> tuple[str, ...]:
    """The tokens as an aligner should read them: straight quotes, composed accents."""
    if text.isascii():
        return tuple([text[start:end] for start, end in spans])
    plain = (text[start:end].translate(_PLAIN) or "-" for start, end in spans)
    return tuple([unicodedata.normalize("NFC", token) for token in plain])


def split_tokens(text: str) -> tuple[str, ...]:
    """The tokens of a text, where their offsets are not needed."""
    return token_texts(text, tokenize(text))
