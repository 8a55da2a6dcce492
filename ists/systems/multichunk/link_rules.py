"""What rules decide about a link: its score, and the tags FACT and POL."""

from collections.abc import Sequence

from ists.alignment import MAX_SCORE, Link, Word, guideline_score
from ists.text.word_classes import is_content, is_punctuation, lower_form

# Words by which a writer declines to state something as fact.
_HEDGES = frozenset(
    [
        "alleged",
        "allegedly",
        "apparent",
        "apparently",
        "believed",
        "feared",
        "may",
        "might",
        "perhaps",
        "possible",
        "possibly",
        "presumed",
        "probably",
        "purported",
        "purportedly",
        "reported",
        "reportedly",
        "rumored",
        "rumoured",
        "supposed",
        "supposedly",
        "suspected",
        "unconfirmed",
    ]
)
# Words that pass judgement on what a neutral word only names.
_LOADED = frozenset(
    [
        "brutal",
        "cronies",
        "dictator",
        "dictatorship",
        "heroic",
        "junta",
        "martyr",
        "martyrs",
        "notorious",
        "propaganda",
        "regime",
        "so-called",
        "thug",
        "thugs",
        "tyrant",
    ]
)


def link_score(relation: str, similarity: float) -> float:
    """Equation 1's similarity on the task's scale, under the guideline's rules."""
    return guideline_score(relation, MAX_SCORE * similarity)


def link_tags(a: Sequence[Word], b: Sequence[Word]) -> tuple[str, ...]:
    """FACT when only one side hedges, POL when only one side's wording is loaded."""
    lists = {"FACT": _HEDGES, "POL": _LOADED}
    return tuple(tag for tag, cues in lists.items() if _has(a, cues) != _has(b, cues))


def sentence_similarity(a: Sequence[Word], b: Sequence[Word], links: Sequence[Link]) -> float:
    """The mean score of the content words' links. Unaligned words and opposites count 0."""
    kept = [link for link in links if link.relation != "OPPO"]
    scores = []
    for words, score_at in (
        (a, {i: link.score for link in kept for i in link.a}),
        (b, {j: link.score for link in kept for j in link.b}),
    ):
        counted = [i for i, word in enumerate(words) if is_content(word)]
        counted = counted or [i for i, word in enumerate(words) if not is_punctuation(word)]
        scores += [score_at.get(i, 0.0) for i in counted]
    if not scores:  # punctuation alone
        return MAX_SCORE * ([word.text for word in a] == [word.text for word in b])
    return sum(scores) / len(scores)


def _has(words: Sequence[Word], cues: frozenset[str]) -> bool:
    """`May` the month is no hedge."""
    return any(lower_form(word) in cues and word.entity != "DATE" for word in words)
