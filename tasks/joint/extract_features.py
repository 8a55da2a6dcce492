"""ExtractFeatures: the joint model's features for every candidate link."""

from typing import Any

from ists.progress import track
from ists.study.chunking.chunkers import CHUNKERS, SHALLOW
from ists.study.lexicon import load_lexicon
from ists.study.runs import GOLD
from ists.systems.joint.examples import JointData
from ists.systems.joint.features import pair_features
from tasks.cache import OneOf, Stage, StageFolder
from tasks.joint.feature_tables import DATASET_TABLES, write_dataset
from tasks.prepare.alignment_tables import read_alignments
from tasks.prepare.parameters import OnSplit, WithLexicon
from tasks.prepare.prepared import prepared


class ExtractFeatures(WithLexicon, OnSplit, Stage):
    chunker = OneOf((GOLD, *CHUNKERS), description="D_S has no gold chunks, and takes shallow")
    tables = DATASET_TABLES

    @classmethod
    def resolve(cls, values: dict[str, Any]) -> dict[str, Any]:
        unchunked = (values["split"], values["chunker"]) == ("sentences", GOLD)
        return {"chunker": SHALLOW} if unchunked else {}

    def requires(self) -> list[Stage]:
        return prepared(self, self.domain, self.split, self.chunker)

    def outside_inputs(self) -> dict[str, str]:
        return self.lexicon_spec.identities()

    def build(self, out: StageFolder) -> None:
        alignments = read_alignments(*self.input())
        lexicon = load_lexicon(self.lexicon_spec)
        features = [
            pair_features(x.pair, lexicon) for x in track(alignments, "features", unit="pair")
        ]
        write_dataset(out, JointData(alignments, features))
