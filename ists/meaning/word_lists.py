"""Which words are opposed and which are alike, from the shipped lists."""

from collections import defaultdict
from functools import cache, lru_cache

from ists.text.stems import base_forms, data_lines, is_inflected, stem, word_set

_NEGATING_PREFIXES = ("un", "non-", "non", "in", "im", "il", "ir", "dis")
_REVERSING_PREFIXES = ("de", "mis", "anti-", "anti", "counter", "mal", "ab")
_OPPOSED_PREFIXES = (
    *(("over", "under"), ("hyper", "hypo"), ("endo", "exo"), ("pre", "post"), ("up", "down")),
    *(("in", "out"), ("in", "ex"), ("im", "ex"), ("in", "de"), ("en", "de"), ("en", "dis")),
    *(("pro", "anti"), ("homo", "hetero"), ("macro", "micro"), ("high", "low"), ("long", "short")),
)
# The prefix of these does not negate the rest.
_NOT_NEGATED = word_set(
    "invaluable inflammable infamous inhabit inhabitable indifferent intense import impress "
    "impart improve implant impose inform input income inside insight intake intend invest incite "
    "inset inland inquest instate indeed disclose discover display dissolve discharge dismiss "
    "disease discount dispose dissent distill disperse unloose unravel unless until priceless"
)
_NO_POLES: frozenset[int] = frozenset()
_NO_STEMS: frozenset[str] = frozenset()


def poles_of(word: str) -> frozenset[int]:
    """The ends of scales at which a word stands. Pole `n` is opposite to pole `n ^ 1`."""
    poles = _poles()
    found = poles.get(stem(word), _NO_POLES)
    if inflected := poles.get(f"={word}"):
        found |= inflected
    for suffix in () if found else ("er", "est", "ly"):
        if word.endswith(suffix) and len(word) > len(suffix) + 2 and word != "offer":
            base = word.removesuffix(suffix)
            for form in (stem(base + "ed"), stem(base), base + "l", stem(base + "le")):
                if form in poles:
                    return poles[form]
    return found


def phrasal_poles(verb_stem: str) -> dict[str, frozenset[int]]:
    """For each particle that changes the verb's meaning, the poles of the two together."""
    return _phrasal_verbs().get(verb_stem, {})


@lru_cache(maxsize=20_000)
def synonyms_of(word: str) -> frozenset[str]:
    """Stems that share one of the word's common WordNet senses."""
    return _related("wordnet_synonyms.tsv", word)


@lru_cache(maxsize=20_000)
def antonyms_of(word: str) -> frozenset[str]:
    """Stems that WordNet opposes to the word, in any sense."""
    return _related("wordnet_antonyms.tsv", word)


@lru_cache(maxsize=20_000)
def is_english(word: str) -> bool:
    table, others = _table("wordnet_synonyms.tsv"), _words("wordnet_other_words.txt")
    return any(form in table or form in others for form in base_forms(word))


def is_common(word: str) -> bool:
    """Whether a word or a name is among the most frequent, in any of its forms."""
    return stem(word) in _words("common_stems.txt")


@lru_cache(maxsize=20_000)
def is_verb(word: str) -> bool:
    """Whether the word is a verb more often than anything else."""
    forms = base_forms(word)
    return any(form in _words("wordnet_verbs.txt") for form in forms[:3])


def negated_stems(word: str) -> frozenset[str]:
    """What the word would deny if it had a negating affix: "unsafe" gives "safe"."""
    if len(word) < 5 or (not word.startswith(_NEGATING_PREFIXES) and not word.endswith(_WITHOUT)):
        return _NO_STEMS
    if _NOT_NEGATED.intersection(base_forms(word)):
        return _NO_STEMS
    bases = [word[len(prefix) :] for prefix in _NEGATING_PREFIXES if word.startswith(prefix)]
    for suffix in _WITHOUT:
        if word.endswith(suffix):
            base = word.removesuffix(suffix)
            bases += [base, base + "ful", base + "fully"]
    return frozenset(stem(base) for base in bases if len(base) > 2)


_WITHOUT = ("less", "lessly", "-free")


def opposed_by_prefix(x: str, y: str) -> bool:
    """As "overestimate" is to "underestimate", or "activate" to "deactivate"."""
    for one, other in ((x, y), (y, x)):
        if one.endswith(other) and one[: -len(other)] in _REVERSING_PREFIXES and len(other) > 5:
            return True
        for first, second in _OPPOSED_PREFIXES:
            rest = one[len(first) :]
            if one.startswith(first) and other == second + rest and len(rest) > 3:
                return True
    return False


def _related(name: str, word: str) -> frozenset[str]:
    table = _table(name)
    listed = [table[form] for form in base_forms(word) if form in table]
    return frozenset(stem(other) for words in listed[:2] for other in words.split())


@cache
def _table(name: str) -> dict[str, str]:
    return dict(line.split("\t") for line in data_lines(name))


@cache
def _words(name: str) -> frozenset[str]:
    return frozenset(data_lines(name))


@cache
def _poles() -> dict[str, frozenset[int]]:
    poles = defaultdict(set)
    for scale, line in enumerate(data_lines("opposites.txt")):
        for end, words in enumerate(line.split("|")):
            for word in words.split():
                # "Left" is opposite to "right", and "leaves" is not.
                key = word if "_" in word else f"={word}" if is_inflected(word) else stem(word)
                poles[key].add(2 * scale + end)
    return {key: frozenset(found) for key, found in poles.items()}


@cache
def _phrasal_verbs() -> dict[str, dict[str, frozenset[int]]]:
    verbs: dict[str, dict[str, frozenset[int]]] = defaultdict(dict)
    for key, poles in _poles().items():
        verb, _, particle = key.partition("_")
        if particle:
            verbs[stem(verb)][particle] = poles
    return dict(verbs)
