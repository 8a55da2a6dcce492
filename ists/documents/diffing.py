"""From two documents to their changes: match the sentences, ask the judge, lay them out."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, groupby

from ists.alignment import ORDER, OTHER
from ists.comparing.literals import is_foreign
from ists.comparing.model import Model
from ists.comparing.revisions import Revision, joined
from ists.comparing.segments import SHORT
from ists.comparing.structure.blocks import PROSE
from ists.comparing.structure.matching import Match
from ists.comparing.structure.sentences import DocSentence, sentences_in, tokens_of
from ists.comparing.versions import Versions
from ists.comparing.wording import quote
from ists.documents.changes import DocumentDiff
from ists.documents.ignoring import ignore, ignore_greetings, with_one_name_for_keys
from ists.documents.importance import ranked
from ists.documents.judging import Decision, decide
from ists.documents.reporting import laid_out
from ists.documents.source import Source
from ists.documents.summary import summarised
from ists.documents.terms import replaced_terms
from ists.text.words import Tagged

_UNRELATED = 2.5  # a similarity
_TIMES_LONGER = 3
_FEW_WORDS, _REWRITTEN = 6, 0.6  # edited, and as a share of the words


def diff_sources(model: Model, old: Source, new: Source) -> DocumentDiff:
    a, b = sentences_in(*[list(with_one_name_for_keys(model.glossary, x)) for x in (old, new)])
    ignore(model.glossary, old, a)
    ignore(model.glossary, new, b)
    ignore_greetings(old, new, a, b)
    # The patterns have had the file's own lines, and are not for lines that were joined.
    judge = model.with_glossary(replace(model.glossary, ignore=())) if model.glossary else model
    versions = Versions(a, b)
    terms = list(replaced_terms(judge, versions))
    judged = decide(judge, [one for one in versions.revisions() if not one.is_settled])
    _part_unrelated(versions, judged)
    _join_recut(judge, versions, judged)
    changes, passages = laid_out(versions.matched(), judged, terms)
    warnings = old.warnings + new.warnings
    warnings += (*_watermarks(a, b), *_foreign(old, a), *_foreign(new, b))
    return summarised(DocumentDiff(ranked(model, changes), warnings, model.name, tuple(passages)))


def _part_unrelated(versions: Versions, judged: dict[Revision, Decision]) -> None:
    """Unmatch sentences with so little in common that one was removed and the other added."""
    for match, moved in versions.layout().items():
        for revision in versions.revised.get(match, ()):
            if revision.settled or revision.cells or not judged[revision].changed:
                continue
            edited = sum(len(x) + len(y) for x, y in revision.edits)
            shorter, longer = sorted([len(revision.old.tokens), len(revision.new.tokens)])
            is_lopsided = longer >= _TIMES_LONGER * shorter and edited > longer - shorter
            is_unlike = is_lopsided or judged[revision].similarity < _UNRELATED
            is_rewritten = edited >= _REWRITTEN * (shorter + longer)
            if is_rewritten and (moved or (is_unlike and edited >= _FEW_WORDS)):
                del versions.revised[match]


def _join_recut(model: Model, versions: Versions, judged: dict[Revision, Decision]) -> None:
    """Make one match of each short run that, read whole, is the same but for its order.

    Its sentences may seem changed only by how they were cut, and `compare` reads so few whole.
    """
    asked = {}
    for whole, run in _short_runs(versions):
        revisions = [revision for match in run for revision in versions.revised.get(match, ())]
        if any(revision.settled for revision in revisions):
            continue
        changes = [judged[revision] for revision in revisions if judged[revision].changed]
        is_known = any(one.kind != OTHER for decision in changes for one in decision.differences)
        seems_changed = changes or not all(match.a and match.b for match in run)
        if seems_changed and (any(run.values()) or not is_known):
            old, new = versions.sides(whole)
            asked[Revision(joined(old), joined(new))] = whole, run, is_known
    for revision, decision in decide(model, list(asked)).items():
        whole, run, is_known = asked[revision]
        is_reordered = {one.kind for one in decision.differences} == {ORDER}
        if is_reordered or not (decision.changed or is_known):
            for match in run:
                versions.revised.pop(match, None)
            versions.revised[whole], judged[revision] = [revision], decision


def _short_runs(versions: Versions) -> Iterator[tuple[Match, dict[Match, bool]]]:
    """Yield each short stretch of edited prose, with its matches and whether they have moved."""
    layout = versions.layout().items()
    for is_edited, group in groupby(layout, lambda row: versions.revised.get(row[0]) != []):
        run = dict(group)
        x, y = (sorted(chain(*side)) for side in zip(*run, strict=True))
        if is_edited and x and y and len(run) > 1:
            whole = Match(range(x[0], x[-1] + 1), range(y[0], y[-1] + 1))
            if len(whole.a) + len(whole.b) == len(x + y):
                old, new = versions.sides(whole)
                is_prose = all(sentence.block.kind in PROSE for sentence in old + new)
                if is_prose and max(len(tokens_of(old)), len(tokens_of(new))) <= SHORT:
                    yield whole, run


def _watermarks(a: list[DocSentence], b: list[DocSentence]) -> Iterator[str]:
    old, new = ([m for s in side for m in s.marks if m.name == "a watermark"] for side in (a, b))
    if bool(old) != bool(new):
        version, text = "old" if old else "new", (old or new)[0].text
        shown = f", {quote(text)}" if text else ""
        yield f"Only the {version} version has a watermark{shown}. That counts as no change."


def _foreign(source: Source, sentences: list[DocSentence]) -> Iterator[str]:
    sample = [sentence.tokens for sentence in sentences[:: len(sentences) // 20 + 1]]
    if 2 * sum(is_foreign(Tagged(tokens), tokens) for tokens in sample) > len(sample):
        yield (
            f"{source.name} does not look like English. The model knows only English, so any edit "
            "there may count as a change."
        )
