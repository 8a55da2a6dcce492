"""ProposeLinks: the chunk links that token links and cosines suggest, with their features."""

from collections import defaultdict
from typing import Any

import pyarrow as pa

from ists.alignment import Alignment
from ists.columns import REAL, TEXT, described
from ists.progress import track
from ists.study.lexicon import load_lexicon
from ists.systems.multichunk.chunk_aligner import ChunkedPair
from ists.systems.multichunk.features import LinkExample, examples_of
from ists.systems.multichunk.token_aligner import TokenLink
from ists.systems.multichunk.word_similarity import word_similarity
from tasks.cache import Stage, StageFolder
from tasks.multichunk.align_tokens import AlignTokens
from tasks.prepare.alignment_tables import DOMAIN, LINK_POSITIONS, LINK_TEXTS, PAIR_ID, link_texts
from tasks.prepare.parameters import OnTrainDomain, WithLexicon
from tasks.prepare.prepared import gold_stages, read_gold

Key = tuple[str, str]  # domain and pair id


GOLD_TYPE = TEXT, "The type of the gold link that has half or more of its token pairs, or `NOALI`."
FEATURES = (
    pa.map_(TEXT, REAL),
    "The classifier's features that are not 0, by name; `a:` and `b:` mark one side's. They are "
    "of the kinds that the paper names, and we added those of single words and of the context.",
)
EXAMPLES = described(
    "A row for each link that is proposed in a training pair, right or wrong.",
    domain=DOMAIN,
    pair_id=PAIR_ID,
    **LINK_TEXTS,
    **LINK_POSITIONS,
    gold_type=GOLD_TYPE,
    features=FEATURES,
)


class OnTokenLinks(WithLexicon, OnTrainDomain, Stage):
    """A stage that reads the gold training pairs with their token links."""

    def requires(self) -> dict[str, Any]:
        tokens = self.clone(AlignTokens, domain=self.train_domain, split="train")
        return {"gold": gold_stages(self, self.train_domain, "train"), "tokens": tokens}

    def pairs(self) -> tuple[dict[Key, Alignment], dict[Key, ChunkedPair]]:
        links, gold = defaultdict(list), read_gold(self.input()["gold"])
        rows = self.input()["tokens"].records("token_links", lambda **row: row.values())
        for domain, pair_id, _, _, *fields in rows:
            links[domain, pair_id].append(TokenLink(*fields))
        similar = word_similarity(load_lexicon(self.lexicon_spec))
        return gold, {key: ChunkedPair(x.pair, links[key], similar) for key, x in gold.items()}


class ProposeLinks(OnTokenLinks):
    """The relation classifier's training examples. A wrong proposal has the gold type NOALI."""

    tables = {"examples": EXAMPLES}

    def build(self, out: StageFolder) -> None:
        gold, pairs = self.pairs()
        rows = (
            (*key, *link_texts(pair, *x.span), *x.span, x.label, x.features)
            for key, pair in track(gold.items(), "Describing links", len(gold), "pair")
            for x in examples_of(pairs[key], pair)
        )
        out.write("examples", rows)


def read_examples(folder: StageFolder) -> dict[Key, list[LinkExample]]:
    examples = defaultdict(list)
    for row in folder.rows("examples"):
        span = tuple(row["a_positions"]), tuple(row["b_positions"])
        example = LinkExample(span, row["gold_type"], dict(row["features"]))
        examples[row["domain"], row["pair_id"]].append(example)
    return examples
