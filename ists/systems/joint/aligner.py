"""A trained joint model: its folder, and all that it needs to align bare tokens."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ists.alignment import Alignment, Pair
from ists.columns import REAL, TEXT, described
from ists.study.lexicon import load_lexicon
from ists.systems.joint.decoding import predict, rounded
from ists.systems.joint.features import pair_features
from ists.systems.joint.model import CHUNK_TAG, LINK_TAGS, FeatureSpace, JointModel
from ists.systems.joint.settings import Alphas
from ists.systems.model_file import read_model_file
from ists.systems.preparation import Preparation, load_preparation

WEIGHTS = described(
    "A row for each weight of the joint model, which conjoins every feature with every type.",
    label=(TEXT, "The type of link that the weight scores. `NOALI` scores an unaligned chunk."),
    feature=(
        TEXT,
        "A column of `candidates`, `bias`, or an indicator of the heads' word classes: "
        "`head_tags=NN+VB` for a link, and `head_tag=NN` for an unaligned chunk.",
    ),
    weight=(REAL, "It multiplies the feature's value times `scale`, which `model.json` has."),
)


def weights_table(model: JointModel) -> pa.Table:
    labels, features = zip(*model.space.names, strict=True)
    return pa.table([labels, features, model.weights], schema=WEIGHTS)


def save_model(folder: Path, model: JointModel, preparation: Preparation) -> None:
    folder.mkdir()
    pq.write_table(weights_table(model), folder / "weights.parquet")
    preparation.finish_model(folder, "joint", scale=model.space.scale, alphas=asdict(model.alphas))


def load_model(folder: Path) -> JointModel:
    settings = read_model_file(folder).settings
    with pq.ParquetFile(folder / "weights.parquet") as file:
        table = file.read(use_threads=False)
    features = list(dict.fromkeys(table["feature"].to_pylist()))
    space = FeatureSpace(
        tuple(name for name in features if not name.startswith((LINK_TAGS, CHUNK_TAG))),
        tuple(name.removeprefix(LINK_TAGS) for name in features if name.startswith(LINK_TAGS)),
        tuple(name.removeprefix(CHUNK_TAG) for name in features if name.startswith(CHUNK_TAG)),
        settings["scale"],
    )
    return JointModel(space, table["weight"].to_numpy(), Alphas(**settings["alphas"]))


class JointAligner:
    def __init__(self, folder: Path) -> None:
        file = read_model_file(folder)
        self.name, self._preparation = file.name, load_preparation(folder, file)
        self._model, self._lexicon = load_model(folder), load_lexicon(self._preparation.lexicon)

    def align(self, pairs: Iterable[Pair]) -> Iterator[Alignment]:
        for batch in self._preparation.batches(pairs):
            features = [pair_features(pair, self._lexicon) for pair in batch]
            yield from map(rounded, predict(self._model, batch, features))
