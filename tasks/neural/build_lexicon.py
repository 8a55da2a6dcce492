"""BuildLexicon: which words are forms, synonyms, antonyms or kinds of one another."""

from collections.abc import Mapping
from typing import Any

import luigi
import pyarrow as pa

from ists.columns import TEXT, described
from ists.systems.neural.kinships import Lexicon
from tasks.cache.checked_parameters import Amount
from tasks.cache.stage import Stage
from tasks.cache.stage_folder import StageFolder
from tasks.neural.settings import SMALL_ENCODER

KINSHIPS = described(
    "A row for each two words that WordNet relates.",
    a=(TEXT, "The first word."),
    b=(TEXT, "The second word."),
    bits=(pa.uint8(), "Their kinships, as named in `ists.systems.neural.kinships`."),
)


class BuildLexicon(Stage):
    tables = {"kinships": KINSHIPS}
    encoder = luigi.Parameter(default=SMALL_ENCODER, description="its words count as common")
    effort = Amount(default=1.0, description="under 1, the share of rare words to include")

    def build(self, out: StageFolder) -> Mapping[str, Any]:
        from ists.fetch.language import wordnet_reader
        from ists.training.layers.pretrained import load_pretrained
        from ists.training.wordnet_kinships import wordnet_kinships

        common = load_pretrained(self.encoder)[0].get_vocab()
        kinships = wordnet_kinships(wordnet_reader(), common, self.effort)
        lexicon = Lexicon.of(kinships)
        lexicon.save(out.path)
        out.write("kinships", KINSHIPS, ((*both, bits) for both, bits in sorted(kinships.items())))
        return {"words": len(lexicon.ids)}
