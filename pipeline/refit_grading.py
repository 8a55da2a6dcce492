"""RefitGrading: the weights of the grade, fitted again to teachers' marks."""

from ists.grading.combination import read_combinations, shipped, write_combinations
from ists.paths import outputs_folder
from tasks.cache.checked_parameters import Names
from tasks.cache.publishing import Publisher
from tasks.cache.stage import Stage
from tasks.prepare.read_judged import OnJudgements
from tasks.study.fit_grade import GRADING_FILE, FitGrade


class RefitGrading(OnJudgements, Publisher):
    """Publishes `outputs/common/grading.json`. What is not refitted stays as it is shipped."""

    systems = Names(
        (),
        default=("deep", "baseline"),
        description="one that gives a judgement and one that doesn't, by name or folder",
    )

    def requires(self) -> list[Stage]:
        return [self.clone(FitGrade, system=system) for system in self.systems]

    def publish(self) -> None:
        combinations = dict(shipped())
        for folder in self.input():
            combinations |= read_combinations(folder.path / GRADING_FILE)
        write_combinations(path := outputs_folder() / "common" / GRADING_FILE, combinations)
        print(f"Weights: {path}. To ship them, copy that over ists/data/{GRADING_FILE}.")
