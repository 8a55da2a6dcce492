"""`compare`, `predict` and `evaluate`, and how the command behaves as a process."""

import json
import os
import re
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest

import ists as library
from ists.cli.parser import parse
from ists.study.formats.wa import read_wa
from ists.systems import loading

A, B = "The café has two cats", "The café has three cats"
COMMAND = [sys.executable, "-m", "ists"]
BASELINE = ["--model", "baseline"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and terminals")


def test_compare_prints_the_texts_the_links_and_the_explanation(ists):
    expected = library.compare(A, B)
    out = ists("compare", A, B).out
    assert all(part in out for part in (A, B, "same (5)", expected.explanation))
    assert f"Similarity {expected.similarity:.1f} of 5" in out
    assert out.startswith("Conflict. ")
    assert "\x1b" not in out
    assert json.loads(ists("compare", A, B, "--json").out) == expected.to_dict()


def test_the_context_reaches_the_model(ists, save, monkeypatch):
    asked, compare_many = [], library.Model.compare_many

    def noting(self, pairs, *rest, **options):
        return compare_many(self, (asked.append(pair) or pair for pair in pairs), *rest, **options)

    monkeypatch.setattr(library.Model, "compare_many", noting)
    question = "How many cats does the café have?"
    ists("compare", A, B, "--context", question)
    # The third column of running text is no rival to the other two, once it is the context.
    save("in.csv", [["asked", "then", "now"], [question, A, B], [" ", A, B]])
    ists("batch", "in.csv", "--out", "-", "--context", "asked")
    library.compare_frame(pd.read_csv("in.csv")[:1], context="asked")
    assert asked == [(A, B, question), (A, B, question), (A, B, None), (A, B, question)]


def test_colour_only_adds_to_the_plain_text(ists):
    coloured = ists("compare", A, B, "--color", "always").out
    assert "\x1b[4;32m" in coloured
    assert re.findall(r"\x1b\[1;7m(.*?)\x1b", coloured) == ["two", "three"]
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == ists("compare", A, B).out


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_a_terminal_gets_colour_unless_no_color_is_set(ists, monkeypatch, no_color, coloured):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", no_color)
    assert ("\x1b[" in ists("compare", A, B).out) == coloured


def test_text_never_becomes_a_terminal_escape(ists, save):
    text = "Red \x1b[31m alert \x9b2J \x07 \u202e here"
    save("in.csv", [[text, "b", "c"], [text] * 3])
    outcomes = [
        ists("compare", text, B),
        ists("compare", text, B, "--json"),
        ists("batch", "in.csv", "--out", "-", status=2),
        ists("grade", "answers.csv", "--reference", text, "--out", "out.csv"),
    ]
    for outcome in outcomes:
        assert "alert" in outcome.out + outcome.err
        assert not set("\x1b\x9b\x07\u202e") & set(outcome.out + outcome.err)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["compare", "", B], "empty"),
        (["compare", A], "required"),
        (["compare", A, B, "--js"], "--js"),
        (["compare", A, B, "--model", "absent"], "baseline"),
        (["batch", "absent.csv", "--out", "out.csv"], "absent.csv"),
        (["batch", "pairs.csv", "--out", "out.csv", "--separator", "ab"], "one character"),
        (["batch", "pairs.csv", "--out", "out.csv", "--header-row", "x"], "--header-row can't"),
        (["grade", "answers.csv", "--out", "out.csv", "--summary", "out.csv"], "two outputs"),
        (["evaluate", "absent.wa", "absent.wa"], "absent.wa"),
        (["predict", "pairs.csv", "key.csv", "--out", "out.wa"], "a line for each pair"),
    ],
)
def test_bad_input_exits_2_with_one_message(ists, arguments, message):
    outcome = ists(*arguments, status=2)
    assert (outcome.out, outcome.err.count("\n")) == ("", 1)
    assert message in outcome.err


def test_predictions_are_scored_and_mismatches_are_told(ists, folder):
    def predict(name, first, second):
        (folder / "1.txt").write_text(first)
        (folder / "2.txt").write_text(second)
        ists("predict", "1.txt", "2.txt", "--chunked", "--out", name)

    predict("gold.wa", "[ A cat ] [ sat ]\n[ Dogs ] [ bark ]\n", "[ A cat ] [ ran ]\n[ Dogs ]\n")
    predict("less.wa", "[ A cat ] [ slept ]\n", "[ A cat ] [ ran ]\n")
    assert read_wa(folder / "gold.wa")[0].links[0].a == (0, 1)
    same = ists("evaluate", "gold.wa", "gold.wa")
    assert (same.out.count("1.0000"), same.err) == (4, "")
    less = ists("evaluate", "gold.wa", "less.wa", "--json")
    keys = ["ali_f1", "type_f1", "score_f1", "type_score_f1"]
    assert json.loads(less.out) == pytest.approx(dict.fromkeys(keys, 0.8))
    assert re.search(r"1 pair missing .*id 2.*\n.*1 pair with tokens that differ .*id 1", less.err)


def test_the_default_model_and_its_help_are_the_loaders(monkeypatch, capsys):
    monkeypatch.setattr(loading, "DEFAULT_SYSTEM", "joint")
    assert parse(["compare", A, B]).model == "joint"
    with pytest.raises(SystemExit):
        parse(["batch", "--help"])
    assert "(default: joint)" in " ".join(capsys.readouterr().out.split())


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "ists", *arguments]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    return {line.split("|")[-1].strip() for line in lines}


@pytest.mark.slow
def test_help_and_a_csv_run_import_only_what_they_need(folder):
    heavy = {"pandas", "pyarrow", "openpyxl", "xlsxwriter", "jinja2"}
    helping = imported_by("--help")
    assert "ists.cli.parser" in helping
    assert not helping & {*heavy, "numpy", "ists.systems"}
    assert not imported_by("batch", "pairs.csv", "--out", "out.csv", *BASELINE) & heavy


@pytest.mark.slow
def test_an_ascii_terminal_gets_readable_text_and_exact_json():
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    command = [*COMMAND, "compare", A + " 😀", B, *BASELINE]
    plain = subprocess.run(command, env=ascii_only, capture_output=True, check=True).stdout
    assert b'"two"' in plain
    printed = subprocess.run([*command, "--json"], env=ascii_only, capture_output=True).stdout
    assert json.loads(printed)["a"] == A + " 😀"


@pytest.mark.slow
@posix
def test_standard_input_streams_to_a_reader_that_leaves_early():
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "batch", "-", "--out", "-", *BASELINE], **pipes) as process:
        process.stdin.write(("a\tb\n" + f"{A}\t{B}\n" * 2000).encode())
        process.stdin.close()
        assert json.loads(process.stdout.readline())["a"] == A
        process.stdout.close()
        assert process.stderr.read() == b"Comparing 'a' with 'b'.\n"
    assert process.returncode == 141


@posix
def test_a_killed_run_leaves_no_file(save, folder):
    save("in.csv", [["a", "b"], *[[A, B]] * 50_000])
    before = set(folder.iterdir())
    command = [*COMMAND, "batch", "in.csv", "--out", "out.csv", *BASELINE]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while process.poll() is None and not list(folder.glob("*.partial")):
            time.sleep(0.02)
        process.send_signal(signal.SIGTERM)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 143
    assert set(folder.iterdir()) == before


SWALLOWS_AN_EXIT = """
import contextlib, signal, sys, time
from ists.cli import compare, main

def swallowing(arguments):
    with contextlib.suppress(SystemExit):
        signal.raise_signal(signal.SIGTERM)
    for _ in range(1000):
        time.sleep(0.01)

compare.compare, main._SECONDS_TO_UNWIND = swallowing, 0.5
sys.exit(main.main(["compare", "a", "b"]))
"""


@pytest.mark.slow
@posix
def test_a_kill_that_a_library_swallows_still_ends_the_run():
    assert subprocess.run([sys.executable, "-c", SWALLOWS_AN_EXIT]).returncode == 143
