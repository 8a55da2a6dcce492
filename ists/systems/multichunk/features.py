"""The syntactic and semantic features from which a link's relation is told."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ists.alignment import NOALI, RELATIONS, Alignment, Positions, Word
from ists.systems.multichunk.chunk_aligner import LINKED, ChunkedPair, LinkSpan
from ists.systems.multichunk.word_similarity import WordSimilarity, content_words_of
from ists.text.heads import head_of
from ists.text.word_classes import is_content, is_negation, is_number, is_punctuation, number_value

Features = dict[str, float]

_CLASSES = {"NN": "noun", "VB": "verb", "JJ": "adjective", "RB": "adverb", "CD": "number"}
_FUNCTIONS = {"IN": "preposition", "TO": "preposition", "CC": "conjunction", "MD": "modal"}
_SAME_WORD = 0.89
_OTHER_SIDE = {"a:": "b:", "b:": "a:"}


@dataclass(frozen=True)
class _LinkSide:
    words: list[Word]
    content: list[Word]
    head: Word
    rest: list[Word]  # the content words of its sentence that are outside the link


def link_features(pair: ChunkedPair, a: Positions, b: Positions) -> Features:
    """Features that are 0 are left out."""
    one, other = _side(pair, 0, a), _side(pair, 1, b)
    extra_a, extra_b = _extra(one, other, pair.similar), _extra(other, one, pair.similar)
    features = {
        **_of_heads(one.head, other.head, pair.similar),
        **_of_both(one, other, pair.similar),
        **_of_differences(extra_a, extra_b, pair.similar),
        **_of_context(pair, a, b),
        **{f"a:{k}": v for k, v in _of_one(one, other, extra_a, extra_b, pair.similar).items()},
        **{f"b:{k}": v for k, v in _of_one(other, one, extra_b, extra_a, pair.similar).items()},
    }
    return {name: round(float(value), 4) for name, value in features.items() if value}


def mirrored(features: Features) -> Features:
    return {_OTHER_SIDE.get(name[:2], name[:2]) + name[2:]: v for name, v in features.items()}


def _side(pair: ChunkedPair, side: int, positions: Positions) -> _LinkSide:
    words = [word for word in pair.words_at(side, positions) if not is_punctuation(word)]
    head = pair.words[side][head_of((pair.pair.a, pair.pair.b)[side], positions)]
    rest = [w for i, w in enumerate(pair.words[side]) if i not in positions and is_content(w)]
    return _LinkSide(words, content_words_of(words), head, rest)


def _extra(side: _LinkSide, other: _LinkSide, similar: WordSimilarity) -> list[Word]:
    """The words that tell something and that the other side lacks."""
    return [word for word in side.content if similar.coverage([word], other.words) < _SAME_WORD]


def _of_heads(a: Word, b: Word, similar: WordSimilarity) -> Features:
    wordnet, ppdb = similar.lexicon.wordnet, similar.lexicon.ppdb
    same = similar(a, b).value >= _SAME_WORD
    features = {"same head": float(same), f"head classes {_both(_class(a), _class(b))}": 1.0}
    features["heads have the same dependency"] = a.dependency == b.dependency
    if not same:
        features |= {
            "heads: similarity": similar(a, b).value,
            "heads: cosine": similar.lexicon.vectors.cosine(a.text, b.text),
            "heads: Wu-Palmer": wordnet.similarities(a, b).wu_palmer,
            "heads: Lin": wordnet.similarities(a, b).lin,
            "heads: synonyms": wordnet.synonyms(a, b),
            "heads: antonyms": wordnet.antonyms(a, b),
            "heads: paraphrases": ppdb.contains(a.lemma, b.lemma),
            f"different heads {_both(_class(a), _class(b))}": 1.0,
            f"different heads, entities {_both(a.entity or '-', b.entity or '-')}": 1.0,
        }
    return features


def _of_both(a: _LinkSide, b: _LinkSide, similar: WordSimilarity) -> Features:
    lemmas_a, lemmas_b = _lemmas(a.content), _lemmas(b.content)
    numbers_a, numbers_b = (
        {_lemma(w) if number_value(w) is None else number_value(w) for w in s.words if is_number(w)}
        for s in (a, b)
    )
    features: Features = {
        "equation 1": similar.of_chunks(a.words, b.words),
        "cosine": similar.cosine(a.words, b.words),
        "same words": _lemmas(a.words) == _lemmas(b.words),
        "content overlap": len(lemmas_a & lemmas_b) / max(1, len(lemmas_a | lemmas_b)),
        "no content in common": not lemmas_a & lemmas_b,
        "length difference": min(abs(len(a.words) - len(b.words)), 4) / 4,
        "same numbers": bool(numbers_a) and numbers_a == numbers_b,
        "different numbers": bool(numbers_a and numbers_b) and numbers_a != numbers_b,
        "negation on one side": any(map(is_negation, a.words)) != any(map(is_negation, b.words)),
        "same entity type": bool({w.entity for w in a.words} & {w.entity for w in b.words} - {""}),
    }
    for kind in ("preposition", "conjunction", "modal"):
        x, y = (" ".join(_lemma(w) for w in s.words if _class(w) == kind) for s in (a, b))
        features[f"same {kind}"] = bool(x) and x == y
        features[f"different {kind}"] = bool(x and y) and x != y
        features[f"{kind} on one side"] = bool(x) != bool(y)
        features[f"{kind}s {_both(x or '-', y or '-')}"] = x != y
    return features


def _of_differences(a: list[Word], b: list[Word], similar: WordSimilarity) -> Features:
    """Features that compare the words that only one side has with those only the other has."""
    if not a or not b:
        return {"same content": not a and not b}
    wordnet, ppdb = similar.lexicon.wordnet, similar.lexicon.ppdb
    pairs = list(product(a, b))
    best = max(similar(x, y).value for x, y in pairs)
    features: Features = {
        "both have extra words": 1.0,
        "extra words: one each": len(pairs) == 1,
        "extra words: best similarity": best,
        f"extra words: best similarity from {int(best * 5) / 5}": 1.0,
        "extra words: cosine": similar.cosine(a, b),
        "extra words: synonyms": any(wordnet.synonyms(x, y) for x, y in pairs),
        "extra words: antonyms": any(wordnet.antonyms(x, y) for x, y in pairs),
        "extra words: related forms": any(wordnet.related_forms(x, y) for x, y in pairs),
        "extra words: paraphrases": any(ppdb.contains(x.lemma, y.lemma) for x, y in pairs),
        "extra words: both names": any(x.entity and x.entity == y.entity for x, y in pairs),
    }
    for x, y in pairs if len(pairs) <= 4 else ():
        features[f"words {_both(_lemma(x), _lemma(y))}"] = 1 / len(pairs)
    return features


def _of_one(
    side: _LinkSide,
    other: _LinkSide,
    extra: list[Word],
    other_extra: list[Word],
    similar: WordSimilarity,
) -> Features:
    wordnet = similar.lexicon.wordnet
    unexplained = [word for word in extra if similar.coverage([word], other.words) < 0.65]
    features: Features = {
        "length": min(len(side.words), 8) / 8,
        "longer": len(side.words) > len(other.words),
        "more content words": len(side.content) > len(other.content),
        "contains the other": bool(extra) and not other_extra,
        "extra words": min(len(extra), 4) / 4,
        "more extra words": len(extra) > len(other_extra),
        "has a word unlike any of the other": bool(unexplained),
        "covered by the other": similar.coverage(side.content, other.content),
        "hypernym of the other": any(
            wordnet.is_hypernym(x, y) for x, y in product(extra, other_extra)
        ),
        "head is a hypernym": side.head in extra and wordnet.is_hypernym(side.head, other.head),
        "head is extra": side.head in extra,
        "extra words are elsewhere in the other sentence": sum(
            similar.coverage([word], other.rest) >= _SAME_WORD for word in extra
        )
        / max(1, len(extra)),
        "negated": any(map(is_negation, side.words)),
        "has no content word": not any(map(is_content, side.words)),
        "plural against singular": side.head.tag == "NNS" and other.head.tag == "NN",
        f"head {_lemma(side.head)}": side.head in extra,
    }
    for kind, count in Counter(map(_class, side.words)).items():
        features[f"{kind}s"] = min(count, 3) / 3
    for word in extra:
        features[f"extra {_class(word)}"] = features[f"extra word {_lemma(word)}"] = 1.0
        features["extra name"] = features.get("extra name", 0.0) or bool(word.entity)
    for lemma in sorted(_lemmas(side.words) - _lemmas(other.words) - _lemmas(side.content)):
        features[f"extra word {lemma}"] = 1.0
    return features


def _of_context(pair: ChunkedPair, a: Positions, b: Positions) -> Features:
    """How the link stands among the other chunks, which tells a weak link from none."""
    rows, columns = (
        [n for n, chunk in enumerate(chunks) if chunk[0] in positions]
        for chunks, positions in zip(pair.chunks, (a, b), strict=True)
    )
    inside = np.ix_(rows, columns)
    evidence = pair.token_evidence
    (height, width), support = evidence.shape, evidence[inside].sum()
    content = sum(is_content(word) for words in pair.words for word in words)
    return {
        "token links": min(support, 2) / 2,
        "no token link": support <= LINKED,
        "same role towards a linked word": pair.shared_roles[inside].any(),
        "linked neighbours": pair.linked_neighbours[inside].max() / 2,
        "distance in the sentences": abs((rows[0] + 0.5) / height - (columns[0] + 0.5) / width),
        "both first": rows[0] == columns[0] == 0,
        "both last": (rows[-1], columns[-1]) == (height - 1, width - 1),
        "overlap of the sentences": min(1.0, 2 * (evidence.sum() - support) / max(1, content)),
        "a:token links elsewhere": min(evidence[rows].sum() - support, 1),
        "b:token links elsewhere": min(evidence[:, columns].sum() - support, 1),
        "a:a better cosine elsewhere": pair.cosines[rows].max() - pair.cosines[inside].max(),
        "b:a better cosine elsewhere": pair.cosines[:, columns].max() - pair.cosines[inside].max(),
        "a:several chunks": len(rows) > 1,
        "b:several chunks": len(columns) > 1,
    }


def _class(word: Word) -> str:
    return _CLASSES.get(word.tag[:2]) or _FUNCTIONS.get(word.tag, "function word")


def _lemma(word: Word) -> str:
    return word.lemma.lower()


def _lemmas(words: Sequence[Word]) -> set[str]:
    return set(map(_lemma, words))


def _both(first: str, second: str) -> str:
    return "~".join(sorted((first, second)))


@dataclass(frozen=True)
class LinkExample:
    span: LinkSpan
    label: str  # the gold relation, or NOALI
    features: Features


def examples_of(pair: ChunkedPair, gold: Alignment) -> list[LinkExample]:
    """Every proposed link, right or wrong, with the relation that gold gives it."""
    spans = map(pair.span, pair.propose())
    return [LinkExample(span, gold_label(gold, span), link_features(pair, *span)) for span in spans]


def gold_label(gold: Alignment, span: LinkSpan) -> str:
    """The relation of the gold link that holds at least half of the span's token pairs."""
    a, b = map(set, span)
    shared, relation = max(
        ((len(a & set(link.a)) * len(b & set(link.b)), link.relation) for link in gold.links),
        default=(0, NOALI),
    )
    return relation if 2 * shared >= len(a) * len(b) and relation in RELATIONS else NOALI
