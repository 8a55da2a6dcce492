import re
from dataclasses import replace

import pytest

from ists.report.contents import gather
from ists.report.contrasts import run_contrasts
from ists.report.figures import Results
from ists.report.findings import cautions
from ists.report.study import PAPER_FEATURES, Setup


def findings_of(study):
    results = Results(study)
    return gather(results, run_contrasts(results)).findings


@pytest.mark.parametrize(
    ("missed_with_sentences", "headline"),
    [
        (0.1, "D_S helped on law (gold chunks)."),
        (0.9, "D_S did not help. It hurt on law (gold chunks)."),
        (0.49, "D_S did not measurably help"),
    ],
)
def test_the_verdict_on_sentence_data_follows_the_test(make_study, missed_with_sentences, headline):
    study = make_study(
        {
            Setup("joint", "gold", "law", "", "law"): 0.5,
            Setup("joint", "gold", "law", "law", "law"): missed_with_sentences,
        }
    )
    found = findings_of(study)
    assert found["sentence_data"].headline.startswith(headline)
    assert found.keys() == {"sentence_data"}


def test_a_mixed_verdict_names_each_domain_and_the_papers_gain(full_study):
    finding = findings_of(full_study)["sentence_data"]
    assert finding.headline == (
        "D_S helped on headlines (gold chunks); "
        "it made no clear difference on images (gold chunks)."
    )
    assert "the paper has +0.0172" in finding.details[0]


def test_a_higher_figure_is_not_called_a_win_without_the_test(make_study):
    shares = {"first": 0.29, "second": 0.3, "third": 0.9}
    study = make_study({Setup(name, "gold", "", "", "law"): s for name, s in shares.items()})
    first, second, _ = Results(study).rows
    assert first.main_figure > second.main_figure
    finding = findings_of(study)["systems"]
    assert finding.headline.startswith("No system is shown to beat")
    assert "It beats third, but can't be told apart from second (Holm's p = " in finding.details[0]


def test_an_unclear_lead_on_most_tracks_is_still_named(make_study):
    shares = {"first": 0.29, "second": 0.3}
    missed = {Setup(s, "gold", "", "", d): m for s, m in shares.items() for d in ("law", "tax")}
    headline = findings_of(make_study(missed))["systems"].headline
    assert headline.endswith("though first is highest on 2 of the 2 tracks.")


def test_a_clear_lead_is_called_one(make_study):
    study = make_study({Setup(s, "gold", "", "", "law"): m for s, m in (("a", 0.9), ("b", 0.1))})
    assert (
        findings_of(study)["systems"].headline
        == "On Type+Score, b beats every other system on law, gold chunks."
    )


def test_only_runs_on_the_same_test_set_and_chunks_are_compared(full_study):
    contrasts = run_contrasts(Results(full_study))
    assert all(contrast.run.track == contrast.other.track for contrast in contrasts)
    assert len({contrast.question for contrast in contrasts}) == 4
    variant = next(contrast for contrast in contrasts if contrast.question == "variants")
    assert (variant.other.setup.variant, variant.other.setup.seed) == ("", 1)


def test_a_shortfall_against_the_paper_is_stated(make_study):
    missed = {
        Setup("joint", "gold", d, "", d): m for d, m in (("headlines", 0.9), ("images", 0.05))
    }
    finding = findings_of(make_study(missed, official_domains=frozenset(("headlines", "images"))))
    assert "above 1 and below 1 of the 2" in finding["published"].headline
    assert "lies above our interval. It falls short on Ali" in finding["published"].details[0]


def test_the_verdict_on_sentence_data_gives_the_means_over_seeds(make_study):
    runs = [Setup("joint", "gold", "law", d, "law", seed=s) for d in ("", "law") for s in (0, 1)]
    (detail,) = findings_of(make_study(dict.fromkeys(runs, 0.5)))["sentence_data"].details
    assert "Over 2 seeds, it goes from 0." in detail


@pytest.mark.parametrize(
    ("missed", "says"),
    [
        ({15: 0.1, 99: 0.5}, r"D_S raises .* headlines with 15 gold pairs \(\+0\.\d+\)\."),
        ({15: 0.5, 99: 0.5}, r"D_S does not clearly raise .* any amount of gold"),
        ({15: 0.5, 99: 0.9}, r"D_S does not .* lowers it on headlines with 99 gold pairs"),
    ],
)
def test_the_curves_finding_follows_its_tests_in_two_sentences(make_extended, missed, says):
    first, second = findings_of(make_extended(missed))["curve"].headline.split(". ")
    assert re.match(says, f"{first}.")
    assert second.endswith("chance.") == (missed[99] == 0.5)


def test_the_controls_and_only_the_clear_ablations_are_named(make_extended):
    found = findings_of(make_extended({15: 0.1, 99: 0.5}))
    (detail,) = found["curve"].details
    assert re.search(r"sentence loss alone \+0\.[1-9]\d+, pseudo-labels alone \+0\.000", detail)
    assert "lexicon on headlines (-0." in found["ablations"].headline
    assert "length" not in found["ablations"].headline


def test_a_d_s_that_repeats_d_a_is_pointed_out(full_study):
    assert any("700 of the 741 headlines pairs in D_S" in note for note in cautions(full_study))


@pytest.mark.parametrize(
    ("missed_with_sentences", "says"),
    [
        ((0.1, 0.1), r"holds\. D_S raises Type\+Score on headlines \(\+0\.\d+\) and images"),
        ((0.1, 0.5), r"holds only in part\. .* it doesn't clearly change Type\+Score on images"),
        ((0.5, 0.9), r"is not confirmed\. D_S lowers Type\+Score on images"),
    ],
)
def test_the_paper_s_claim_is_judged_on_the_paper_s_model(make_study, missed_with_sentences, says):
    missed = {}
    for domain, share in zip(("headlines", "images"), missed_with_sentences, strict=True):
        for sentences, papers_share in (("", 0.5), (domain, share)):
            ours = Setup("joint", "gold", domain, sentences, domain)
            missed[ours] = 0.3
            missed |= {
                replace(ours, variant=PAPER_FEATURES, seed=n): papers_share for n in range(3)
            }
    found = findings_of(make_study(missed, official_domains=frozenset(("headlines", "images"))))
    assert re.search(says, found["paper_model"].headline)
    assert re.search(r"mean of 3 seeds .* gain of \+0\.0172 lies", found["paper_model"].details[0])
    assert found["sentence_data"].headline.startswith(
        "For our model, which has 16 added features, D_S did not measurably help"
    )
