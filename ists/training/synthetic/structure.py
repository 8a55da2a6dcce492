"""Edits of word order: those that change who does what, and those that only seem to."""

from dataclasses import replace

from ists.training.synthetic.edits import Edit, Parse, do_for, inflected

_OBJECT_FORMS = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_SUBJECT_FORMS = {"me": "I", "him": "he", "her": "she", "us": "we", "them": "they"}
# Either order says the same, or there is no passive.
_MUTUAL = ("meet", "marry", "resemble", "equal", "match", "join", "have", "be", "become", "get")


def passive(parse: Parse, *, swapped: bool = False) -> Edit | None:
    """`swapped` keeps the order of the nouns, and so exchanges their roles."""
    for verb, tensed in parse.clauses():
        subjects, objects = parse.children(verb, "nsubj"), parse.children(verb, "dobj")
        if not (subjects and objects and _can_exchange(parse, verb, subjects[0], objects[0])):
            continue
        if any(_is_noun(parse, n) for n in parse.children(verb, "dative")):
            continue
        new_subject, agent = (subjects[0], objects[0]) if swapped else (objects[0], subjects[0])
        words = _in_case(parse, new_subject, agent)
        if (verb_words := _passive_verb(parse, verb, tensed, new_subject)) is None:
            continue
        start = parse.span(agent)[0]
        words |= verb_words | {start: ("by", *words.get(start, (parse.words[start].text,)))}
        if swapped:
            return Edit("roles", words)
        order = _exchanged(parse, parse.span(agent), parse.span(new_subject))
        if parse.rng.random() < 0.4:  # "was sold in May by them"
            order = _moved_last(parse, order, parse.span(agent), verb)
        return Edit("passive", words, order)
    return None


def swap_roles(parse: Parse) -> Edit | None:
    if parse.rng.random() < 0.2 and (edit := passive(parse, swapped=True)):
        return edit
    for verb, tensed in parse.clauses():
        subjects = parse.children(verb, "nsubj", "nsubjpass")
        heads = [verb, *parse.children(verb, "acomp", "attr", "advmod", "dobj")]
        links = [n for head in heads for n in parse.children(head, "prep", "agent", "dative")]
        links = [n for n in links if parse.lower(n) not in ("with", "of", "like", "near", "beside")]
        others = parse.children(verb, "dobj", "dative")
        others += [noun for link in links for noun in parse.children(link, "pobj")]
        others = [n for n in others if _is_noun(parse, n) and not _is_setting(parse, n)]
        if not subjects or not others:
            continue
        first, second = subjects[0], parse.rng.choice(others)
        ends = {parse.lower(parse.words[n].head): n for n in others}
        if "from" in ends and "to" in ends:
            first, second = sorted((ends["from"], ends["to"]))
        compares = parse.lower(parse.words[second].head) == "than"
        if not _can_exchange(parse, None if compares else verb, first, second):
            continue
        words = {}
        if first == subjects[0]:
            words = _in_case(parse, second, first) | _agreeing(parse, tensed, second)
        order = _exchanged(parse, parse.span(first), parse.span(second))
        return Edit("roles", words, order)
    return None


def reorder(parse: Parse) -> Edit | None:
    """Exchange two conjuncts, or bring a closing phrase to the front."""
    options = []
    for second in parse.where(lambda word: word.dependency == "conj" and word.tag[0] in "NJ"):
        first = parse.words[second].head
        for joiner in parse.children(first, "cc"):
            left, right = range(parse.span(first)[0], joiner), parse.span(second)
            if parse.lower(joiner) in ("and", "or") and left and joiner + 1 == right[0]:
                options.append(Edit("reordered", {}, _exchanged(parse, left, right)))
    for head in parse.where(lambda word: word.dependency in ("prep", "advcl", "npadvmod")):
        span, verb = parse.span(head), parse.words[head].head
        is_free = parse.lower(head) not in ("to", "from", "than", "as", "of")
        if (
            is_free
            and parse.words[verb].head < 0
            and span[0] > verb + 1
            and parse.children(verb, "nsubj", "nsubjpass")
        ):
            order = (*span, *(n for n in range(len(parse.words)) if n not in span))
            comma = (
                {span[-1]: (parse.words[span[-1]].text, ",")} if parse.rng.random() < 0.6 else {}
            )
            options.append(Edit("reordered", comma, order))
    for verb, _ in parse.clauses():
        for subject in (
            parse.children(verb, "nsubj") if parse.words[verb].lemma in _MUTUAL[:2] else ()
        ):
            for other in parse.children(verb, "dobj"):
                if _can_exchange(parse, None, subject, other):
                    order = _exchanged(parse, parse.span(subject), parse.span(other))
                    options.append(Edit("reordered", _in_case(parse, other, subject), order))
    return parse.rng.choice(options) if options else None


def question(parse: Parse) -> Edit | None:
    """The main clause as a question for yes or no."""
    for verb, tensed in parse.clauses():
        subjects, last = parse.children(verb, "nsubj", "nsubjpass"), len(parse.words) - 1
        if parse.words[verb].head >= 0 or not subjects or parse.lower(last) == "?":
            continue
        if parse.span(subjects[0]) != range(tensed) or tensed == last:
            continue
        mark = {last: ("?",) if parse.lower(last) in ".!" else (parse.words[last].text, "?")}
        edit = Edit("question", mark)
        if tensed != verb or parse.words[verb].lemma == "be":
            return replace(edit, order=(tensed, *range(tensed), *range(tensed + 1, last + 1)))
        opening = (do_for(parse.words[verb].tag), parse.words[0].text)
        return replace(edit, words={0: opening, verb: (parse.words[verb].lemma,), **mark})
    return None


def _is_noun(parse: Parse, position: int) -> bool:
    tag = parse.words[position].tag
    return tag.startswith("NN") or (tag == "PRP" and "sel" not in parse.lower(position))


def _is_setting(parse: Parse, noun: int) -> bool:
    """A time or a place, which would make nonsense as a subject."""
    word = parse.words[noun]
    return word.entity in ("DATE", "TIME") or parse.lower(word.head) in ("in", "during", "on", "at")


def _can_exchange(parse: Parse, verb: int | None, first: int, second: int) -> bool:
    if verb is not None and parse.words[verb].lemma in _MUTUAL:
        return False
    nouns = _is_noun(parse, first) and _is_noun(parse, second)
    apart = parse.span(first)[-1] + 1 < parse.span(second)[0]
    return nouns and apart and parse.lower(first) != parse.lower(second)


def _exchanged(parse: Parse, first: range, second: range) -> tuple[int, ...]:
    between, after = range(first.stop, second.start), range(second.stop, len(parse.words))
    return (*range(first.start), *second, *between, *first, *after)


def _moved_last(parse: Parse, order: tuple[int, ...], span: range, verb: int) -> tuple[int, ...]:
    phrases = [n for head in parse.children(verb, "prep", "dative") for n in parse.span(head)]
    rest = [n for n in order if n not in span]
    at = max((rest.index(n) + 1 for n in phrases if n in rest), default=0)
    return (*rest[:at], *span, *rest[at:]) if at > order.index(span[0]) else order


def _in_case(parse: Parse, subject: int, other: int) -> dict[int, tuple[str, ...]]:
    changes = ((subject, _SUBJECT_FORMS), (other, _OBJECT_FORMS))
    return {n: (forms[parse.lower(n)],) for n, forms in changes if parse.lower(n) in forms}


def _agreeing(parse: Parse, tensed: int, subject: int) -> dict[int, tuple[str, ...]]:
    word, plural = parse.words[tensed], parse.is_plural(subject)
    if word.lemma == "be":
        return {tensed: (_be(word.tag, plural),)}
    if word.tag in ("VBZ", "VBP"):
        return {tensed: (inflected(word.lemma, "VBP" if plural else "VBZ"),)}
    return {}


def _be(tag: str, plural: bool) -> str:
    return (("is", "are"), ("was", "were"))[tag == "VBD"][plural]


def _passive_verb(
    parse: Parse, verb: int, tensed: int, subject: int
) -> dict[int, tuple[str, ...]] | None:
    word = parse.words[verb]
    done = inflected(word.lemma, "VBN")
    if tensed == verb:
        return {verb: (_be(word.tag, parse.is_plural(subject)), done)}
    if parse.words[tensed].lemma == "do":
        return {tensed: (_be(parse.words[tensed].tag, parse.is_plural(subject)),), verb: (done,)}
    be = {"VB": "be", "VBN": "been", "VBG": "being"}.get(word.tag)
    return {**_agreeing(parse, tensed, subject), verb: (be, done)} if be else None
