import json
import os
import subprocess
import sys

import pytest

OLD = "Rent is due monthly.\nThe deposit is 900 pounds.\nPets, too, are welcome.\n"


@pytest.fixture(autouse=True)
def versions(folder):
    (folder / "a.txt").write_text(OLD)
    (folder / "b.txt").write_text(OLD.replace(",", ""))
    more = "Keys stay\x1b[2J here. Bins go out.\n"
    (folder / "c.txt").write_text(OLD.replace(",", "").replace("900", "950") + more)


def test_the_terminal_shows_changes_of_meaning_and_counts_the_rest(ists):
    assert ists("diff", "a.txt", "c.txt", status=1).out.splitlines() == [
        "Changed, old line 2, new line 2 (high importance)",
        "  The numbers differ: “900 pounds” became “950 pounds”.",
        "  - The deposit is [-900-] pounds.",
        "  + The deposit is {+950+} pounds.",
        "",
        "Added, new line 4 (medium importance)",
        "  + Keys stay\\x1b[2J here.",
        "  + Bins go out.",
        "",
        "The meaning has changed: 1 changed and 2 added. With the same meaning: 1 reworded, "
        "which --all shows.",
    ]


def test_many_changes_are_led_by_those_that_matter_most(ists, folder):
    text = "# Lease\n\nLast updated: {} 2024\n\n## Rent\n\nYou must pay {}.\n\n## Pets\n\nAsk us.{}"
    (folder / "a.md").write_text(text.format("May", 900, ""))
    (folder / "b.md").write_text(text.format("June", 950, " Cats are welcome."))
    assert ists("diff", "a.md", "b.md", status=1).out.splitlines()[:6] == [
        "The meaning has changed: 2 changed and 1 added.",
        "",
        "What matters most",
        "  * Lease › Rent: “You must pay [900 → 950].”",
        "  * Lease › Pets: Added: “Cats are welcome.”",
        "  And 1 more of low importance.",
    ]


def test_fail_on_takes_kinds_of_change_and_of_difference(ists):
    assert "0 of 4 changes" in ists("diff", "a.txt", "c.txt", "--fail-on", "removed,unread").err
    assert "1 of 4 changes" in ists("diff", "a.txt", "c.txt", "--fail-on", "number", status=1).err
    ists("diff", "a.txt", "b.txt", "--fail-on", "reworded", status=1)
    assert "'numbr'" in ists("diff", "a.txt", "b.txt", "--fail-on", "numbr", status=2).err


@pytest.mark.parametrize(
    ("added", "status"), [("It costs £5.", 1), ("Ten may stay.", 1), ("2. No one may stay.", 0)]
)
def test_fail_on_number_catches_a_figure_that_comes_or_goes(ists, folder, added, status):
    (folder / "d.txt").write_text(f"{OLD}\n{added}")
    ists("diff", "a.txt", "d.txt", "--fail-on", "number", status=status)
    ists("diff", "d.txt", "a.txt", "--fail-on", "number", status=status)


def test_a_rewording_exits_0(ists):
    assert ists("diff", "a.txt", "a.txt").out == "No changes.\n"
    assert "Reworded, old line 3" in ists("diff", "a.txt", "b.txt", "--all").out


def test_json_has_everything_and_the_page_is_written_too(ists, folder):
    found = json.loads(ists("diff", "a.txt", "c.txt", "--json", "--html", "r.html", status=1).out)
    assert [each["kind"] for each in found["changes"]] == ["changed", "reworded", "added", "added"]
    assert "<ins>950</ins>" in (folder / "r.html").read_text("utf-8")


def test_a_file_that_is_new_to_git_is_all_added(ists):
    assert "3 added" in ists("diff", os.devnull, "a.txt", status=1).out


@pytest.mark.parametrize(("name", "message"), [("gone.txt", "no such file"), (".", "a folder")])
def test_bad_input_exits_2(ists, name, message):
    assert message in ists("diff", "a.txt", name, status=2).err


def test_compare_points_to_diff_for_files_and_long_texts(ists):
    assert "`ists diff`" in ists("compare", "a.txt", "b.txt").err
    assert "`ists diff`" in ists("compare", "word " * 2001, "b.txt", status=2).err
    assert not ists("compare", "a.txt", "some words").err


def test_the_gate_resolves_after_a_bare_import():
    subprocess.run(
        [sys.executable, "-c", "import ists; ists.testing.assert_same_meaning"], check=True
    )
