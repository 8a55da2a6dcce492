"""A student on disk: as a checkpoint between stages, and as a finished model."""

import json
import shutil
from collections.abc import Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import onnx
import torch
from safetensors.torch import load_file, save_file

from ists.systems.model_file import read_model_file, write_model_file
from ists.systems.neural.decoding import Decoder
from ists.systems.neural.kinships import LEXICON_FILE
from ists.systems.neural.network import GRAPH_VERSION, NETWORK_FILE, TOKENIZER_FILE
from ists.systems.neural.verdicts import Scales
from ists.training.layers.graph import stored_weights
from ists.training.small.export import write_network
from ists.training.small.network import Shape, Student

_WEIGHTS, _SHAPE, _RANGES = "student.safetensors", "shape.json", "ranges.json"


def save_student(student: Student, folder: Path) -> None:
    weights = {name: value.cpu().contiguous() for name, value in student.state_dict().items()}
    save_file(weights, folder / _WEIGHTS)
    (folder / _SHAPE).write_text(json.dumps(asdict(student.shape)), encoding="utf-8")
    (folder / _RANGES).write_text(json.dumps(student.ranges), encoding="utf-8")


def load_student(folder: Path) -> Student:
    student = _blank(json.loads((folder / _SHAPE).read_text(encoding="utf-8")))
    student.load_state_dict(load_file(folder / _WEIGHTS))
    student.ranges = json.loads((folder / _RANGES).read_text(encoding="utf-8"))
    return student


def student_in_model(folder: Path, *, to_judge: bool = False) -> Student:
    """A finished network, read back from its 8-bit weights so that it can be trained on.

    With `to_judge`, one that has no head for meaning is given a new one.
    """
    stored = stored_weights(onnx.load(folder / NETWORK_FILE).graph)
    shape = _shape_of(stored)
    student = Student(replace(shape, judges=shape.judges or to_judge))
    weights = student.state_dict()
    known = [name for name in weights if shape.judges or not name.startswith("meaning.")]
    student.load_state_dict(weights | {name: torch.tensor(stored[name]) for name in known})
    return student


def _shape_of(stored: Mapping[str, Any]) -> Shape:
    layers = [f"layers.{n}" for n in range(sum(name.endswith(".leanings") for name in stored))]
    heads = tuple(len(stored[f"{layer}.leanings"]) for layer in layers)
    inner = tuple(len(stored[f"{layer}.widen.bias"]) for layer in layers)
    head_size = len(stored["layers.0.attend.bias"]) // (3 * heads[0])
    vocabulary, (positions, size) = len(stored["pieces"]), stored["positions"].shape
    return Shape(vocabulary, positions, size, head_size, heads, inner, "meaning.alike" in stored)


def save_tokenizer(tokenizer: Any, folder: Path) -> None:
    backend = tokenizer.backend_tokenizer
    backend.no_padding()
    backend.no_truncation()
    backend.save(str(folder / TOKENIZER_FILE), pretty=False)


def copy_reader(source: Path, folder: Path) -> None:
    for name in (TOKENIZER_FILE, LEXICON_FILE):
        shutil.copyfile(source / name, folder / name)


def export_student(checkpoint: Path, folder: Path) -> Shape:
    """All of a model but its `model.json`, which waits for the decoder."""
    student = load_student(checkpoint)
    folder.mkdir(exist_ok=True)
    write_network(student, folder / NETWORK_FILE)
    copy_reader(checkpoint, folder)
    return student.shape


def finish_model(
    folder: Path, shape: Shape, decoder: Decoder, scales: Scales | None = None
) -> dict[str, Any]:
    """Write `model.json`, and return what describes the model. One that judges needs `scales`."""
    fitted = {"decoder": asdict(decoder)} | ({"scales": asdict(scales)} if scales else {})
    settings = {"graph_version": GRAPH_VERSION, "shape": asdict(shape), **fitted}
    write_model_file(folder, "neural", {}, settings)
    size = sum(path.stat().st_size for path in folder.iterdir())
    return {"name": read_model_file(folder).name, "bytes": size, **fitted}


def _blank(shape: dict[str, Any]) -> Student:
    return Student(replace(Shape(**shape), heads=(*shape["heads"],), inner=(*shape["inner"],)))
