"""Tables, lists, code and notes: what is a change in them, and what is not."""

import pytest

PLANS = "## Basic\n\n{}\n\n## Full\n\n{}\n"
TABLE = "| Plan | Fee | Seats |\n|-|-|-|\n| Solo | 9 | 1 |\n| Team | 30 | 5 |\n| Firm | 90 | 20 |\n"
SPANS = (
    "<table><tr><th rowspan=2>Room<th colspan=2>Summer<th colspan=2>Winter"
    "<tr><th>Day<th>Week<th>Day<th>Week<tr><td>Attic<td>{}<td>70<td>{}<td>70</table>"
)
STRUCK = "<style>.was {{ text-decoration: line-through }}</style><p>It is <b class={}>not</b> free."
COLUMNS = "Item    Debit    Credit\n-----------------------\nRent    {:<9}{}"
NOTES = "Heating is included.{} Parking is included.{}\n\n[^a]: Only in winter."


@pytest.mark.parametrize(
    ("suffix", "old", "new", "explanation"),
    [
        ("md", TABLE, TABLE.replace("| 30 | 5", "| 5 | 30"), "“30” became “5” at “Team, Fee”"),
        (
            "txt",
            TABLE,
            TABLE.replace("| 30 | 5", "| | 30"),
            "old version gives a number: “30” at “Team, Fee”",
        ),
        ("md", TABLE, TABLE.replace("Seats", "Days"), "“Seats” became “Days”"),
        (
            "html",
            SPANS.format(12, ""),
            SPANS.format("", 12),
            "new version gives a number: “12” at “Attic, Winter, Day”",
        ),
        ("csv", "a;in;out\nRent;1,5;\n", 'a,in,out\nRent,,"1,5"\n', "“1,5” at “Rent, out”"),
        ("json", '{"a": {"fee": 5, "cap": 7}}', '{"a": {"cap": 7, "fee": 6}}', "“5” became “6”"),
        ("html", STRUCK.format("now"), STRUCK.format("was"), "old version has a denial: “not”"),
        ("md", NOTES.format("[^a]", ""), NOTES.format("", "[^a]"), "now stands under “Parking"),
        ("md", "- [ ] Sign it\n- [ ] Post it", "- [x] Sign it\n- [ ] Post it", "Sign it: off → on"),
        ("md", 'Run `rm "$f"` now.', "Run `rm $f` now.", "In code"),
        ("md", "Write <title> here.", "Write <link> here.", "link"),
        ("txt", "```\nsave()\nquit()\n```", "```\nquit()\nsave()\n```", "order has changed"),
        ("py", "if x:\n    a()\n    b()", "if x:\n    a()\nb()", "indentation"),
        (
            "md",
            "- Banned\n  - Cats\n  - Fish",
            "- Banned\n  - Cats\n- Fish",
            "stood under “Banned”",
        ),
        ("html", "<p>Wi-Fi <i class=fa-check></i>", "<p>Wi-Fi <i class=fa-ban></i>", "an icon"),
        ("html", "<p>A <img src=x> or B", "<p>A or B <img src=x>", "picture"),
        ("html", "<select><option selected>5<option>9", "<select><option>5<option selected>9", "9"),
        ("txt", COLUMNS.format(500, ""), COLUMNS.format("", 500), "to under “Credit”"),
        ("txt", "A\tIn\tOut\nRent\t5\t", "A\tIn\tOut\nRent\t\t5", "to under “Out”"),
        ("txt", "for x in y:\n  a(x)\n  b(x)", "for x in y:\n  a(x)\nb(x)", "indentation"),
        ("md", "Repairs\n\n+ 500 pounds", "Repairs\n\n- 500 pounds", "+"),
        ("json", '{"id": "1"}', '{"id": 1}', '“"1"” became “1” at “id”'),
        ("html", "<p>It is 10<sup><b>5</b></sup>.", "<p>It is 105.", "“10⁵” became “105”"),
    ],
    ids=range(23),
)
def test_one_change_is_told_once(told, suffix, old, new, explanation):
    (change,) = told(suffix, old, new)
    assert change.startswith("changed") and explanation in change


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        ("md", TABLE, "\n".join(TABLE.splitlines()[n] for n in (0, 1, 4, 2, 3))),
        ("csv", "id,tag\n1,x\n1,y\n2,x\n", "tag;id\r\nx;2\r\ny;1\r\nx;1\r\n"),
        ("json", '{"fee": 5, "cap": 7}', '{\n "cap": 7,\n "fee": 5\n}'),
        ("md", PLANS.format("Sold out", "In stock"), "## Full\n\nIn stock\n\n## Basic\n\nSold out"),
        (
            "md",
            "A.[^1] B.[^2]\n\n[^1]: One.\n[^2]: Two.",
            "A.[^y] B.[^x]\n\n[^x]: Two.\n[^y]: One.",
        ),
        ("md", "See [us](https://a.org).", "See [us][1].\n\n[1]: https://a.org/"),
        ("md", "1. Wash.\n1. Dry.", "1) Wash.\n2) Dry."),
        (
            "html",
            "<p>On the 1st, <s>not</s> pay.",
            "<div class=x><b>On</b> the 1<sup>st</sup>, pay.",
        ),
    ],
    ids=range(8),
)
def test_another_arrangement_is_no_change_of_meaning(told, suffix, old, new):
    assert {change.partition(":")[0] for change in told(suffix, old, new)} <= {"moved"}


def test_an_asterisk_beside_emphasis_is_kept(told):
    assert told("txt", "Pass *one* (char *) to it.", "Pass *one* (char) to it.") != []
    assert told("txt", "Take *all* of lib/*", "Take all of lib/*") == []


def test_a_sentence_is_judged_under_its_new_heading(told):
    rule, other = "Storage of 50 GB is included.", "Call us. We answer by day. Write to us."
    old = f"## Free plan\n\n{other}\n\n{rule}\n\n## Paid plan\n\nBills come monthly. Pay by card."
    (change,) = told("md", old, old.replace(f"{rule}\n\n", "") + f"\n\n{rule}")
    assert change == "changed: It stood under “Free plan”, and now stands under “Paid plan”."


def test_a_label_stays_one_when_its_neighbours_go(told):
    ends = "# 1. Services\n\nWe host.\n\n{}# 3. Law\n\nEnglish law applies."
    changes = told("md", ends.format("# 2. Pets\n\nCats are fine.\n\n"), ends.format(""))
    assert [change.partition(":")[0] for change in changes] == ["removed"] * 2


def test_a_heading_that_is_added_or_edited_is_told_for_itself_alone(told):
    old = "## Allowed\n\n- Cats\n- Dogs\n- Goats\n- Pigs"
    assert len(told("md", old, old.replace("Allowed", "Not allowed"))) == 1
    assert len(told("md", old, old.replace("- Goats", "\n## Banned\n\n- Goats"))) == 1
