from dataclasses import replace

import pytest

from ists.alignment import Link
from ists.errors import IstsError
from ists.report.external import external_digests, read_external
from ists.study.evaluation.metric import pool
from ists.study.formats.wa import write_wa


@pytest.fixture
def gold(make_gold):
    return {domain: make_gold(domain) for domain in ("law", "case-law", "news")}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "uwb").mkdir()
    return tmp_path / "uwb"


@pytest.mark.parametrize(
    ("name", "domain", "system"),
    [
        ("law.wa", "law", "uwb"),
        ("STSint.testinput.case-law.wa", "case-law", "uwb"),
        ("run1_Case_Law.WA", "case-law", "run1"),
        ("lawless v1.2.wa", "news", "lawless-v1.2"),
        ("run2/STSint.output.news.wa", "news", "run2"),
        ("baseline.news.wa", "news", "baseline-external"),
        ("=cmd().wa", "news", "cmd"),
    ],
)
def test_system_and_domain_come_from_the_name_or_the_sentences(gold, folder, name, domain, system):
    (folder / name).parent.mkdir(exist_ok=True)
    write_wa(folder / name, gold[domain])
    (folder / "._law.wa").write_bytes(b"\x00\x05\x16\x07")
    (folder / "README.txt").write_text("Our runs.")
    (outcome,) = read_external(folder, gold, own_systems={"baseline"})
    assert (outcome.setup.system, outcome.setup.test_domain) == (system, domain)
    assert pool(outcome.counts).type_score_f1 == 1


def test_the_track_comes_from_the_name_or_else_from_the_links(gold, folder):
    write_wa(folder / "a.wa", gold["law"])
    write_wa(
        folder / "b.wa", [replace(g, links=(Link((1,), (1,), "EQUI", 5),)) for g in gold["law"]]
    )
    write_wa(folder / "c.syschunks.wa", gold["law"])
    tracks = {o.setup.system: o.setup.chunks for o in read_external(folder, gold)}
    assert tracks == {"a": "gold", "b": "system", "c": "system"}


def test_missing_pairs_count_against_recall_and_are_remarked_on(gold, folder):
    write_wa(folder / "law.wa", gold["law"][:9:-1])
    (outcome,) = read_external(folder, gold)
    assert [pair.id for pair in outcome.counts] == [pair.id for pair in gold["law"]]
    assert pool(outcome.counts).ali_f1 == pytest.approx(2 * 0.75 / 1.75)
    assert outcome.remarks == (
        "law.wa: 10 pairs missing from the system's file, which lowers recall "
        f"(id {', '.join(pair.id for pair in gold['law'][:5])}, ...).",
    )


def test_other_tokens_are_remarked_on(gold, folder):
    first, *rest = gold["law"]
    longer = replace(first, a=replace(first.a, tokens=(*first.a.tokens, "today")))
    write_wa(folder / "law.wa", [longer, *rest])
    assert "1 pair with tokens that differ from gold's" in read_external(folder, gold)[0].remarks[0]


def test_a_file_that_fits_no_test_set_or_the_wrong_one_is_refused(gold, folder, make_gold):
    cases = {
        "not those of any test set": make_gold("sport"),
        "says law, but its sentences are those of news": gold["news"],
        "pair '99' is not in the law test set": [*gold["law"], replace(gold["law"][0], id="99")],
    }
    for message, pairs in cases.items():
        write_wa(folder / "law.wa", pairs)
        with pytest.raises(IstsError, match=rf"law\.wa: .*{message}"):
            read_external(folder, gold)


def test_test_sets_with_the_same_sentences_need_the_name(gold, folder):
    twins = {"first": gold["law"], "second": gold["law"]}
    write_wa(folder / "run.wa", gold["law"])
    with pytest.raises(IstsError, match="fit several test sets"):
        read_external(folder, twins)
    (folder / "run.wa").rename(folder / "run.second.wa")
    assert read_external(folder, twins)[0].setup.test_domain == "second"


def test_two_files_for_one_row_are_refused(gold, folder):
    for name in ("law.wa", "STSint.output.law.wa"):
        write_wa(folder / name, gold["law"])
    with pytest.raises(IstsError, match="are both uwb on law"):
        read_external(folder, gold)


def test_a_malformed_file_is_named_with_its_line(gold, folder):
    (folder / "law.wa").write_text('<sentence id="1" status="">\n<alignment>\n1 <=> 2\n')
    with pytest.raises(IstsError, match=r"law\.wa, line 3"):
        read_external(folder, gold)


def test_a_folder_without_predictions_is_refused(folder):
    (folder / "notes.txt").write_text("")
    cases = {
        folder: "holds no .wa file",
        folder / "no": "does not exist",
        folder / "notes.txt": "is a file",
    }
    for path, message in cases.items():
        with pytest.raises(IstsError, match=message):
            external_digests(path)


def test_digests_follow_the_content_and_not_the_place(gold, folder, tmp_path):
    write_wa(folder / "law.wa", gold["law"])
    before = external_digests(folder)
    (tmp_path / "elsewhere").mkdir()
    moved = folder.rename(tmp_path / "elsewhere" / "uwb")
    assert external_digests(moved) == before
    write_wa(moved / "law.wa", gold["law"][1:])
    assert external_digests(moved) != before
