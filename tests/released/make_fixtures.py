"""Write `776f0ab.tar.xz` in the working folder. Only that release runs this: see the README."""

import json
import re
import shutil
import subprocess
import sys
import tarfile
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

import pyarrow.parquet as pq
import torch
from safetensors.torch import save_file

import ists
from ists.systems.deep.training.export import export_judge
from ists.systems.deep.training.judge import new_judge
from ists.systems.model_file import write_model_file
from ists.systems.neural.decoding import Decoder
from ists.systems.neural.training.export import write_network
from ists.systems.neural.training.student import Shape, Student
from ists.systems.neural.training.student_files import copy_reader, finish_model
from ists.systems.neural.verdicts import Scales
from tests.judgements import write_deberta

RELEASE, OUTPUTS, STORED = Path(ists.__file__).parents[1], Path("outputs"), Path("stored")
PAIRS = [
    ("A dog runs on the beach.", "A puppy is running by the sea."),
    ("Two old ferries left late", "Three ferries departed"),
]
KEPT = (
    "sample/ReadCorpus/headlines-test-*",
    "sample/Evaluate/baseline-gold-headlines-*",
    "bulk/pairs.csv",
)


def luigi(*arguments):
    subprocess.run([sys.executable, "-m", "luigi", "--module", "pipeline", *arguments], check=True)


def tiny_neural(folder, reader, judges):
    """Untrained, and it reads letter by letter."""
    folder.mkdir(parents=True)
    copy_reader(reader, folder)
    torch.manual_seed(0)
    shape = Shape(56, 512, size=16, head_size=8, heads=(2,), inner=(16,), judges=judges)
    student = Student(shape).eval()
    student.ranges = defaultdict(lambda: (-4.0, 4.0))
    write_network(student, folder / "network.onnx")
    finish_model(folder, shape, Decoder(), Scales() if judges else None)


def tiny_deep(folder, reader):
    """Untrained, and its second reader judges nothing, as the shipped one's did not."""
    checkpoint = Path("checkpoint")
    checkpoint.mkdir()
    judge = new_judge(str(write_deberta(Path("deberta"))), reader, checkpoint)
    save_file(judge.state_dict(), checkpoint / "judge.safetensors")
    (checkpoint / "shape.json").write_text(json.dumps(asdict(judge.encoder.shape)))
    export_judge(checkpoint, folder)
    fitted = {"decoder": asdict(Decoder()), "scales": asdict(Scales())}
    write_model_file(folder, "deep", {}, {"graph_version": 1, **fitted})


def save(name, content):
    (STORED / name).write_text(json.dumps(content, indent=1), encoding="utf-8")


with tarfile.open(Path(__file__).with_name("eeb3aa2.tar.xz")) as archive:
    archive.extractall("earlier", filter="data")
shutil.copytree(RELEASE / "docs/examples", STORED)
shutil.copy(STORED / "pairs.csv", ".")
models = STORED / "outputs/sample/models"
letters = Path("earlier/outputs/sample/models/neural-trained")
tiny_neural(models / "neural-trained", letters, judges=True)
tiny_neural(Path("second-reader"), letters, judges=False)
tiny_deep(models / "deep-trained", Path("second-reader"))
luigi("FullExperiment", "--corpus", "sample", "--epochs", "8")
luigi("ExplainCorpus", "--input", "pairs.csv", "--id-column", "id", "--shard-size", "5")
for folder in (folder for pattern in KEPT for folder in OUTPUTS.glob(pattern)):
    shutil.copytree(folder, STORED / folder)
save(
    "answers.json",
    {m.name: [ists.compare(*pair, model=m).to_dict() for pair in PAIRS] for m in models.iterdir()},
)
save("result.json", ists.compare(*PAIRS[1]).to_dict())
leases = [(STORED / f"lease-{age}.txt").read_text("utf-8") for age in ("old", "new")]
save("diff.json", ists.diff(*leases).to_dict())
tables = sorted(OUTPUTS.glob("*/[A-Z]*/[!.]*/*.parquet"))
save(
    "schemas.json",
    {f"{p.parts[2]}/*/{p.name}": {f.name: str(f.type) for f in pq.read_schema(p)} for p in tables},
)
manual = "".join(page.read_text("utf-8") for page in sorted(RELEASE.glob("docs/*.md")))
save("manual.json", sorted(set(re.findall(r"--[a-z][a-z0-9-]*\b|(?<=`)[A-Z]\w+(?=`)", manual))))
with tarfile.open("776f0ab.tar.xz", "w:xz") as archive:
    archive.add(STORED, ".")
