"""AlignTokens: the multi-chunk aligner's 1:1 token links, each with its evidence."""

from collections import Counter
from dataclasses import astuple

from ists.columns import INTEGER, REAL, TEXT, TEXTS, described
from ists.progress import track
from ists.study.corpus import SPLITS
from ists.study.lexicon import load_lexicon
from ists.systems.multichunk.token_aligner import align_tokens
from ists.systems.multichunk.word_similarity import word_similarity
from ists.text.word_classes import words_of
from tasks.cache import Facts, OneOf, Stage, StageFolder
from tasks.prepare.alignment_tables import DOMAIN, PAIR_ID
from tasks.prepare.parameters import OnAllDomains, WithLexicon
from tasks.prepare.prepared import gold_stages, read_gold

TOKEN_LINKS = described(
    "A row for each one-to-one link between two tokens.",
    domain=DOMAIN,
    pair_id=PAIR_ID,
    a_token=(TEXT, "The token of the first sentence."),
    b_token=(TEXT, "The token of the second sentence."),
    a_position=(INTEGER, "The position of the first, from 0."),
    b_position=(INTEGER, "The position of the second."),
    step=(TEXT, "The step that made it: `identical`, `named_entity`, `content` or `stop_word`."),
    level=(
        TEXT,
        "Where the words' similarity comes from: `identical` (the word, lemma or number, or a "
        "misspelling of it), `lexical` (WordNet or PPDB) or `vectors`.",
    ),
    similarity=(REAL, "The words' similarity, from 0 to 1. It counts 0.9 in the link's weight."),
    context=(REAL, "The support from neighbours and dependencies. It counts 0.1 in the weight."),
    evidence=(TEXTS, "What that support consists of, with `~` between two words that match."),
)


class AlignTokens(WithLexicon, OnAllDomains, Stage):
    split = OneOf(SPLITS)
    tables = {"token_links": TOKEN_LINKS}

    def requires(self) -> dict[str, list[Stage]]:
        return gold_stages(self, self.domain, self.split)

    def outside_inputs(self) -> dict[str, str]:
        return self.lexicon_spec.identities()

    def build(self, out: StageFolder) -> Facts:
        gold, similar = read_gold(self.input()), word_similarity(load_lexicon(self.lexicon_spec))
        rows = (
            (*key, pair.a.tokens[link.a], pair.b.tokens[link.b], *astuple(link))
            for key, pair in track(gold.items(), "Aligning tokens", len(gold), "pair")
            for link in align_tokens(words_of(pair.a), words_of(pair.b), similar)
        )
        out.write("token_links", rows)
        return {"links_by_step": Counter(row["step"] for row in out.rows("token_links"))}
