"""Edits of a word or two: antonyms, synonyms, numbers, less detail, typing slips."""

from typing import Any

from ists.alignment import Word
from ists.systems.neural.kinships import NUMBER_WORDS, plain
from ists.training.synthetic.edits import OTHER, Edit, Parse, inflected, uses

_PARTS_OF_SPEECH = {"NN": "n", "VB": "v", "JJ": "a", "RB": "r"}
_LIGHT = ("be", "have", "do", "not", "so", "very", "as", "just", "other", "get", "make", "say")
_LITTLE_OPPOSITES = {
    one: other
    for both in (
        *("before after", "above below", "inside outside", "over under", "up down", "on off"),
        *("more less", "fewer more", "most least", "for against", "into out_of", "always never"),
        *("many few", "towards away_from", "in out", "within outside", "behind ahead_of"),
    )
    for one, other in (both.split(), both.split()[::-1])
}
# As prepositions these seldom mean the opposite of their partner.
_ONLY_AS_PARTICLES = ("on", "off", "in", "out", "for", "over", "within")
# The gold data calls man and woman, or black and white, similar and not opposite.
_NOT_OPPOSED = ("black", "white", "male", "female", "sit", "stand", "lie", "walk", "ride", "still")
# With these one side denies the other, which is a negation.
_DENYING = ("able", "unable", "have", "lack", "fail", "manage", "refuse")


def antonym(parse: Parse) -> Edit | None:
    for n in _by_promise(parse):
        word, lower = parse.words[n], parse.lower(n)
        fitting = word.dependency in ("prt", "advmod") or lower not in _ONLY_AS_PARTICLES
        if lower in _LITTLE_OPPOSITES and fitting:
            return Edit("antonym", {n: tuple(_LITTLE_OPPOSITES[lower].split("_"))}, None, n, "OPPO")
        for lemma in _senses(parse, word, 2):
            sense = lemma.synset()
            if (
                sense.lexname() in ("noun.person", "noun.animal")
                or word.lemma in _NOT_OPPOSED + _DENYING
            ):
                break
            opposites = lemma.antonyms()
            is_sure = sense.name() == parse.sense or lemma == _senses(parse, word, 1)[0]
            if is_sure and (not opposites or parse.rng.random() < 0.35):
                centres = sense.similar_tos() if sense.pos() == "s" else []
                near = [o for s in (sense, *centres) for own in s.lemmas() for o in own.antonyms()]
                opposites = [
                    o for far in near for o in far.synset().lemmas() if uses(parse.wordnet, o)
                ] or opposites
            if opposites and word.dependency != "compound":
                new = in_form(parse.rng.choice(opposites), word)
                return Edit("antonym", {n: new}, None, n, "OPPO")
    return None


def synonym(parse: Parse) -> Edit | None:
    for n in _by_promise(parse):
        for lemma in _senses(parse, parse.words[n], 1):
            others = [
                o for o in lemma.synset().lemmas() if o.name().lower() != lemma.name().lower()
            ]
            if usual := [other for other in others if _is_usual(parse, other)]:
                return Edit("synonym", {n: in_form(parse.rng.choice(usual), parse.words[n])})
    return None


def less_detail(parse: Parse) -> Edit | None:
    """Long against short: without one or more modifiers."""
    optional = ("amod", "prep", "relcl", "advcl", "acl", "appos", "npadvmod")
    heads = parse.where(lambda word: word.dependency in optional and word.text != "of")
    heads = heads[: parse.rng.choice((1, 1, 2, 4))]
    gone = {position: () for head in heads for position in parse.span(head)}
    if not gone or len(parse.words) - len(gone) < 3:
        return None
    first = parse.words[heads[0]]
    at = first.head if first.dependency == "amod" else None
    return Edit("less-detail", gone, None, at, OTHER)


def change_number(parse: Parse) -> Edit | None:
    for n, value in _numbers(parse):
        rng = parse.rng
        if isinstance(value, float):
            new = f"{value * rng.choice((10, 2, 0.5, 1.2)):.4g}"
        elif 1700 < value < 2100:
            new = str(value + rng.choice((-10, -3, -1, 1, 2, 5)))
        else:
            near = (
                value * 10,
                value + 1,
                value + rng.randint(2, 9),
                value * 2,
                value // 2,
                value // 10,
            )
            new = _spelt(rng.choice([v for v in near if v not in (value, 0)]), rng.random() < 0.4)
        return Edit("number", {n: tuple(new.split())}, None, n, "SIMI")
    return None


def respell_number(parse: Parse) -> Edit | None:
    for n, value in _numbers(parse):
        if isinstance(value, int) and not 1700 < value < 2100:
            new = _spelt(value, in_words=parse.lower(n)[0].isdigit())
            if new != parse.lower(n):
                return Edit("respelt-number", {n: tuple(new.split())})
    return None


def slip(parse: Parse) -> Edit | None:
    for n in parse.where(lambda word: len(word.text) > 4 and word.text.isalpha()):
        text = parse.words[n].text
        i = parse.rng.randrange(1, len(text) - 1)
        typed = parse.rng.choice((text[i + 1], text[i + 1] + text[i], text[i] + text[i : i + 2]))
        new = text[:i] + typed + text[i + 2 :]
        if new != text and not parse.wordnet.synsets(new):
            return Edit("slip", {n: (new,)})
    return None


def content_senses(parse: Parse) -> list[tuple[int, Any]]:
    """The positions of the content words in random order, each with its likeliest sense."""
    positions = parse.where(lambda word: word.text.isalpha() and word.dependency[:3] != "aux")
    return [(n, lemma.synset()) for n in positions for lemma in _senses(parse, parse.words[n], 1)]


def _by_promise(parse: Parse) -> list[int]:
    """Every position; first, as a rule, the word that a WordNet example was written to show."""
    order = parse.where(lambda word: word.text.isalpha())
    if parse.sense and parse.rng.random() < 0.8:
        shown = parse.wordnet.synset(parse.sense).lemma_names()
        order.sort(key=lambda n: parse.words[n].lemma not in shown)
    return order


def _senses(parse: Parse, word: Word, count: int) -> list[Any]:
    """The sense that the sentence shows, if it is this word's, or else its most usual ones."""
    pos = _PARTS_OF_SPEECH.get(word.tag[:2])
    if not pos or word.tag.startswith("NNP") or word.lemma in _LIGHT:
        return []
    lemmas = parse.wordnet.lemmas(word.lemma, pos)
    return [lemma for lemma in lemmas if lemma.synset().name() == parse.sense] or lemmas[:count]


def _is_usual(parse: Parse, lemma: Any) -> bool:
    """Seen in this sense; or, where the sense is certain, known by it first of all."""
    sense = lemma.synset()
    first = parse.wordnet.synsets(lemma.name(), sense.pos().replace("s", "a"))[:1]
    return uses(parse.wordnet, lemma) > 1 or (first == [sense] and sense.name() == parse.sense)


def in_form(lemma: Any, word: Word) -> tuple[str, ...]:
    parts = lemma.name().split("_")
    at = 0 if word.tag.startswith("VB") else -1
    if word.text.lower() != word.lemma:
        parts[at] = inflected(parts[at], word.tag)
    return tuple(parts)


def _numbers(parse: Parse) -> list[tuple[int, int | float]]:
    found: list[tuple[int, int | float]] = []
    for n in parse.where(lambda word: word.tag == "CD" and word.text.lower() != "one"):
        digits = plain(parse.words[n].text)
        if digits.replace(".", "", 1).isdecimal() and float(digits) > 0:
            found.append((n, float(digits) if "." in digits else int(digits)))
    return found


def _spelt(value: int, in_words: bool) -> str:
    if not in_words:
        return f"{value:,}"
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if value >= size:
            rest = f" {_spelt(value % size, True)}" if value % size else ""
            return f"{_spelt(value // size, True)} {name}{rest}"
    return NUMBER_WORDS[value]
