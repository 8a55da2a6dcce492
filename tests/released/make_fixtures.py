"""Write `stored.tar.xz` in the working folder. Only release 0.1.0 runs this: see the README."""

import json
import re
import shutil
import string
import subprocess
import sys
import tarfile
from pathlib import Path

import pyarrow.parquet as pq
import torch
from tokenizers import BertWordPieceTokenizer

import ists
from ists.systems.neural.decoding import Decoder
from ists.systems.neural.lexicon import ANTONYM, Lexicon
from ists.systems.neural.training.export import write_network
from ists.systems.neural.training.student import Shape, Student
from ists.systems.neural.training.student_files import finish_model

RELEASE, OUTPUTS, STORED = Path(ists.__file__).parents[1], Path("outputs"), Path("stored")
PAIRS = [
    ("A dog runs on the beach.", "A puppy is running by the sea."),
    ("Two old ferries left late", "Three ferries departed"),
]
KEPT = (
    "sample/models/[!.]*",
    "sample/TrainAlignmentModel/epochs=8-headlines-*",
    "sample/ReadCorpus/headlines-test-*",
    "sample/Evaluate/baseline-gold-headlines-*",
    "bulk/pairs.csv",
)


def luigi(*arguments):
    subprocess.run([sys.executable, "-m", "luigi", "--module", "pipeline", *arguments], check=True)


def tiny_network(folder):
    """Untrained, and it reads letter by letter."""
    folder.mkdir(parents=True)
    letters = [start + letter for letter in string.ascii_lowercase for start in ("", "##")]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters]
    tokenizer = BertWordPieceTokenizer({piece: n for n, piece in enumerate(pieces)})
    tokenizer.save(str(folder / "tokenizer.json"))
    Lexicon.of({("rose", "fell"): ANTONYM, ("fell", "rose"): ANTONYM}).save(folder)
    torch.manual_seed(0)
    shape = Shape(len(pieces), 512, size=16, head_size=8, heads=(2,), inner=(16,))
    write_network(Student(shape).eval(), folder / "network.onnx")
    finish_model(folder, shape, Decoder())


def save(name, content):
    (STORED / name).write_text(json.dumps(content, indent=1), encoding="utf-8")


shutil.rmtree(STORED, ignore_errors=True)
shutil.copytree(RELEASE / "docs/examples", STORED)
shutil.copy(STORED / "pairs.csv", ".")
luigi("FullExperiment", "--corpus", "sample", "--epochs", "8")
luigi("ExplainCorpus", "--input", "pairs.csv", "--id-column", "id", "--shard-size", "5")
for folder in (folder for pattern in KEPT for folder in OUTPUTS.glob(pattern)):
    shutil.copytree(folder, STORED / folder)
models = STORED / "outputs/sample/models"
tiny_network(models / "neural-trained")
save(
    "answers.json",
    {m.name: [ists.compare(*pair, model=m).to_dict() for pair in PAIRS] for m in models.iterdir()},
)
save("result.json", ists.compare(*PAIRS[1]).to_dict())
tables = sorted(OUTPUTS.glob("*/[A-Z]*/[!.]*/*.parquet"))
save(
    "schemas.json",
    {f"{p.parts[2]}/*/{p.name}": {f.name: str(f.type) for f in pq.read_schema(p)} for p in tables},
)
manual = "".join(page.read_text("utf-8") for page in sorted(RELEASE.glob("docs/*.md")))
save("manual.json", sorted(set(re.findall(r"--[a-z][a-z0-9-]*\b|(?<=`)[A-Z]\w+(?=`)", manual))))
with tarfile.open("stored.tar.xz", "w:xz") as archive:
    archive.add(STORED, ".")
