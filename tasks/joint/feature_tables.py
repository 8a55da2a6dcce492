"""The joint model's features as tables: `candidates` for links, `heads` for unaligned chunks."""

from collections import defaultdict

import numpy as np
import pyarrow as pa

from ists.columns import INTEGER, REAL, TEXT, described
from ists.systems.joint.examples import JointData, layout_of
from ists.systems.joint.features import (
    ADDED_FEATURES,
    FEATURES,
    PAPER_FEATURES_BY_SOURCE,
    PairFeatures,
)
from tasks.cache import StageFolder
from tasks.prepare.alignment_tables import (
    GOLD_TABLES,
    PAIR_ID,
    SIDE,
    read_alignments,
    write_alignments,
)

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
DATASET_TABLES = {"candidates": CANDIDATES, "heads": HEADS, **GOLD_TABLES}


def write_dataset(out: StageFolder, data: JointData) -> None:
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
