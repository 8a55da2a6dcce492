"""What the rules do to the sentence score."""

from ists.alignment import NEGATION, NUMBER, OPPOSITE, ROLE, TIME, Link
from ists.meaning.context import PASSIVE, Context

# Above the knee a score is squeezed towards it, which keeps pairs in the aligner's order.
_KNEES = {NEGATION: 2.5, OPPOSITE: 2.5, ROLE: 2.5, NUMBER: 3.5, TIME: 3.5}
_SQUEEZE = 0.3
_PASSIVE_FLOOR = 4.7


def corrected_similarity(context: Context, links: list[Link], kinds: set[str]) -> float | None:
    similarity = context.similarity
    if similarity is None:
        return None
    if any(link.relation == "OPPO" for link in links):
        kinds = kinds | {OPPOSITE}
    if knees := [_KNEES[kind] for kind in kinds if kind in _KNEES]:
        knee = min(knees)
        return min(similarity, knee + (similarity - knee) * _SQUEEZE)
    if PASSIVE in kinds and context.a.content == context.b.content:
        return max(similarity, _PASSIVE_FLOOR)
    return similarity
