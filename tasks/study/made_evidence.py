"""GatherMade and GatherMisspelt: the evidence for answers that are made from the marked ones."""

from dataclasses import replace

from ists.evaluation.judged_sets import GradedAnswer
from ists.training.grade.made_answers import made_answers, misspelt
from tasks.study.gather_evidence import GatherEvidence


class GatherMade(GatherEvidence):
    """Answers whose marks follow from how they are made, for every third question."""

    def answers(self) -> list[GradedAnswer]:
        answers = super().answers()
        chosen = set(sorted({each.question_id for each in answers})[::3])
        return [each for each in made_answers(answers) if each.question_id in chosen]


class GatherMisspelt(GatherEvidence):
    def answers(self) -> list[GradedAnswer]:
        spoilt = ((each, misspelt(each.answer)) for each in super().answers())
        return [replace(each, answer=text) for each, text in spoilt if text != each.answer]
