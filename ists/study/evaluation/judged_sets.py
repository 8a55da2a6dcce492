"""Public sets in which people judged meaning, each cut into parts that share no sentence.

`fit` is for training, `held-out` for choosing and calibrating, and `test` for the final figure.
"""

import csv
import gzip
import json
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from ists.study.corpus import sentence_key
from ists.study.fetch.corpora import fetch, manifest

PARTS = ("fit", "held-out", "test")
UNDAMAGED = "sound"  # as stored tables have it
KEPT, CHANGED = "kept", "changed"
# Changes of one sort, where a set names it.
ADDED, NEGATED, OPPOSED = "added", "negated", "opposed"
# What was done to a translation, and DEMETR's name for it.
DAMAGE = {
    "name": "critical_id9_ne_replaced",
    "tense": "major_id17_tense",
    "number": "critical_id10_numbers_replaced",
    "negation": "critical_id8_negation",
    "antonym": "critical_id7_antonym",
    "gender": "critical_id11_gender",
    "addition": "critical_id6_addition",
    "name removed": "critical_id25_ne_removed",
    "phrase removed": "major_id5_pp_removed",
    "hypernym": "major_id3_hypernym",
    "misspelt": "minor_id26_misspelled",
}
_SCIENTSBANK, _SAF = "scientsbank/semeval-3way.zip", "saf/SAF2_0.zip"
_NQ301, _NQ301_GOLD = "nq301/human.tsv", "nq301/references.jsonl"
ANSWER_FILES = (_SCIENTSBANK, _SAF, _NQ301, _NQ301_GOLD)

_ANSWER_FOLDERS = {
    "scientsbank": (
        "training/3way/sciEntsBank/",
        "test/3way/sciEntsBank/test-unseen-questions/",
        "test/3way/sciEntsBank/test-unseen-domains/",
    ),
    "saf": ("SAF2_0/training/", "SAF2_0/unseen_answers/", "SAF2_0/unseen_questions/"),
}
_EDIT_TYPES = {
    "hallucinated_fact_insertion": ADDED,
    "negation_insertion_removal": NEGATED,
    "antonym_swap": OPPOSED,
}
_HARMLESS_INTENTIONS = {
    "Improve-grammar-Typo",
    "Format",
    "Lang-professional-Improve-style",
    "Lang-improve-readability-Simplify",
}
_ACCEPTED_BY, _MOST_REFUSED = 0.6, 8
# The shipped weights learnt from Swords as this cuts it. `split_sentences` cuts in more places.
_SENTENCE_BREAK = re.compile(r"(?<=[a-z]{3}[.!?])\s+(?=[A-Z\"])|(?<=[.!?]\")\s+|\n\s*\n")

_Fields = tuple[str, ...]  # the part, and then a `JudgedPair`'s fields from its id on


@dataclass(frozen=True, slots=True)
class JudgedPair:
    """The label is `sound` or a key of `DAMAGE`; `paraphrase` or `other`; or an entailment class.

    In the sets of small edits it is `kept`, `changed`, or a sort of change.
    """

    corpus: Annotated[str, "The set that it comes from."]
    id: Annotated[str, "Pairs about one original text share this."]
    a: Annotated[str, "The first text: the reference, the premise or the original."]
    b: Annotated[str, "The second text."]
    label: Annotated[str, "What people judged, or the kind of damage that was done."]
    undamaged: Annotated[str, "In DEMETR, the translation from which `b` was made."] = ""
    context: Annotated[str | None, "The question that both texts answer, if any."] = None


@dataclass(frozen=True, slots=True)
class GradedAnswer:
    corpus: Annotated[str, "The set that it comes from."]
    question_id: Annotated[str, "The question's id within its set."]
    question: Annotated[str, "The question's words."]
    reference: Annotated[str, "The reference answer."]
    answer: Annotated[str, "The answer that was marked."]
    mark: Annotated[float, "Its mark, from 0 to 1."]
    label: Annotated[str, "The markers' own word for the mark."]
    other_references: Annotated[tuple[str, ...], "Further answers that count as right."] = ()


def judged_pairs(part: str, folder: Path | None = None) -> list[JudgedPair]:
    """The pairs of one part, from the public files or from a folder that is laid out alike."""
    pairs = [
        (where, JudgedPair(name.partition("/")[0], *fields))
        for name, read in PAIR_FILES.items()
        for where, *fields in read(_path(name, folder))
    ]
    later = PARTS[PARTS.index(part) + 1 :]
    banned = {key for where, pair in pairs if where in later for key in _keys(pair)}
    return [pair for where, pair in pairs if where == part and banned.isdisjoint(_keys(pair))]


def graded_answers(part: str, folder: Path | None = None) -> list[GradedAnswer]:
    """The answers of the three sets. A SAF mark is a share of its question's highest."""
    answers: list[GradedAnswer] = []
    for (corpus, folders), name in zip(_ANSWER_FOLDERS.items(), (_SCIENTSBANK, _SAF), strict=True):
        with zipfile.ZipFile(_path(name, folder)) as archive:
            for member in sorted(archive.namelist()):
                if member.startswith(folders[PARTS.index(part)]) and member.endswith(".xml"):
                    answers += _answers(corpus, archive.read(member))
    return answers + [answer for where, answer in _nq301(folder) if where == part]


def _path(name: str, folder: Path | None) -> Path:
    return folder / name if folder else fetch(manifest()[name])


def _keys(pair: JudgedPair) -> tuple[str, str]:
    return sentence_key(pair.a), sentence_key(pair.b)


def _demetr(label: str, path: Path) -> Iterator[_Fields]:
    """Even ids are the test, and three in ten of the odd ones are held out."""
    for row in json.loads(path.read_bytes()):
        number, translation = row["id"], row["mt_sent"]
        part = "test" if number % 2 == 0 else PARTS[number % 20 in (1, 7, 13)]
        if label == next(iter(DAMAGE)):  # every file has the same translations
            yield part, str(number), row["eng_sent"], translation, UNDAMAGED
        if row["pert_check"]:
            yield part, str(number), row["eng_sent"], row["pert_sent"], label, translation


def _paws(path: Path) -> Iterator[_Fields]:
    """A tenth is the test and a tenth is held out. Pairs that share a sentence stay together."""
    from scipy.cluster.hierarchy import DisjointSet

    rows = [(x["sentence1"], x["sentence2"], x["label"]) for x in _rows(path, csv.QUOTE_NONE)]
    families = DisjointSet(sentence_key(text) for row in rows for text in row[:2])
    for a, b, _ in rows:
        families.merge(sentence_key(a), sentence_key(b))
    for a, b, label in rows:
        family = zlib.crc32(min(families.subset(sentence_key(a))).encode())
        yield _part_of(family % 10), str(family), a, b, "paraphrase" if label == "1" else "other"


def _entailment(path: Path) -> Iterator[_Fields]:
    """One premise in forty goes to the test with its pairs, and one in forty is held out."""
    for row in _rows(path, csv.QUOTE_MINIMAL):
        a, b, label = row["sentence1"].strip(), row["sentence2"].strip(), row["gold_label"]
        if label and sentence_key(a) and sentence_key(b):
            yield _part_of(zlib.crc32(sentence_key(a).encode()) % 40), row["promptID"], a, b, label


def _summedits(path: Path) -> Iterator[_Fields]:
    """SciTLDR is the test. Of the other summaries, one in five is held out with all its edits."""
    for row in json.loads(path.read_bytes()):
        summary = zlib.crc32(row["original_summary"].encode())
        part = "test" if path.stem == "scitldr" else "fit" if summary % 5 else "held-out"
        kinds = row["edit_types"]
        change = _EDIT_TYPES.get(kinds[0], CHANGED) if len(kinds) == 1 else CHANGED
        label = KEPT if row["label"] else change
        yield part, str(summary), row["original_summary"], row["summary"], label


def _swords(path: Path) -> Iterator[_Fields]:
    """A sentence with one word replaced by a lemma that most people accepted, or that none did."""
    content = json.loads(gzip.decompress(path.read_bytes()))
    refused: dict[str, int] = defaultdict(int)
    for key, substitute in sorted(content["substitutes"].items()):
        votes, target_id = content["substitute_labels"][key], substitute["target_id"]
        share = votes.count("TRUE") / len(votes)
        refused[target_id] += share == 0
        if share >= _ACCEPTED_BY or (share == 0 and refused[target_id] <= _MOST_REFUSED):
            target = content["targets"][target_id]
            text, start = content["contexts"][target["context_id"]]["context"], target["offset"]
            before = _SENTENCE_BREAK.split(text[:start] + "A")[-1][:-1]
            after = _SENTENCE_BREAK.split(text[start:])[0][len(target["target"]) :]
            a, b = (
                " ".join(f"{before}{word}{after}".split())
                for word in (target["target"], substitute["substitute"])
            )
            yield "fit", target_id, a, b, KEPT if share else CHANGED


def _arxivedits(path: Path) -> Iterator[_Fields]:
    """Half of the papers are held out and half are the test. Their licences allow no training."""
    for row in json.loads(path.read_bytes()).values():
        intentions = {edit["intention"] for edit in row["edits-combination-0"].values()}
        if "Content" in intentions or (intentions and intentions <= _HARMLESS_INTENTIONS):
            part = "held-out" if zlib.crc32(row["arxiv-id"].encode()) % 2 else "test"
            label = CHANGED if "Content" in intentions else KEPT
            yield part, row["arxiv-id"], row["sentence-1"], row["sentence-2"], label


def _bump(path: Path) -> Iterator[_Fields]:
    """Each summary has one error. All are the test."""
    for row in json.loads(path.read_bytes()):
        texts = row["reference_summary"], row["edited_summary"]
        yield "test", str(row["article_id"]), *texts, CHANGED


def _part_of(lot: int) -> str:
    return {0: "test", 1: "held-out"}.get(lot, "fit")


_PROTOCOLS = ("base", "edit_premise", "edit_other", "contrast")
_SUMMARIES = ("sales_call", "sales_email", "qmsumm", "scitldr")
# Each file's reader. Its folder names the set.
PAIR_FILES: dict[str, Callable[[Path], Iterator[_Fields]]] = {
    **{f"demetr/{name}.json": partial(_demetr, label) for label, name in DAMAGE.items()},
    "paws/dev.tsv": _paws,
    **{f"entailment/{name}.tsv": _entailment for name in _PROTOCOLS},
    **{f"summedits/{name}.json": _summedits for name in _SUMMARIES},
    **{f"swords/{name}.json.gz": _swords for name in ("dev", "test")},
    "arxivedits/train.json": _arxivedits,
    "bump/task2.json": _bump,
}


def _nq301(folder: Path | None) -> Iterator[tuple[str, GradedAnswer]]:
    """A third of the questions are the test, and a sixth are held out.

    An answer's reference is the gold answer that is spelt most like it.
    """
    lines = _path(_NQ301_GOLD, folder).read_text(encoding="utf-8").splitlines()
    gold = {row["question"]: row["answer"] for row in map(json.loads, lines)}
    for row in _rows(_path(_NQ301, folder), csv.QUOTE_MINIMAL):
        question, answer = row["Question"], row["Model answer"].strip()
        part = ("test", "test", "held-out", *["fit"] * 3)[zlib.crc32(question.encode()) % 6]
        likeness = {
            x: SequenceMatcher(None, answer.lower(), x.lower()).ratio() for x in gold[question]
        }
        reference, *others = sorted(likeness, key=likeness.__getitem__, reverse=True)
        marked = (1.0, "correct") if row["Acceptable?"] == "Yes" else (0.0, "incorrect")
        asked = "nq301", row["id"], f"{question[0].upper()}{question[1:]}?"
        yield part, GradedAnswer(*asked, reference, answer, *marked, tuple(others))


def _rows(path: Path, quoting: Any) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=quoting))


def _answers(corpus: str, content: bytes) -> Iterator[GradedAnswer]:
    from defusedxml.ElementTree import fromstring

    root = fromstring(content)
    asked = (corpus, root.get("id"), root.findtext("questionText").strip())
    reference = root.findtext("referenceAnswers/referenceAnswer").strip()
    answers = list(root.iter("studentAnswer"))
    highest = max((float(x.findtext("score", 0)) for x in answers), default=0) or 1
    for x in answers:
        if corpus == "scientsbank":
            text, mark, label = x.text, float(x.get("accuracy") == "correct"), x.get("accuracy")
        else:
            text, label = x.findtext("response"), x.findtext("verification_feedback")
            mark = float(x.findtext("score")) / highest
        yield GradedAnswer(*asked, reference, (text or "").strip(), mark, label.lower())
