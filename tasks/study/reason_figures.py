"""ReasonFigures: how often a stated kind of difference is right, on the written families."""

from rapidfuzz.distance import Indel

from ists.alignment import OTHER
from ists.study.evaluation.judged_figures import rate
from ists.study.evaluation.written import Family, WrittenChange, written_digest, written_families
from tasks.cache import StageFolder
from tasks.study.grade_figures import FIGURES
from tasks.study.measured_systems import OnSystem

_SECTION = "Written families, held out (model-labelled)"


class ReasonFigures(OnSystem):
    """Each change is compared with the wording that it was made from. A kind is right only if it
    is the one that the writer named, though another may be as true.
    """

    tables = {"figures": FIGURES}

    def outside_inputs(self) -> dict[str, str]:
        return written_digest() | super().outside_inputs()

    def build(self, out: StageFolder) -> None:
        model, families = self.model(), written_families("held-out")
        changes = [(family, change) for family in families for change in family.changes]
        pairs = ((_original(x, change), change.text, x.context) for x, change in changes)
        results = list(model.compare_many(pairs))
        rewordings = model.compare_many(
            (x.wordings[0], text, x.context) for x in families for text in x.wordings[1:]
        )
        stated = [[x.kind for x in result.differences if x.kind != OTHER] for result in results]
        right = [
            kind == change.kind
            for kinds, (_, change) in zip(stated, changes, strict=True)
            for kind in kinds
        ]
        measures = {
            "changes: not same": [result.verdict != "same" for result in results],
            "rewordings: same": [result.verdict == "same" for result in rewordings],
            "changes: a kind is stated": [bool(kinds) for kinds in stated],
            "stated kinds: right": right,
        }
        out.write("figures", (x for name in measures for x in rate(_SECTION, name, measures[name])))


def _original(family: Family, change: WrittenChange) -> str:
    return min(family.wordings, key=lambda text: Indel.distance(text.split(), change.text.split()))
