"""Negation, in the many ways that English has."""

from collections.abc import Iterator

from ists.training.synthetic.edits import Edit, Parse, do_for, inflected

_CONTRACTED = {"can": "ca", "will": "wo", "shall": "sha"}
_NEVER_CONTRACTED = ("am", "may", "might", "'s", "'re", "'m", "'ve", "'ll", "'d")
_NEGATIVE_WORDS = {
    **dict.fromkeys(("someone", "somebody", "everyone", "everybody"), ("nobody", "no one")),
    **dict.fromkeys(("something", "everything"), ("nothing",)),
    **dict.fromkeys(("somewhere", "everywhere"), ("nowhere",)),
    **dict.fromkeys(("always", "often", "sometimes", "usually"), ("never",)),
    "still": ("no longer",),
    "with": ("without", "without", "with no"),
}
_NEGATORS = ("not", "n't", "no", "never", "nobody", "nothing", "none", "neither", "without")
# Ways to say that a deed was done or could be, each with the way to deny that.
_OUTCOMES = (("manage to", "fail to"), ("agree to", "refuse to"), ("be able to", "be unable to"))
_DETERMINERS = ("a", "an", "some", "the", "all", "every", "many", "several")


def negate(parse: Parse) -> Edit | None:
    """One negation; or, if the sentence has one, the sentence without it."""
    if _is_negated(parse):
        return _affirmed(parse)
    options = [*_of_verb(parse), *_of_words(parse), *_of_nouns(parse)]
    if not options:
        return None
    _, at, words = parse.rng.choices(options, [weight for weight, _, _ in options])[0]
    return _negation(at, words)


def negate_twice(parse: Parse) -> tuple[Edit, Edit] | None:
    """The same clause negated in two wordings, which agree with each other."""
    options = [option for option in _of_verb(parse) if option[0] >= 0.5]
    if len(options) < 2 or _is_negated(parse):
        return None
    first, second = (
        Edit("both-negated", _split(words)) for _, _, words in parse.rng.sample(options, 2)
    )
    return first, second


def negate_implicitly(parse: Parse) -> tuple[list[Edit], list[Edit]] | None:
    """With no "not": by a verb or an adjective that denies."""
    for verb, tensed in parse.clauses()[:1]:
        word = parse.words[verb]
        if tensed != verb or word.lemma == "be" or _is_negated(parse):
            return None
        if word.lemma == "have":
            return [], [_negation(verb, {verb: inflected("lack", word.tag)})]
        be = {"VBD": "was", "VBZ": "is"}.get(word.tag, "are")
        done, denied = (
            f"{be if first == 'be' else inflected(first, word.tag)} {rest} {word.lemma}"
            for first, rest in (x.split(" ", 1) for x in parse.rng.choice(_OUTCOMES))
        )
        return [Edit("negation", _split({verb: done}))], [_negation(verb, {verb: denied})]
    return None


def negate_clause(parse: Parse, verb: int, tensed: int) -> Edit:
    """In the plainest way."""
    _, at, words = next(_of_clause(parse, verb, tensed))
    return _negation(at, words)


Option = tuple[float, int, dict[int, str]]  # how often, where the opposition lies, the new words


def _is_negated(parse: Parse) -> bool:
    return any(word.text.lower() in _NEGATORS for word in parse.words)


def _negation(at: int, words: dict[int, str]) -> Edit:
    return Edit("negation", _split(words), None, at, "OPPO")


def _split(words: dict[int, str]) -> dict[int, tuple[str, ...]]:
    return {position: tuple(text.split()) for position, text in words.items()}


def _of_verb(parse: Parse) -> Iterator[Option]:
    clauses = parse.clauses()
    if not clauses:  # a caption or a headline
        for n in parse.where(lambda w: w.tag in ("VBG", "VBN") and w.dependency != "amod")[:1]:
            yield 2, n, {n: f"not {parse.words[n].text}"}
        return
    yield from _of_clause(parse, *clauses[0])


def _of_clause(parse: Parse, verb: int, tensed: int) -> Iterator[Option]:
    word, lower, lemma = parse.words[tensed], parse.lower(tensed), parse.words[verb].lemma
    if tensed != verb or lemma == "be":
        yield 3, tensed, {tensed: f"{word.text} not"}
        yield 0.7, tensed, {tensed: f"{word.text} never"}
        yield 0.4, tensed, {tensed: f"{word.text} no longer"}
        yield 0.1, tensed, {tensed: f"{word.text} by no means"}
        if lower not in _NEVER_CONTRACTED:
            yield 1.5, tensed, {tensed: f"{_CONTRACTED.get(lower, word.text)} n't"}
            yield 0.15, tensed, {tensed: f"{_CONTRACTED.get(lower, word.text)}nt"}
        if lower == "can":
            yield 0.4, tensed, {tensed: "is unable to"}
        return
    do, be = do_for(word.tag), {"VBD": "was", "VBZ": "is"}.get(word.tag, "are")
    yield 3, verb, {verb: f"{do} not {lemma}"}
    yield 1.5, verb, {verb: f"{do} n't {lemma}"}
    yield 0.15, verb, {verb: f"{do}nt {lemma}"}
    yield 1, verb, {verb: f"never {word.text}"}
    yield 0.4, verb, {verb: f"no longer {word.text}"}
    yield 0.5, verb, {verb: f"{inflected('fail', word.tag)} to {lemma}"}
    yield (
        0.3,
        verb,
        {verb: f"{inflected(parse.rng.choice(['refuse', 'decline']), word.tag)} to {lemma}"},
    )
    yield 0.2, verb, {verb: f"{parse.rng.choice(['hardly', 'rarely', 'seldom'])} {word.text}"}
    yield 0.2, verb, {verb: f"{'could' if do == 'did' else 'can'} not {lemma}"}
    yield 0.1, verb, {verb: f"{be} unable to {lemma}"}


def negate_by_word(parse: Parse) -> Edit | None:
    """By "nobody", "none", "without" and the like, which few sentences have a place for."""
    options = [] if _is_negated(parse) else [x for x in _of_words(parse) if len(x[2]) == 1]
    return _negation(*parse.rng.choice(options)[1:]) if options else None


def _of_words(parse: Parse) -> Iterator[Option]:
    for n in parse.where(lambda word: word.text.lower() in _NEGATIVE_WORDS):
        new = parse.rng.choice(_NEGATIVE_WORDS[parse.lower(n)])
        if new == "with no" and n + 1 < len(parse.words) and parse.lower(n + 1) in _DETERMINERS:
            yield 2, n, {n: new, n + 1: ""}
        else:
            yield 2 if parse.lower(n) == "with" else 6, n, {n: new}
    for n in parse.where(lambda word: word.text.lower() in ("all", "some", "both", "most")):
        if n + 1 < len(parse.words) and parse.lower(n + 1) in ("of", "the"):
            none = "neither" if parse.lower(n) == "both" else "none"
            yield 8, n, {n: none if parse.lower(n + 1) == "of" else f"{none} of"}
    for n in parse.where(lambda word: word.dependency == "cc" and word.text == "and"):
        first = parse.words[n].head
        if parse.words[first].dependency in ("nsubj", "dobj", "acomp"):
            start = parse.span(first)[0]
            rest = "" if parse.lower(start) == "both" else parse.words[start].text
            yield 2, first, {start: f"neither {rest}", n: "nor"}


def _of_nouns(parse: Parse) -> Iterator[Option]:
    for noun in parse.where(
        lambda w: w.tag in ("NN", "NNS") and w.dependency in ("nsubj", "nsubjpass", "dobj", "attr")
    ):
        start = parse.span(noun)[0]
        if parse.lower(start) in _DETERMINERS:
            yield 0.3 if parse.lower(start) == "the" else 1.5, start, {start: "no"}
            if parse.words[noun].tag == "NNS":
                yield 0.3, noun, {start: "none of the"}
        elif parse.words[start].tag in ("NN", "NNS", "JJ"):
            yield 1.2, start, {start: f"no {parse.lower(start)}"}


def _affirmed(parse: Parse) -> Edit | None:
    for n in parse.where(lambda word: word.dependency == "neg" and word.head >= 0):
        if n == 0 or n + 1 == len(parse.words) or parse.lower(n + 1) in ("only", "just"):
            continue
        verb, before = parse.words[n].head, parse.lower(n - 1)
        if before in ("do", "does", "did") and verb > n:
            tensed = inflected(parse.words[verb].lemma, parse.words[n - 1].tag)
            return _negation(verb, {n - 1: "", n: "", verb: tensed})
        whole = {short: full for full, short in _CONTRACTED.items()}.get(before)
        at = verb if parse.lower(n) == "never" else n - 1
        return _negation(at, {n: "", **({n - 1: whole} if whole else {})})
    return None
