import csv
import re
from statistics import fmean, stdev

import pytest

from ists.study.evaluation.metric import METRICS, score
from ists.study.formats.wa import read_wa
from ists.study.runs import Run

IDS = ["system", "chunks", "train_domain", "sentence_domain", "test_domain"]


def text(report, name):
    return (report[0] / name).read_text(encoding="utf-8")


def csv_rows(report, name):
    return list(csv.DictReader(text(report, name).splitlines()))


def test_results_start_with_the_promised_columns_and_have_each_row_once(full_report):
    rows = csv_rows(full_report, "results.csv")
    assert list(rows[0])[:10] == [*IDS, *METRICS, "predictions"]
    assert list(rows[0]) == full_report[1]["results"].column_names
    assert len({tuple(row[name] for name in IDS) for row in rows}) == len(rows) == 15


def test_each_figure_can_be_had_again_from_its_predictions(full_report, full_study):
    for row in csv_rows(full_report, "results.csv") + csv_rows(full_report, "variants.csv"):
        predictions = read_wa(full_report[0] / row["predictions"])
        for metric, value in (
            score(full_study.gold[row["test_domain"]], predictions).to_dict().items()
        ):
            assert float(row[f"{metric}_low"]) < float(row[metric]) < float(row[f"{metric}_high"])
            assert float(row[metric]) == value


def test_a_row_is_the_lowest_seed_and_every_seed_is_a_variant(full_report):
    tables = {name: table.to_pylist() for name, table in full_report[1].items()}
    wanted = ["joint", "gold", "headlines", "", "headlines"]
    (row,) = (row for row in tables["results"] if [row[name] for name in IDS] == wanted)
    assert row["seed"] == 1
    variants = {(v["variant"], v["seed"]): v["ali_f1"] for v in tables["variants"]}
    assert variants.keys() == {("", 1), ("", 2), ("unrounded", 1)}
    (seeds,) = tables["seeds"]
    both = [variants["", 1], variants["", 2]]
    assert (seeds["ali_f1_mean"], seeds["ali_f1_sd"]) == pytest.approx((fmean(both), stdev(both)))


def test_published_figures_stand_only_beside_the_runs_that_they_are_of(full_report):
    published = {
        tuple(row[name] for name in IDS): row["published_type_score_f1"]
        for row in csv_rows(full_report, "results.csv")
    }
    assert published["joint", "gold", "headlines", "headlines", "headlines"] == "0.6948"
    assert published["baseline", "gold", "", "", "answers-students"] == ""
    assert published["multichunk", "system", "all", "", "headlines"] == ""


def test_table_3_has_the_papers_eight_rows_in_its_order(full_report):
    lines = text(full_report, "tables/across-domains.md").splitlines()
    last_cells = [
        line.split("|")[-2].strip() for line in lines if re.match(r"\| (head|imag)", line)
    ]
    paper = "0.6776 0.6347 0.5989 0.5854 0.6411 0.6793 0.6274 0.6445"
    assert " ".join(last_cells) == paper


def test_the_papers_other_figures_stand_beside_ours(full_report):
    page = text(full_report, "report.html")
    for published in ("0.7865", "0.8130", "572 of 756", "0.7635", "0.9875", "gives 0.95"):
        assert published in page
    thresholds = " ".join(text(full_report, "tables/thresholds.md").split())
    assert "| the paper's | 0.30 | 0.30 | 0.70 |" in thresholds
    assert "35 of the 40 answers-students test pairs share a sentence" in page
    assert "headlines test pairs share" not in page


def test_a_users_domain_that_is_called_headlines_gets_no_published_figure(make_study, report_of):
    report = report_of(make_study({Run("baseline", "gold", "", "", "headlines"): 0.5}))
    for name in ("results.csv", "summary.txt", "report.html"):
        assert "0.5461" not in text(report, name)
        assert "not a benchmark" not in text(report, name)


@pytest.mark.slow
def test_the_same_study_gives_the_same_bytes(full_report, full_study, report_of):
    def content(folder):
        return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}

    again = report_of(full_study)
    assert content(again[0]) == content(full_report[0])
    assert again[1] == full_report[1]


def test_the_summary_fits_a_terminal_and_holds_no_escape(full_report, awkward_report):
    for report in (full_report, awkward_report):
        summary = text(report, "summary.txt")
        assert max(map(len, summary.splitlines())) <= 100
        assert "\x1b" not in summary
    assert text(awkward_report, "summary.txt").count("x") >= 90
    summary = text(full_report, "summary.txt")
    assert summary.isascii()
    assert re.search(
        r"\npublished: joint D_A \+ D_S +0\.9235 +0\.7281 +0\.8591 +0\.6948\n", summary
    )


def test_sample_figures_are_marked_wherever_they_show(awkward_report):
    folder, tables = awkward_report
    for path in (
        *folder.glob("tables/*"),
        *folder.glob("findings/*"),
        folder / "summary.txt",
        folder / "results.csv",
    ):
        assert "not a benchmark" in " ".join(path.read_text(encoding="utf-8").split()), path.name
    notes = [note for table in tables.values() for note in table["note"].to_pylist()]
    assert set(notes) == {"Sample corpus: not a benchmark."}


def test_names_stay_text_in_spreadsheets_markdown_and_latex(awkward_report):
    assert csv_rows(awkward_report, "results.csv")[0]["test_domain"].startswith("'=1+1")
    assert r"\<b\>R\&D\|\$x_1\$" in text(awkward_report, "tables/gold-chunks.md")
    latex = text(awkward_report, "tables/gold-chunks.tex")
    assert r"$<$b$>$R\&D$|$\$x\_1\$ 100\%" in latex
    assert r"new\_one &" in latex


def test_every_latex_row_has_all_of_its_columns(full_report):
    for path in full_report[0].glob("tables/*.tex"):
        latex = path.read_text(encoding="utf-8")
        columns = len(re.search(r"\\begin\{tabular\}\{(\w+)\}", latex)[1])
        for row in (line for line in latex.splitlines() if line.endswith(r"\\")):
            assert row.count(" & ") + 1 == columns, row


def test_names_that_differ_only_in_case_keep_their_own_predictions(make_study, report_of):
    runs = {
        Run("Theirs", "gold", "", "", "law"): 0.1,
        Run("theirs", "gold", "", "", "law"): 0.9,
    }
    names = report_of(make_study(runs))[1]["results"]["predictions"].to_pylist()
    assert len({name.casefold() for name in names}) == 2


def test_the_strongest_features_are_the_largest_either_way(full_report):
    rows = [r for r in full_report[1]["strongest_features"].to_pylist() if "images" in r["model"]]
    assert [r["feature"] for r in rows] == [*(f"feature_{n}" for n in range(19, 11, -1)), "antonym"]
