import re
from dataclasses import replace

import pytest

from ists.report.findings import all_findings, cautions
from ists.report.results import Results
from ists.study.runs import PAPER_FEATURES, Run


def findings_of(study):
    return all_findings(Results(study))


@pytest.mark.parametrize(
    ("missed_with_sentences", "headline"),
    [
        (0.1, "D_S raises Type+Score on law with gold chunks (+0."),
        (0.9, "D_S lowers Type+Score on law with gold chunks (-0."),
        (0.49, "D_S does not clearly change Type+Score on law"),
    ],
)
def test_the_verdict_on_sentence_data_follows_the_test(make_study, missed_with_sentences, headline):
    study = make_study(
        {
            Run("joint", "gold", "law", "", "law"): 0.5,
            Run("joint", "gold", "law", "law", "law"): missed_with_sentences,
        }
    )
    found = findings_of(study)
    assert headline in found["sentence_data"].headline
    assert found.keys() == {"sentence_data"}


def test_a_mixed_verdict_names_each_domain_and_the_papers_gain(full_study):
    finding = findings_of(full_study)["sentence_data"]
    assert re.search(
        r"D_S raises Type\+Score on headlines with gold chunks \(\+0\.\d+\); "
        r"it does not clearly change Type\+Score on images with gold chunks \(\+0\.000\)\.$",
        finding.headline,
    )
    assert "The paper's gain of +0.0172 lies below" in finding.details[0]


def test_a_higher_figure_is_not_called_a_win_without_the_test(make_study):
    shares = {"first": 0.29, "second": 0.3, "third": 0.9}
    study = make_study({Run(name, "gold", "", "", "law"): s for name, s in shares.items()})
    first, second, _ = Results(study).tidy["results"]
    assert first["type_score_f1"] > second["type_score_f1"]
    finding = findings_of(study)["systems"]
    assert finding.headline.endswith("is shown to beat every other system on none of them.")
    assert "It beats third, but can't be told apart from second (Holm's p = " in finding.details[0]


def test_an_unclear_lead_on_most_tracks_is_still_named(make_study):
    shares = {"first": 0.29, "second": 0.3}
    missed = {Run(s, "gold", "", "", d): m for s, m in shares.items() for d in ("law", "tax")}
    headline = findings_of(make_study(missed))["systems"].headline
    assert headline.startswith("first has the highest Type+Score on 2 of the 2 tracks")
    assert headline.endswith("on none of them.")


def test_a_clear_lead_is_called_one(make_study):
    study = make_study({Run(s, "gold", "", "", "law"): m for s, m in (("a", 0.9), ("b", 0.1))})
    headline = findings_of(study)["systems"].headline
    assert headline.startswith("b has the highest") and headline.endswith("system on 1 of them.")


def test_only_runs_on_the_same_test_set_and_chunks_are_compared(full_study):
    results = Results(full_study)
    tests = results.tidy["paired_tests"]
    assert all(test["setup"].track == test["other"].track for test in tests)
    assert len({test["question"] for test in tests}) == 4
    (variant,) = results.tests("variants")
    assert (variant["other"].variant, variant["other"].seed) == ("", 1)


def test_a_shortfall_against_the_paper_is_stated(make_study):
    missed = {Run("joint", "gold", d, "", d): m for d, m in (("headlines", 0.9), ("images", 0.05))}
    finding = findings_of(make_study(missed, official_domains=frozenset(("headlines", "images"))))
    assert "below 1 and above 1 of the 2" in finding["published"].headline
    assert "lies above its interval. It falls short on Ali" in finding["published"].details[0]


def test_the_verdict_on_sentence_data_gives_the_means_over_seeds(make_study):
    runs = [Run("joint", "gold", "law", d, "law", seed=s) for d in ("", "law") for s in (0, 1)]
    _, detail = findings_of(make_study(dict.fromkeys(runs, 0.5)))["sentence_data"].details
    assert "Over 2 seeds on law with gold chunks, Type+Score goes from 0." in detail


@pytest.mark.parametrize(
    ("missed", "says"),
    [
        ({15: 0.1, 99: 0.5}, r"raises .* with 15 gold pairs .*; it does not clearly .* 99 gold"),
        ({15: 0.5, 99: 0.5}, r"does not clearly change .* 15 gold pairs and .* 99 gold pairs"),
        ({15: 0.5, 99: 0.9}, r"lowers .* with 99 gold pairs .*; it does not clearly .* 15 gold"),
    ],
)
def test_the_curves_finding_follows_its_tests(make_extended, missed, says):
    assert re.search(f"curve, D_S {says}", findings_of(make_extended(missed))["curve"].headline)


def test_the_controls_and_only_the_clear_ablations_are_named(make_extended):
    found = findings_of(make_extended({15: 0.1, 99: 0.5}))
    (detail,) = found["curve"].details
    assert re.search(r"sentence loss alone \+0\.[1-9]\d+, pseudo-labels alone \+0\.000", detail)
    assert "lowers Type+Score on headlines without lexicon (-0." in found["ablations"].headline
    assert (
        "not clearly change Type+Score on headlines without length" in found["ablations"].headline
    )


def test_a_d_s_that_repeats_d_a_is_pointed_out(full_study):
    assert any("700 of the 741 headlines pairs in D_S" in note for note in cautions(full_study))


@pytest.mark.parametrize(
    ("missed_with_sentences", "says"),
    [
        ((0.1, 0.1), r"holds over 3 seeds\. D_S raises .* on headlines \(\+0\.\d+\) and on images"),
        ((0.1, 0.5), r"holds only in part .* it does not clearly change Type\+Score on images"),
        ((0.5, 0.9), r"is not confirmed over 3 seeds\. D_S lowers Type\+Score on images"),
    ],
)
def test_the_paper_s_claim_is_judged_on_the_paper_s_model(make_study, missed_with_sentences, says):
    missed = {}
    for domain, share in zip(("headlines", "images"), missed_with_sentences, strict=True):
        for sentences, papers_share in (("", 0.5), (domain, share)):
            ours = Run("joint", "gold", domain, sentences, domain)
            missed[ours] = 0.3
            missed |= {
                replace(ours, variant=PAPER_FEATURES, seed=n): papers_share for n in range(3)
            }
    found = findings_of(make_study(missed, official_domains=frozenset(("headlines", "images"))))
    assert re.search(says, found["paper_model"].headline)
    assert re.search(r"^On headlines, .* gain of \+0\.0172 lies", found["paper_model"].details[0])
    assert found["sentence_data"].headline.startswith(
        "For our joint model, which has 16 added features, D_S does not clearly change"
    )
