import re

import pytest

from ists.study.chunking.chunk_rules import RULES
from ists.study.formats.wa import read_wa
from ists.systems import is_reversed
from pipeline.inspecting import _classes, trace_pair
from tasks.prepare.alignment_tables import read_alignments
from tasks.study.predict import Predict
from tests.experiment import QUICK

pytestmark = pytest.mark.slow


def section(text, title):
    """Titles are the lines without an indent."""
    lines = text[text.index(f"\n{title}") + 1 :].splitlines()[1:]
    end = next(n for n, line in enumerate([*lines, "end"]) if line[:1].strip())
    return [" ".join(line.split()) for line in lines[:end] if line]


def test_a_pair_is_followed_through_the_studys_own_folders(finished):
    result = finished.pipeline("trace", "3", *QUICK)
    assert not result.stderr
    assert section(result.stdout, "Tokens")[1] == "A0 Chile Chile NNP GPE nsubj of opens"
    chunks = section(result.stdout, "Chunks")
    assert [line.split()[0] for line in chunks[1:8]] == [rule.__name__ for rule in RULES]
    assert chunks[0].endswith("[PP in] [NP desert]") and chunks[4].endswith("[PP in desert]")
    assert len(section(result.stdout, "Candidates")) == 1 + 4 * 4

    (run,) = finished.outputs.glob(
        "sample/Predict/joint-chunks=gold-train=headlines-test=headlines-epochs=8-????????????"
    )
    pair = read_wa(run / "predictions.wa")[2]
    links = [
        f"[{pair.a.text_at(k.a)}] [{pair.b.text_at(k.b)}] {k.relation}"
        for k in pair.links
        if k.aligned
    ]
    features = section(result.stdout, "Features")
    made = [line.removeprefix("link ") for line in features if line.startswith("link")]
    assert links and [line.rpartition(" ")[0] for line in made] == links
    assert sum(line.startswith("rival") for line in features) >= len(links)
    reasons = [
        set(re.findall(r"(\S+) [+-]\d", x)) for x in features if x.startswith(("for", "aga"))
    ]
    assert len(reasons) > len(links) and all(reasons) and reasons[0].isdisjoint(reasons[1])
    assert section(result.stdout, "Prediction")[0].startswith(links[0])
    assert section(result.stdout, "Gold")[0].startswith("[Chile] [Morocco] SIMI 2")


def test_multichunk_shows_its_token_links_thresholds_and_classifier(finished):
    flags = ("--domain", "images", "--system", "multichunk", "--chunks", "system")
    result = finished.pipeline("trace", "1", *QUICK[:2], *flags)
    assert result.stdout.startswith("Pair 1 of images: multichunk, on system chunks")
    assert not result.stderr
    assert any("identical 1.00 identical" in x for x in section(result.stdout, "Token links"))
    assert [x.split()[0] for x in section(result.stdout, "Thresholds")] == ["pair", "low", "high"]
    links = [x for x in section(result.stdout, "Prediction") if "NOALI" not in x]
    proposed = section(result.stdout, "Proposed links")
    assert len(links) == sum(line.endswith(" linked") for line in proposed) > 0
    reasons = section(result.stdout, "Classifier")
    for link in links:
        chunks_and_type = re.match(r".*\] [A-Z12]+ ", link)[0]
        (place,) = (n for n, line in enumerate(reasons) if line.startswith(chunks_and_type))
        assert "rival" in reasons[place] and re.match(r"for .+ \+\d", reasons[place + 1])


def test_a_network_shows_the_likeliest_classes_of_each_link(studied):
    """The network reads some of these pairs the other way round."""
    flags = {"corpus": "sample", "system": "neural", "domain": "images"}
    run, orders = Predict.from_str_params(flags), set()
    aligner = run.procedure.aligner()
    for predicted in read_alignments(run.output())[:8]:
        by_span = _classes(aligner, predicted.pair)
        assert all(sum(x.values()) == pytest.approx(1, abs=1e-3) for x in by_span.values())
        for link in predicted.links:
            if link.relation in ("SPE1", "SPE2") and (classes := by_span.get((link.a, link.b))):
                mass = {r: sum(p for x, p in classes.items() if r in x) for r in ("SPE1", "SPE2")}
                assert max(mass, key=mass.get) == link.relation
                orders.add(is_reversed(predicted.a, predicted.b))
    assert orders == {True, False}
    shown = "\n".join(section(trace_pair("8", flags), "Classes"))
    assert re.search(r"\] (EQUI 5|S\w+ \d) \d+%", shown)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["99"], "has no pair '99'. Give an id from 1 to 20"),
        (["1", "--domain", "law"], "headlines"),
        (["1", "--sistem", "deep"], "There is no parameter --sistem"),
        (["1", "--system", "deep"], "--epochs would have no effect on deep"),
    ],
)
def test_what_is_unknown_is_refused_with_the_choices(finished, arguments, message):
    result = finished.pipeline("trace", *arguments, *QUICK, ok=False)
    assert message in result.stderr and "Traceback" not in result.stderr
