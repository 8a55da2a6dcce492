"""The rule chunker of the multi-chunk aligner: chunks from Penn tags and dependencies alone.

Each token gets a phrase type, and then a rule says whether it starts a chunk. A chunk carries the
name of the rule that started it.
"""

from collections.abc import Sequence
from itertools import pairwise

from ists.alignment import Chunk, Sentence, Word
from ists.text.word_classes import is_negation, is_punctuation, lower_form, words_of
from ists.text.word_lists import word_set

_MODIFIERS = word_set(
    "amod compound nmod nummod det poss nmod:poss quantmod predet det:predet advmod npadvmod"
)
_ARGUMENTS = word_set("nsubj nsubjpass nsubj:pass dobj obj pobj obl")

_NOMINAL = ("NN", "CD", "DT", "PDT", "PRP", "POS", "WP", "WDT", "EX", "$", "FW", "SYM", "ADD")
_OPENING_QUOTES, _CLOSING_QUOTES = ("`", "``"), ("'", "''")
_TIME_CONJUNCTIONS = ("as", "after", "before", "until")
_AUXILIARIES = ("be", "have", "do", "get")
_PARTICLES = ("up", "down", "back", "out", "off", "away")


def phrase_types(words: Sequence[Word]) -> list[str]:
    """NP, VP, PP, ADJP, ADVP or O for each token. What modifies a noun from the left is NP."""
    types = ["O"] * len(words)
    for i in reversed(range(len(words))):
        word, following = words[i], types[i + 1] if i + 1 < len(words) else ""
        modifies = word.head > i and word.dependency in _MODIFIERS and types[word.head] == "NP"
        if word.tag == "POS":
            types[i] = "NP" if _opening_quote(words, i) is None else "O"
        elif is_punctuation(word):
            types[i] = "O"
        elif _is_verb_tagged_as_noun(words, i):
            types[i] = "VP"
        elif word.tag.startswith(_NOMINAL) or modifies or _is_noun_tagged_as_verb(words, i):
            types[i] = "NP"
        elif word.text == "not" and following == "ADJP" and not (i and words[i - 1].lemma == "be"):
            types[i] = "ADJP"  # [pleads] [not guilty], but [is not] [true]
        elif word.tag.startswith(("VB", "MD", "RP")) or (is_negation(word) and word.tag == "RB"):
            types[i] = "VP"
        elif word.tag in ("IN", "TO"):
            types[i] = "VP" if word.tag == "TO" and following == "VP" else "PP"
        elif word.tag.startswith("JJ"):
            after_determiner = i > 0 and words[i - 1].tag in ("DT", "PRP$")
            before_noun = following == "NP" and words[i + 1].tag.startswith(("NN", "JJ"))
            types[i] = "NP" if after_determiner or before_noun else "ADJP"
        elif word.tag.startswith(("RB", "WRB")):
            types[i] = "ADJP" if word.head == i + 1 and following == "ADJP" else "ADVP"
    return types


def _opening_quote(words: Sequence[Word], i: int) -> int | None:
    """Where the quotation starts that token `i` closes, if it closes one."""
    if words[i].text not in _CLOSING_QUOTES:
        return None
    marks = [k for k in range(i) if words[k].text in (*_OPENING_QUOTES, *_CLOSING_QUOTES)]
    return marks[-1] if marks and words[marks[-1]].text in _OPENING_QUOTES else None


def _is_verb_tagged_as_noun(words: Sequence[Word], i: int) -> bool:
    """The tagger reads `quake jolts Japan` as three nouns, which leaves the sentence no verb.

    The verb is the first of them that agrees in number with the noun before it.
    """
    if not words[i].tag.startswith("NN") or any(w.tag.startswith(("VB", "MD")) for w in words):
        return False
    return i == next((k for k in range(1, len(words) - 1) if _could_be_verb(words, k)), None)


def _could_be_verb(words: Sequence[Word], i: int) -> bool:
    before, word, after = words[i - 1 : i + 2]
    if word.dependency == "pobj":
        return False
    if word.tag == "NNS":
        return before.tag in ("NN", "NNP") and after.tag.startswith(("NN", "JJ", "CD", "DT"))
    return word.tag == "NN" and before.tag in ("NNS", "NNPS")


def _is_noun_tagged_as_verb(words: Sequence[Word], i: int) -> bool:
    """In `to adoption ban` the parser knows an object where the tagger sees a verb."""
    after_noun = i > 0 and words[i - 1].tag.startswith("NN")
    return after_noun and words[i].tag.startswith("VB") and words[i].dependency in _ARGUMENTS


def chunk_by_rules(sentence: Sentence) -> tuple[Chunk, ...]:
    words = words_of(sentence)
    phrases = phrase_types(words)
    gaps = sorted(set(range(len(words))) - _quoted_within_phrases(words, phrases))
    rules = {i: rule for i in gaps if (rule := _starts_chunk(words, phrases, i))}
    return tuple(
        Chunk(start, end, phrases[start], rules[start])
        for start, end in pairwise([*rules, len(words)])
    )


def _starts_chunk(words: Sequence[Word], phrases: list[str], i: int) -> str:
    """The rule that puts a boundary before token `i`, or "" if it continues a chunk."""
    if i == 0:
        return "sentence_start"
    word, before = words[i], words[i - 1]
    pair = phrases[i - 1], phrases[i]
    if _joins_phrases(words, phrases, i) or _joins_phrases(words, phrases, i - 1):
        return ""
    if word.tag == "POS" and phrases[i] == "NP":
        return "possessive"
    if pair == ("NP", "ADJP") and (before.tag == "CD" or before.entity == "CARDINAL"):
        return ""  # [five dead]: the adjective is inside the NP, as its head
    if pair == ("VP", "ADVP") and lower_form(word) in _PARTICLES:
        return ""
    if "O" in pair:
        return "outside"
    if phrases[i - 1] == "PP":
        is_clause = before.dependency == "mark" and lower_form(before) not in _TIME_CONJUNCTIONS
        return "subordinate_clause" if is_clause else ""
    if pair == ("NP", "NP"):
        return "new_noun_phrase" if _starts_noun_phrase(words, i) else ""
    if pair == ("VP", "VP"):
        is_auxiliary = before.tag in ("MD", "TO", "RB") or before.lemma in _AUXILIARIES
        continues = word.tag in ("RP", "RB") or (is_auxiliary and word.tag != "TO")
        return "" if continues else "new_verb_phrase"
    if pair == ("ADVP", "PP") and lower_form(before) in ("next", "ahead", "close", "out"):
        return ""
    if pair in (("ADJP", "ADJP"), ("ADVP", "ADVP")):
        return ""
    return {"ADJP": "predicate_adjective", "ADVP": "adverb"}.get(phrases[i], "new_phrase")


def _starts_noun_phrase(words: Sequence[Word], i: int) -> bool:
    word, before = words[i], words[i - 1]
    if before.tag in ("PRP", "WP", "WDT", "EX") or word.tag in ("PRP", "WP", "WDT", "EX"):
        return True
    if word.tag in ("DT", "PRP$"):
        return before.tag.startswith(("NN", "CD")) and before.head < i
    is_date = word.entity in ("DATE", "TIME")
    # The parser often ends an argument early in a row of nouns: `in Canada | train disaster`.
    if word.tag.startswith("NN") and not is_date:
        return False
    ends_argument = before.tag.startswith("NN") and before.dependency in _ARGUMENTS
    if ends_argument and word.head != i - 1:
        return True
    is_time = is_date and before.entity != word.entity
    if is_time and word.dependency == "npadvmod" and before.tag.startswith("JJ"):
        return True  # [end] [lower] [Thursday]
    return is_time and before.tag.startswith("NN") and before.head < i


def _quoted_within_phrases(words: Sequence[Word], phrases: list[str]) -> set[int]:
    """Tokens that start no chunk, as in ``[laments] [` political ' changes]``."""
    inside: set[int] = set()
    for end in range(len(words)):
        start = _opening_quote(words, end)
        if start is None or not set(phrases[start + 1 : end]) <= {"NP", "ADJP"}:
            continue
        modifies = end + 1 < len(words) and words[end + 1].tag.startswith(("NN", "JJ"))
        if modifies or _joins_phrases(words, phrases, start):
            inside.update(range(start + 1, end + 1 + modifies))
    return inside


def _joins_phrases(words: Sequence[Word], phrases: list[str], i: int) -> bool:
    """Is token `i` a mark or conjunction inside a phrase?"""
    if not 0 < i < len(words) - 1:
        return False
    word, before, after = words[i], words[i - 1], words[i + 1]
    if lower_form(word) == "of" and i > 1 and lower_form(before) in ("front", "top"):
        return words[i - 2].tag == "IN"
    if word.tag == "``":
        return phrases[i - 1] == "PP" or (
            phrases[i - 1] == "NP" and before.dependency in _MODIFIERS
        )
    if phrases[i - 1] not in ("NP", "ADJP") or phrases[i + 1] not in ("NP", "ADJP"):
        return False
    if word.tag == "HYPH" or (word.tag == "''" and before.head > i):
        return True
    rest = next((k for k in range(i + 1, len(words)) if phrases[k] != phrases[i + 1]), len(words))
    has_conjunct = any(w.dependency == "conj" for w in words[i + 1 : rest])
    if word.tag == ",":
        are_names = before.entity == after.entity == "GPE"
        is_list = before.head > i and before.dependency in _MODIFIERS and after.tag != "CD"
        is_date = before.tag == after.tag == "CD" and before.entity == after.entity == "DATE"
        return has_conjunct or are_names or is_list or is_date
    return word.tag == "CC" and (has_conjunct or before.tag[:2] == after.tag[:2])
