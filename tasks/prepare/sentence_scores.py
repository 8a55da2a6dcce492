"""SentenceScores: the similarity that the STS files give to a domain's aligned pairs."""

from itertools import chain

from ists.columns import REAL, described
from ists.study.corpus import SPLITS, sentence_scores
from tasks.cache import OneOf, Stage, StageFolder
from tasks.prepare.alignment_tables import GOLD_SIMILARITY, PAIR_ID, SENTENCES, read_alignments
from tasks.prepare.fetch_corpus import FetchCorpus
from tasks.prepare.parameters import OnSplit
from tasks.prepare.read_corpus import ReadCorpus

SCORES = described(
    "A row for each aligned pair that the STS files give a similarity.",
    pair_id=PAIR_ID,
    **SENTENCES,
    similarity=(REAL, "The same as `gold_similarity`."),
    gold_similarity=GOLD_SIMILARITY,
)


class SentenceScores(OnSplit, Stage):
    """The training split's serve the search for α; the test split's only serve Pearson."""

    split = OneOf(SPLITS)

    tables = {"scores": SCORES}

    def requires(self) -> tuple[Stage, FetchCorpus]:
        return self.clone(ReadCorpus), self.clone(FetchCorpus, split="sts")

    def build(self, out: StageFolder) -> None:
        corpus, files = self.requires()
        gold = read_alignments(corpus.output())
        by_id = sentence_scores(gold, chain(*files.scored_pairs().values()))
        known = ((x, by_id[x.id]) for x in gold if x.id in by_id)
        out.write("scores", ((x.id, x.a.text, x.b.text, r, r) for x, r in known))
