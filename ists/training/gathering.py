"""Unlabelled text from git repositories, as families of texts that are near in meaning."""

import html
import random
import re
import subprocess
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rapidfuzz import fuzz, process

from ists.errors import ResourceError
from ists.text.sentences import split_sentences
from ists.training.examples import sample

QUIZ = "quiz"
_RUN = 8  # sentences that stay together, so that neighbours can be joined into paragraphs
_ASKING_MEANING = ("What is {}?", "Define {}.", "What is meant by {}?", "Explain the term {}.")
_ASKING_TERM = ("What is the term for {}?", "What do we call {}?", "Name this: {}")
_TRIVIA = "animals|general|geography|history|humanities|literature|science|world|for-kids|hobbies"


@dataclass
class TextFamily:
    """Nothing in it has a label: the teacher decides what any two of its texts mean."""

    source: str
    texts: list[str]  # likely to mean the same; in a quiz, the reference answer
    context: str | None = None
    answers: list[str] = field(default_factory=list)
    marked: bool = False  # whether it is a quiz with many answers like a class's
    changed: list[str] = field(default_factory=list)  # likely to mean something else
    refilled: list[tuple[int, str]] = field(default_factory=list)  # each with its text's number


@dataclass(frozen=True)
class Clone:
    folder: Path
    commit: str

    def files(self, pattern: str) -> list[str]:
        names = git("-C", self.folder, "ls-tree", "-rz", "--name-only", self.commit).split("\0")
        return [name for name in names if re.search(pattern, name)]

    def read(self, name: str) -> str:
        return git("-C", self.folder, "show", f"{self.commit}:{name}")

    def history(self, *patterns: str) -> str:
        options = "-p", "--no-merges", "--diff-filter=M", "--format=", "--no-ext-diff", "--no-color"
        return git("-C", self.folder, "log", *options, self.commit, "--", *patterns)


def git(*words: str | Path) -> str:
    done = subprocess.run(["git", *words], capture_output=True, check=False)
    if done.returncode:
        raise ResourceError(
            f"`git {' '.join(map(str, words))}` failed: {done.stderr.decode(errors='replace')}"
            "Check the connection, or name a folder of clones with --texts."
        )
    return done.stdout.decode(errors="replace")


def _plain(text: str) -> str:
    text = re.sub(r"\(\[\\\[link\\\]\][^ ]*\)|\{:[^}]*\}|<[^>]*>|[*`\\]|__", "", text)
    text = re.sub(r"!?\[([^\]]*)\]\([^)]*\)", r"\1", text)
    return " ".join(html.unescape(text).split()).replace(" .", ".").replace(" ,", ",")


def _is_prose(text: str) -> bool:
    is_sentence = 4 <= text.count(" ") <= 70 and text[0].isupper() and text[-1] in ".?!"
    return is_sentence and not re.search(r"[\[\]{}|=#<>_]|http", text)


def _sentences(markup: str) -> list[str]:
    blocks = re.split(r"\n\s*\n|\n\s*(?:[-*+]|\d+\.)\s", markup)
    return [x for block in blocks for x in split_sentences(_plain(block)) if _is_prose(x)]


def _prose(source: str, pages: Iterable[str], most: int, rng: random.Random) -> list[TextFamily]:
    runs = [x[n : n + _RUN] for x in map(_sentences, pages) for n in range(0, len(x), _RUN)]
    kept = dict.fromkeys(sentence for run in rng.sample(runs, len(runs)) for sentence in run)
    return [TextFamily(source, [sentence]) for sentence in list(kept)[:most]]


def _translations(clone: Clone, _: int, rng: random.Random) -> Iterator[TextFamily]:
    """A person's translation into English, with up to six systems' of the same sentence."""
    versions = defaultdict(list)
    for name in clone.files(r"^txt/(references|system-outputs)/.*\.(cs|de|he|ja|ru|uk|zh)-en\."):
        versions[name.split(".")[1]].append(clone.read(name).rstrip("\n").split("\n"))
    for files in versions.values():
        for line in zip(*(x for x in files if len(x) == len(files[0])), strict=True):
            reference, *outputs = dict.fromkeys(text.strip() for text in line)
            if 2 <= reference.count(" ") <= 90:
                yield TextFamily("translation", [reference, *sample(outputs, 6, rng)])


def _revisions(clone: Clone, most: int, rng: random.Random) -> list[TextFamily]:
    """Each sentence that a commit removed, with the most alike of those that it added there."""
    pairs = {}
    for hunk in clone.history("*.md", "*.rst", "*.txt").split("\n@@"):
        lines = hunk.split("\ndiff --git")[0].split("\n")[1:]
        old, new = (
            set(_sentences("\n".join(line[1:] for line in lines if line[:1] in (" ", sign))))
            for sign in "-+"
        )
        added = sorted(new - old)
        for before in sorted(old - new)[:60]:
            if match := process.extractOne(before, added, scorer=fuzz.ratio, score_cutoff=58):
                pairs[frozenset((before, match[0]))] = [before, match[0]]
    return [TextFamily("revision", texts) for texts in sample(list(pairs.values()), most, rng)]


def _policies(clone: Clone, most: int, rng: random.Random) -> list[TextFamily]:
    pages = map(clone.read, clone.files(r"/.*\.md$"))
    return _revisions(clone, most, rng) + _prose("policy", pages, most // 2, rng)


def _textbook(clone: Clone, most: int, rng: random.Random) -> Iterator[TextFamily]:
    """Its prose, its glossary as quizzes in both directions, and its solved problems."""
    pages = list(map(clone.read, clone.files(r"^contents/.*\.md$")))
    yield from _prose("textbook", pages, most, rng)
    solved = (
        r'"problem"[^>]*>(.{20,400}?)</div>\s*<div data-type="solution"[^>]*>(.{20,700}?)</div>'
    )
    for page in pages:
        glossary = [
            [*map(_plain, x)] for x in re.findall(r"^(.{2,50})\n: (.{15,250})$", page, re.M)
        ]
        for term, meaning in glossary:
            terms, meanings = map(list, zip(*sample(glossary, 3, rng), strict=True))
            yield TextFamily(QUIZ, [meaning], rng.choice(_ASKING_MEANING).format(term), meanings)
            yield TextFamily(QUIZ, [term], rng.choice(_ASKING_TERM).format(meaning), terms)
        for problem, solution in (map(_plain, x) for x in re.findall(solved, page, re.S)):
            if _is_prose(problem) and _is_prose(solution):
                yield TextFamily(QUIZ, [solution], problem)


def _medical(clone: Clone, most: int, rng: random.Random) -> list[TextFamily]:
    pages = map(clone.read, sample(clone.files(r"^[1-9]_.*\.xml$"), most / 10, rng))
    answers = [x for page in pages for x in re.findall("<Answer>(.*?)</Answer>", page, re.S)]
    return _prose("medical", answers, most, rng)


def _trivia(clone: Clone, _: int, rng: random.Random) -> Iterator[TextFamily]:
    """Questions with four choices, less those that need their choices ("Which of the...")."""
    for page in map(clone.read, clone.files(f"^categories/({_TRIVIA})")):
        for block in page.split("#Q "):
            question, *lines = (line.strip() for line in block.strip().split("\n"))
            is_whole = len(lines) == 5 and lines[0].startswith("^ ") and "\ufffd" not in block
            stands_alone = question.endswith("?") and "of the" not in question[:16]
            if is_whole and stands_alone and question.count(" ") < 28:
                right, *choices = (line[2:] for line in lines)
                yield TextFamily(QUIZ, [right], question, [x for x in choices if x != right])


def _splits(clone: Clone, _: int, rng: random.Random) -> Iterator[TextFamily]:
    """A long sentence, with the two that an editor made of it."""
    for page in map(clone.read, clone.files(r"^(tune|validation|test)\.tsv$")):
        for line in page.replace("<::::> ", "").replace("''", '"').replace("--", "-").splitlines():
            if len(texts := untokenised(line).split("\t")) == 2:
                yield TextFamily("encyclopedia", texts)


def untokenised(text: str) -> str:
    return re.sub(r" (?=[.,;:?!%)]|'s\b|n't\b)|(?<=[($]) ", "", text)


class Repository(NamedTuple):
    name: str  # on GitHub
    commit: str
    terms: str
    read: Callable[[Clone, int, random.Random], Iterable[TextFamily]]
    most: int = 0  # families of one kind, for a reader that samples


_UNSTATED, _OPENSTAX = "none stated in the repository", "CC BY 3.0, OpenStax"
_COMPANIES = "ODC-By; each text is its company's"
_BOOKS = {
    **{"biology-concepts": "beab455e", "economics": "d3f319e7", "physics": "a7efaa7e"},
    **{"chemistry": "a6ac3918", "psychology": "aa152d64", "anatomy": "eadaa6b2"},
    "sociology": "8f29e07c",
}
REPOSITORIES = (
    Repository("wmt-conference/wmt22-news-systems", "20240a2e", _UNSTATED, _translations),
    Repository("wmt-conference/wmt23-news-systems", "99b5b9de", _UNSTATED, _translations),
    Repository("OpenTermsArchive/pga-versions", "577430aa", _COMPANIES, _policies, 40_000),
    Repository("18F/handbook", "1e495563", "CC0", _policies, 20_000),
    Repository("python/peps", "ba4deeb7", "each proposal's own", _revisions, 20_000),
    Repository("rust-lang/book", "91754488", "MIT or Apache 2.0", _revisions, 12_000),
    *(
        Repository(f"philschatz/{book}-book", commit, _OPENSTAX, _textbook, 9_000)
        for book, commit in _BOOKS.items()
    ),
    Repository("abachaa/MedQuAD", "577bd37b", "CC BY 4.0", _medical, 15_000),
    Repository("uberspot/OpenTriviaQA", "dd31530b", "CC BY-SA 4.0", _trivia),
    Repository("google-research-datasets/wiki-split", "80f5bddf", "CC BY-SA 4.0", _splits),
)
