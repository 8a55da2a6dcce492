"""ExtractFeatures: the joint model's features, of `candidates` for links and of chunks' `heads`."""

from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow as pa

from ists.columns import INTEGER, REAL, TEXT, described
from ists.progress import track
from ists.study.chunking.chunkers import CHUNKERS, SHALLOW
from ists.study.lexicon import load_lexicon
from ists.study.runs import GOLD
from ists.systems.joint.examples import JointData, layout_of
from ists.systems.joint.features import (
    ADDED_FEATURES,
    FEATURES,
    PAPER_FEATURES_BY_SOURCE,
    PairFeatures,
    pair_features,
)
from tasks.cache import OneOf, Stage, StageFolder
from tasks.prepare.alignment_tables import (
    GOLD_TABLES,
    PAIR_ID,
    SIDE,
    read_alignments,
    write_alignments,
)
from tasks.prepare.parameters import OnSplit, WithLexicon
from tasks.prepare.prepared import prepared

CANDIDATE_COLUMNS = {
    "pair_id": PAIR_ID,
    "a_chunk": (INTEGER, "The number of chunk A in the first sentence, from 0."),
    "b_chunk": (INTEGER, "The number of chunk B in the second sentence."),
    "a_text": (TEXT, "The words of A."),
    "b_text": (TEXT, "The words of B."),
}
FEATURE_COLUMNS = {
    **{
        f"{side}_head_tag": (
            TEXT,
            f"The part of speech of {side.upper()}'s head word. The two heads' word classes "
            "together are the paper's indicator 1.",
        )
        for side in "ab"
    },
    **{
        name: (REAL, f"{meaning} The paper's {source}.")
        for source, features in PAPER_FEATURES_BY_SOURCE.items()
        for name, meaning in features.items()
    },
    **{
        name: (REAL, f"{meaning} We added it; the paper doesn't have it.")
        for name, meaning in ADDED_FEATURES.items()
    },
}
CANDIDATES = described(
    "A row for each candidate link: a chunk A of the first sentence with a chunk B of the second.",
    **CANDIDATE_COLUMNS,
    **FEATURE_COLUMNS,
)
HEADS = described(
    "A row for each chunk, with the one feature that scores leaving it unaligned.",
    pair_id=PAIR_ID,
    side=SIDE,
    chunk=(INTEGER, "The chunk's number in its sentence, from 0."),
    text=(TEXT, "Its words."),
    head_tag=(TEXT, "The part of speech of its head word, as in the paper."),
)


class ExtractFeatures(WithLexicon, OnSplit, Stage):
    chunker = OneOf((GOLD, *CHUNKERS), description="D_S has no gold chunks, and takes shallow")
    tables = {"candidates": CANDIDATES, "heads": HEADS, **GOLD_TABLES}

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
        _write_dataset(out, JointData(alignments, features))


def _write_dataset(out: StageFolder, data: JointData) -> None:
    """The features, beside the alignment tables of the pairs that they describe."""
    candidates, heads = [], []
    for gold, features in zip(data.alignments, data.features, strict=True):
        a, b = ([side.text_at(c.positions) for c in side.chunks or ()] for side in (gold.a, gold.b))
        candidates += [
            (gold.id, i, j, a[i], b[j], tag_a, tag_b)
            for i, tag_a in enumerate(features.tags_a)
            for j, tag_b in enumerate(features.tags_b)
        ]
        heads += [(gold.id, "a", i, a[i], tag) for i, tag in enumerate(features.tags_a)]
        heads += [(gold.id, "b", j, b[j], tag) for j, tag in enumerate(features.tags_b)]
    values = np.concatenate([features.values for features in data.features])
    columns = [*zip(*candidates, strict=True), *np.ascontiguousarray(values.T)]
    out.write("candidates", pa.table(columns, schema=CANDIDATES))
    out.write("heads", heads)
    write_alignments(out, data.alignments)


def read_dataset(folder: StageFolder) -> JointData:
    alignments, tags = read_alignments(folder), defaultdict(list)
    for row in folder.rows("heads"):
        tags[row["pair_id"], row["side"]].append(row["head_tag"])
    table = folder.table("candidates")
    values = np.column_stack([table[name].to_numpy() for name in FEATURES])
    by_pair = np.split(values, layout_of(alignments).candidate_starts[1:])
    features = [
        PairFeatures(rows, tuple(tags[pair.id, "a"]), tuple(tags[pair.id, "b"]))
        for pair, rows in zip(alignments, by_pair, strict=True)
    ]
    return JointData(alignments, features)
