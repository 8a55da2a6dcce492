"""`ists diff`: what it finds of real edits beside difflib, and how its cost grows.

`python -m benchmarks.documents MODEL` tries each threshold on the held-out part, to choose
`judging.SURE`.
"""

import json
import random
import sys
import time
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import cycle, islice
from pathlib import Path

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

import ists
from benchmarks.markdown import figure, table
from benchmarks.process import MB, measure
from benchmarks.workload import FULL, Workload
from ists.comparing.glossary import read_glossary
from ists.documents import judging
from ists.documents.diffing import diff_sources
from ists.documents.reading import read_documents
from ists.study.evaluation.judged_sets import KEPT, UNDAMAGED, JudgedPair, judged_pairs

Edit = tuple[str, str]

_CORPORA = {
    "arxivedits": "arXivEdits",
    "summedits": "SummEdits",
    "bump": "BUMP",
    "demetr": "DEMETR",
}
_SAMPLE = 150  # of a corpus's rewordings, and of its changes
_THRESHOLDS = (0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95)
_WORDS_AN_EDIT = 500
_PARAGRAPH = 5  # sentences
# The command's status is 1 when it finds a change, as it must here.
_DIFF = "import sys; from ists.cli.main import main; sys.exit(main(['diff', *sys.argv[1:]]) != 1)"


def run(work: Workload, scratch: Path) -> str:
    full = work.sizes is FULL
    model = ists.load(work.model)
    tables = [
        finding(model, judged_pairs("test"), _SAMPLE if full else 2),
        cost(work.model, judged_pairs("fit"), 100_000 if full else 1000, scratch),
        growth(model, 20_000 if full else 100, scratch),
    ]
    return "\n\n".join(tables)


def finding(model: ists.Model, pairs: list[JudgedPair], count: int) -> str:
    """difflib's threshold lets it leave as many of a set's rewordings alone as `diff` does."""
    rows = []
    for name, (kept, changed) in _sets(pairs, count).items():
        alone = [not ists.diff(*edit, model).meaning_changed for edit in kept]
        found = [ists.diff(*edit, model).meaning_changed for edit in changed]
        least = sorted([*map(_ratio, kept), 1.0], reverse=True)[sum(alone)]
        peer = [_ratio(edit) < least for edit in changed] if kept else []
        rows.append([name, _share(found), _share(alone), _share(peer)])
    return table(["set", "changes found", "rewordings left alone", "difflib finds"], rows)


def thresholds(model: ists.Model, pairs: list[JudgedPair], count: int) -> str:
    judging.SURE = 0.0
    sets = {
        name: [[sureness(model, edit) for edit in edits] for edits in both]
        for name, both in _sets(pairs, count).items()
    }
    rows = [
        [f"{least:.2f}"]
        + [
            f"{_share([p < least for p in changed])}, {_share([p >= least for p in kept])}"
            for kept, changed in sets.values()
        ]
        for least in _THRESHOLDS
    ]
    return table(["threshold", *(f"{name}: found, left alone" for name in sets)], rows)


def sureness(model: ists.Model, edit: Edit) -> float:
    """How likely the least sure of its rewordings is to keep the meaning; 0 if it has a change."""
    result = ists.diff(*edit, model)
    chances = [change.same_probability for change in result.changes]
    return 0.0 if result.meaning_changed else min(filter(None, chances), default=1.0)


def _sets(pairs: list[JudgedPair], count: int) -> dict[str, tuple[list[Edit], list[Edit]]]:
    """Samples of the rewordings and of the changes in each corpus that has any."""
    sets = {}
    for corpus, name in _CORPORA.items():
        own = [p for p in pairs if p.corpus == corpus and p.a != p.b and p.label != "misspelt"]
        random.Random(0).shuffle(own)
        kept = [(p.a, p.b) for p in own if p.label in (UNDAMAGED, KEPT)]
        changed = [(p.undamaged or p.a, p.b) for p in own if p.label not in (UNDAMAGED, KEPT)]
        if own:
            sets[name] = kept[:count], changed[:count]
    return sets


def _ratio(edit: Edit) -> float:
    return SequenceMatcher(None, edit[0].split(), edit[1].split()).ratio()


def _share(flags: list[bool]) -> str:
    return f"{sum(flags) / len(flags):.0%} of {len(flags)}" if flags else "–"


def planted(edits: list[Edit], filler: list[str], words: int) -> tuple[str, str]:
    """Two documents with a sentence a line, and an edit in so many words."""
    rows: list[Edit] = []
    sentences = cycle(filler)

    def add(row: Edit) -> int:
        if len(rows) % (_PARAGRAPH + 1) == _PARAGRAPH:
            rows.append(("", ""))
        rows.append(row)
        return len(row[0].split())

    written = 0
    for n, edit in enumerate(edits, start=1):
        written += add(edit)
        while written < n * words:
            written += add((sentence := next(sentences), sentence))
    return "\n".join(a for a, _ in rows), "\n".join(b for _, b in rows)


def cost(model: str, pairs: list[JudgedPair], words: int, scratch: Path) -> str:
    """The whole command, where each edit rewrites a sentence and damages it."""
    rows = []
    for size in (words, 2 * words):
        count = size // _WORDS_AN_EDIT
        edits = [(pair.a, pair.b) for pair in islice(cycle(_damaged(pairs)), count)]
        paths = [scratch / "old.txt", scratch / "new.txt"]
        for path, text in zip(paths, planted(edits, _filler(pairs), _WORDS_AN_EDIT), strict=True):
            path.write_text(text, encoding="utf-8")
        spent = measure(sys.executable, "-c", _DIFF, *paths, "--model", model)
        memory = figure(spent.peak_bytes / MB, " MB")
        rows.append([f"{size:,}", f"{count:,}", figure(spent.seconds, " s"), memory])
    return table(["words", "edits", "time", "peak memory"], rows)


def _damaged(pairs: list[JudgedPair]) -> list[JudgedPair]:
    """One damaged translation of each sentence. Misspelling damages no meaning."""
    own = [p for p in pairs if p.corpus == "demetr" and p.label not in (UNDAMAGED, "misspelt")]
    random.Random(0).shuffle(own)
    return list({pair.id: pair for pair in own}.values())


def _filler(pairs: list[JudgedPair]) -> list[str]:
    texts = (" ".join(pair.a.split()) for pair in pairs if pair.corpus in ("paws", "entailment"))
    return [text for text in dict.fromkeys(texts) if text.endswith(".")]


def _sentences(words: int, last: str = "cat") -> list[str]:
    sentences = [f"The clerk packs crate {n} for the depot." for n in range(words // 8)]
    return [*sentences, f"It is for a {last}."]


def _columns(words: int, figure: int) -> str:
    names = range(words // 20)
    return ",".join(f"c{n}" for n in names) + "\n" + ",".join(str(n + figure) for n in names)


def _records(words: int, first: int) -> str:
    records = [{"id": n, "name": f"user{n}", "open": True} for n in range(first, words // 6)]
    return json.dumps(records, separators=(",", ":"))


def _paragraphs(words: int, version: int) -> str:
    return "\n\n".join(_sentences(words, ("cat", "dog")[version]))


# Each gives a file's text for about so many words, in version 0 or 1.
_SHAPES: dict[str, tuple[str, Callable[[int, int], str]]] = {
    "paragraphs": ("txt", _paragraphs),
    "one paragraph": ("txt", lambda words, version: _paragraphs(words, version).replace("\n", " ")),
    "identical lines": (
        "txt",
        lambda words, version: f"Run {version}.\n\n".join(["", "It is on.\n\n" * (words // 3), ""]),
    ),
    "edited columns": ("csv", _columns),
    "minified JSON": ("json", _records),
    "empty paragraphs": ("docx", lambda words, version: "<w:p/>" * (words // 2 + version)),
    "`ignore` patterns": ("txt", lambda _, version: _paragraphs(2000, version)),
    "a list of `different`": ("txt", lambda _, version: _paragraphs(2000, version)),
}
_GLOSSARIES: dict[str, Callable[[int], str]] = {
    "`ignore` patterns": lambda words: f"ignore = {[f'T{n}-[0-9]+' for n in range(words // 30)]}",
    "a list of `different`": lambda words: f"different = [{[f'p{n}' for n in range(words // 10)]}]",
}


def growth(model: ists.Model, words: int, scratch: Path) -> str:
    """Processor time for awkward shapes, with the model loaded. Linear growth is a ratio of 10."""
    rows = []
    for shape in _SHAPES:
        small, large = (_seconds(model, shape, size, scratch) for size in (words, 10 * words))
        rows.append([shape, figure(small, " s"), figure(large, " s"), f"{large / small:.0f}"])
    return table(["shape", f"like {words:,} words", "ten times that", "ratio"], rows)


def _seconds(model: ists.Model, shape: str, words: int, scratch: Path) -> float:
    suffix, text = _SHAPES[shape]
    paths = [_saved(scratch / f"{version}.{suffix}", text(words, version)) for version in (0, 1)]
    glossary = _saved(scratch / "glossary.toml", _GLOSSARIES.get(shape, lambda _: "")(words))
    started = time.process_time()
    diff_sources(model.with_glossary(read_glossary(glossary)), *read_documents(*paths))
    return time.process_time() - started


def _saved(path: Path, text: str) -> Path:
    if path.suffix != ".docx":
        path.write_text(text, encoding="utf-8")
        return path
    document = docx.Document()
    document.element.body[:0] = parse_xml(f"<w:body {nsdecls('w')}>{text}</w:body>")
    document.save(str(path))
    return path


if __name__ == "__main__":
    print(thresholds(ists.load(sys.argv[1]), judged_pairs("held-out"), _SAMPLE))
