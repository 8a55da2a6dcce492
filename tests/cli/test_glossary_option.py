"""`--glossary` gives one answer in every command."""

import json

import pytest

import ists as library

GLOSSARY = ("--glossary", "glossary.toml", "--model", "deep")
REFERENCE = "Acme sends a refund for TCK-17."


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("The Supplier sends a refund for TCK-98.", True),
        ("Acme sends a reimbursement for TCK-17.", False),
    ],
)
def test_every_command_follows_it_and_says_so(ists, save, records, folder, text, same):
    compared = json.loads(ists("compare", REFERENCE, text, "--json", *GLOSSARY).out)
    assert (compared["verdict"] == "same") == same
    note = compared["glossary"][0]

    save("in.csv", [["student", "reference", "answer"], ["Ann", REFERENCE, text]])
    gate = ("--out", "-", "--fail-on", "any")
    assert note in ists("batch", "in.csv", *gate, *GLOSSARY, status=int(not same)).out

    (folder / "old.txt").write_text(REFERENCE)
    (folder / "new.txt").write_text(text)
    diffed = ists("diff", "old.txt", "new.txt", "--all", *GLOSSARY, status=int(not same))
    assert note in diffed.out
    assert library.diff(REFERENCE, text, glossary="glossary.toml").meaning_changed != same

    ists("grade", "in.csv", "--reference", REFERENCE, "--out", "out.jsonl", *GLOSSARY)
    (line,) = records("out.jsonl")
    assert (line["grade"] == 5 and not line["needs_review"]) == same
    assert note in line["feedback"]
    assert library.grade(text, REFERENCE, glossary="glossary.toml").grade == line["grade"]


@pytest.mark.parametrize("command", ["compare", "diff", "batch", "grade", "review"])
def test_a_bad_one_stops_a_command_before_any_work(ists, folder, command):
    (folder / "bad.toml").write_text("\nignore = ['.*']")
    assert "bad.toml, line 2" in ists(command, "--glossary", "bad.toml", status=2).err
    assert "can't be read" in ists(command, "--glossary", "absent.toml", status=2).err
