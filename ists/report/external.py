"""Someone else's `.wa` files, as runs beside ours."""

import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from ists.alignment import Alignment, Sentence
from ists.digest import file_digest
from ists.errors import FormatError, IstsError
from ists.report.study import FinishedRun
from ists.study.corpus import sentence_key
from ists.study.evaluation.metric import PUNCTUATION, count_pairs, mismatches
from ists.study.formats.wa import read_wa
from ists.study.runs import Run

_TRACK = re.compile(r"(?<![a-z])(gold|gs|system|sys)[\W_]?chunks?(?![a-z])", re.IGNORECASE)
_TASK_WORDS = re.compile(r"(?<![a-z])(STSint|(test)?(in|out)put)(?![a-z])", re.IGNORECASE)
# Not 1, since a few pairs differ between the task's own files. System chunks come to about 0.7.
_GOLD_CHUNK_SHARE = 0.95


def external_files(folder: Path) -> list[Path]:
    """The `.wa` files in a folder and its subfolders, less hidden ones."""
    remedy = "Give --external a folder with one .wa file of predictions for each test set."
    if not folder.is_dir():
        problem = "is a file" if folder.exists() else "does not exist"
        raise IstsError(f"{folder} {problem}. {remedy}")
    files = [
        path
        for path in sorted(folder.rglob("*"), key=Path.as_posix)
        if path.suffix.lower() == ".wa"
        and not path.is_dir()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
    if not files:
        raise IstsError(f"{folder} holds no .wa file. {remedy}")
    return files


def external_digests(folder: Path) -> dict[str, str]:
    """The digest of each file, under the folder's name and its path, which tell the system."""
    try:
        return {
            f"{folder.name}/{path.relative_to(folder).as_posix()}": file_digest(path)
            for path in external_files(folder)
        }
    except OSError as error:
        remedy = "Make it readable, or move it out of the folder."
        raise IstsError(f"{error.filename} can't be read: {error.strerror}. {remedy}") from error


def read_external(
    folder: Path, gold: Mapping[str, Sequence[Alignment]], own_systems: Collection[str] = ()
) -> list[FinishedRun]:
    """Score each file on the test set, of those in `gold`, whose sentences it has."""
    outcomes: dict[Run, FinishedRun] = {}
    for path in external_files(folder):
        name = path.relative_to(folder).with_suffix("").as_posix()
        predictions = read_wa(path)
        domain = _domain(path, name, predictions, gold)
        system = _system(name, domain) or _system(folder.name, domain) or "external"
        if system in own_systems:
            system += "-external"
        chunks = _chunks(f"{folder.name}/{name}", predictions, gold[domain])
        setup = Run(system, chunks, "", "", domain)
        if setup in outcomes:
            raise IstsError(
                f"{outcomes[setup].wa_file} and {path} are both {system} on {domain} with {chunks} "
                "chunks. Remove one, or put each system's files in a subfolder of its own."
            )
        outcomes[setup] = FinishedRun(
            setup,
            count_pairs(gold[domain], predictions),
            path,
            origin=f"external:{file_digest(path)[:12]}",
            predictions=predictions,
            is_external=True,
            remarks=tuple(f"{name}.wa: {x}" for x in mismatches(gold[domain], predictions)),
        )
    return list(outcomes.values())


def _domain(
    path: Path, name: str, predictions: Sequence[Alignment], gold: Mapping[str, Sequence[Alignment]]
) -> str:
    sentences = {pair.id: _sentences(pair) for pair in predictions}
    fitting = [
        domain
        for domain, pairs in gold.items()
        if 2 * sum(sentences.get(pair.id) == _sentences(pair) for pair in pairs) > len(sentences)
    ]
    # The longest first, since one domain's name may be part of another's.
    named = sorted((d for d in gold if _word(d).search(name)), key=len, reverse=True)
    chosen = [domain for domain in named if domain in fitting] or fitting
    if not chosen:
        problem = f"its pairs are not those of any test set ({', '.join(gold)})"
        remedy = "Give predictions for this corpus's test pairs, under the gold file's ids."
        raise FormatError.at(path, None, problem, remedy)
    if len(chosen) > 1 and chosen[0] not in named:
        problem = f"its pairs fit several test sets ({', '.join(chosen)})"
        raise FormatError.at(path, None, problem, "Put the domain in the file's name.")
    if named and chosen[0] not in named:
        problem = f"its name says {named[0]}, but its sentences are those of {chosen[0]}"
        raise FormatError.at(path, None, problem, "Rename it, or give the right file.")
    known = {pair.id for pair in gold[chosen[0]]}
    if extra := [pair_id for pair_id in sentences if pair_id not in known]:
        problem = f"pair {extra[0]!r} is not in the {chosen[0]} test set ({len(extra)} such in all)"
        raise FormatError.at(path, None, problem, "Keep one test set in a file.")
    return chosen[0]


def _sentences(pair: Alignment) -> tuple[str, str]:
    return sentence_key(pair.a.text), sentence_key(pair.b.text)


def _word(domain: str) -> re.Pattern[str]:
    spelt = r"[\W_]?".join(map(re.escape, re.split(r"[\W_]+", domain)))
    return re.compile(rf"(?<![^\W_]){spelt}(?![^\W_])", re.IGNORECASE)


def _system(name: str, domain: str) -> str:
    """What is left of a name without the domain, the track and the task's own file words."""
    for pattern in (_word(domain), _TRACK, _TASK_WORDS):
        name = pattern.sub(" ", name)
    return "-".join(re.findall(r"[^\W_]+(?:(?<=\d)\.\d+)*", name))


def _chunks(name: str, predictions: Sequence[Alignment], gold: Sequence[Alignment]) -> str:
    """The track that the name gives; else gold if the links keep to the gold chunks."""
    if tracks := _TRACK.findall(name):
        return "gold" if tracks[-1].lower() in ("gold", "gs") else "system"
    by_id = {pair.id: pair for pair in gold}
    keeping = sum(
        all(
            _is_whole_chunks(link.a, by_id[pair.id].a)
            and _is_whole_chunks(link.b, by_id[pair.id].b)
            for link in pair.links
        )
        for pair in predictions
    )
    return "gold" if keeping >= _GOLD_CHUNK_SHARE * len(predictions) else "system"


def _is_whole_chunks(positions: Sequence[int], sentence: Sentence) -> bool:
    chunks = (
        {i for i in chunk.positions if sentence.tokens[i] not in PUNCTUATION}
        for chunk in sentence.chunks or ()
    )
    return all(words.isdisjoint(positions) or words.issubset(positions) for words in chunks)
