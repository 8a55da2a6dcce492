"""ReadJudged: the pairs and answers that people judged, as one part of each set."""

from pathlib import Path

import luigi

from ists.columns import columns_of, described
from ists.digest import file_digest
from ists.errors import ResourceError
from ists.study.evaluation import judged_sets
from ists.study.evaluation.judged_sets import GradedAnswer, JudgedPair
from ists.study.fetch.corpora import manifest
from tasks.cache import OneOf, Resolving, Stage, StageFolder

PUBLIC = "public"
PAIRS = described("A row for each pair of texts that people judged.", **columns_of(JudgedPair))
ANSWERS = described("A row for each answer that people marked.", **columns_of(GradedAnswer))


class OnJudgements(Resolving):
    judgements = luigi.Parameter(
        default=PUBLIC, description="public, or a folder that is laid out like those sets"
    )


class ReadJudged(OnJudgements, Stage):
    tables = {"pairs": PAIRS, "answers": ANSWERS}
    part = OneOf(judged_sets.PARTS)

    @property
    def folder(self) -> Path | None:
        return None if self.judgements == PUBLIC else Path(self.judgements).expanduser()

    def outside_inputs(self) -> dict[str, str]:
        names = (*judged_sets.PAIR_FILES, *judged_sets.ANSWER_FILES)
        if not self.folder:
            return {name: manifest()[name].sha256 for name in names}
        if missing := [name for name in names if not (self.folder / name).is_file()]:
            raise ResourceError(
                f"--judgements {self.folder} has no {missing[0]}. Add it, or leave the flag out "
                "to use the public sets."
            )
        return {name: file_digest(self.folder / name) for name in names}

    def build(self, out: StageFolder) -> None:
        out.write("pairs", judged_sets.judged_pairs(self.part, self.folder))
        out.write("answers", judged_sets.graded_answers(self.part, self.folder))


def read_pairs(folder: StageFolder) -> list[JudgedPair]:
    return folder.records("pairs", JudgedPair)


def read_answers(folder: StageFolder) -> list[GradedAnswer]:
    return folder.records("answers", GradedAnswer)
