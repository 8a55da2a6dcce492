"""The relation classifier's training examples as one table, `examples`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import pyarrow as pa

from ists.alignment import Alignment
from ists.columns import REAL, TEXT, described
from ists.systems.multichunk.examples import Example
from tasks.cache.stage_folder import StageFolder
from tasks.multichunk.token_link_table import Key
from tasks.prepare.alignment_tables import DOMAIN, LINK_POSITIONS, LINK_TEXTS, PAIR_ID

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


def write_examples(
    out: StageFolder, gold: Mapping[Key, Alignment], examples: Mapping[Key, Iterable[Example]]
) -> None:
    rows = (
        (*key, pair.a.text_at(x.span[0]), pair.b.text_at(x.span[1]), *x.span, x.label, x.features)
        for key, pair in gold.items()
        for x in examples[key]
    )
    out.write("examples", EXAMPLES, rows)


def read_examples(folder: StageFolder) -> dict[Key, list[Example]]:
    examples = defaultdict(list)
    for row in folder.rows("examples"):
        span = tuple(row["a_positions"]), tuple(row["b_positions"])
        example = Example(span, row["gold_type"], dict(row["features"]))
        examples[row["domain"], row["pair_id"]].append(example)
    return examples
