"""The multi-chunk aligner's gold pairs, and their token links as one table, `token_links`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import astuple

from ists.alignment import Alignment
from ists.columns import INTEGER, REAL, TEXT, TEXTS, described
from ists.systems.multichunk.chunk_aligner import ChunkedPair
from ists.systems.multichunk.token_aligner import TokenLink
from ists.systems.multichunk.word_similarity import WordSimilarity
from tasks.cache.stage_folder import StageFolder
from tasks.prepare.alignment_tables import DOMAIN, PAIR_ID

Key = tuple[str, str]  # domain and pair id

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


def write_token_links(
    out: StageFolder, gold: Mapping[Key, Alignment], links: Mapping[Key, Iterable[TokenLink]]
) -> None:
    rows = (
        (*key, pair.a.tokens[link.a], pair.b.tokens[link.b], *astuple(link))
        for key, pair in gold.items()
        for link in links[key]
    )
    out.write("token_links", TOKEN_LINKS, rows)


def read_chunked_pairs(
    folder: StageFolder, gold: Mapping[Key, Alignment], similar: WordSimilarity
) -> dict[Key, ChunkedPair]:
    """The gold pairs with the token links in `folder`."""
    links = defaultdict(list)
    for row in folder.rows("token_links"):
        domain, pair_id, _, _, a, b, step, level, similarity, context, evidence = row.values()
        links[domain, pair_id].append(
            TokenLink(a, b, step, level, similarity, context, tuple(evidence))
        )
    return {key: ChunkedPair(pair.pair, links[key], similar) for key, pair in gold.items()}
