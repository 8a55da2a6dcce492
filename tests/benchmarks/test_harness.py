"""The parts of the benchmark that need none of the peers."""

import sys
from dataclasses import replace

import pytest

import ists
from benchmarks import batch, shard
from benchmarks.accuracy import links_of_comparison, links_of_words, official
from benchmarks.install_size import closure
from benchmarks.markdown import rewrite
from benchmarks.process import ROOT, measure
from benchmarks.workload import QUICK, Workload
from ists.alignment import Alignment, Link, Sentence
from ists.errors import IstsError
from ists.study.fetch.corpora import CorpusSource

GOLD = Alignment(
    "1",
    Sentence(("two", "old", "ferries", "left")),
    Sentence(("ferries", "left")),
    (Link((0, 1, 2), (0,), "SPE1", 4), Link((3,), (1,), "EQUI", 5)),
)


def test_peak_memory_is_the_commands_own():
    hold = "import time; block = b'x' * {}; time.sleep(0.5)"
    small, large = (measure(sys.executable, "-c", hold.format(n)) for n in (1, 100_000_000))
    assert small.peak_bytes < 40e6
    assert large.peak_bytes > 100e6


def test_a_command_that_fails_gives_no_figure():
    with pytest.raises(IstsError, match="the cause"):
        measure(sys.executable, "-c", "raise SystemExit('the ' + 'cause')")


def test_install_size_follows_requirements_and_leaves_out_extras():
    needed = closure("ists")
    assert {"ists", "luigi", "tornado"} <= needed
    assert not {"torch", "pytest"} & needed


def test_spans_and_word_links_are_scored_on_the_tasks_tokens():
    found = ists.load("baseline").compare(GOLD.a.text, GOLD.b.text).to_dict()
    assert [(k.a, k.b) for k in links_of_comparison(GOLD, found)] == [((2,), (0,)), ((3,), (1,))]
    right, crossed = links_of_words(GOLD, [(2, 0), (3, 1)]), links_of_words(GOLD, [(2, 1), (3, 0)])
    assert official([GOLD, GOLD], [right, crossed]).ali_f1 == pytest.approx(0.5)


@pytest.mark.parametrize("section", ["fastest", "deep", "peers", "batch", "shard", "solvers"])
def test_writing_the_docs_replaces_only_a_sections_figures(tmp_path, section):
    page = tmp_path / "speed.md"
    original = (ROOT / "docs" / "speed.md").read_text(encoding="utf-8")
    page.write_text(original, encoding="utf-8")
    for content in ("old", r"new \1"):
        rewrite(page, section, content)
    opening, closing = f"<!-- {section} -->", f"<!-- /{section} -->"
    expected = f"{original.split(opening)[0]}{opening}\nnew \\1\n{closing}"
    assert page.read_text(encoding="utf-8") == expected + original.split(closing)[1]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("section", "row"), [(batch, "| ratio |"), (shard, "| bytes a pair, in the cache |")]
)
def test_a_section_runs_the_real_commands(tmp_path, section, row):
    sizes = replace(QUICK, batch=(5, 50), shard=5)
    assert row in section.run(Workload.of(CorpusSource("sample"), sizes, "baseline"), tmp_path)
