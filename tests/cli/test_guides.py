"""The guides' examples run as written, with the shipped model, and the reference is complete."""

import doctest
import re
import shlex
import shutil
import textwrap
from pathlib import Path

import pytest

from ists.cli.main import main

DOCS = Path(__file__).parents[2] / "docs"
BLOCK = re.compile(r"^ *```(sh|python)\n(.*?)^ *```", re.MULTILINE | re.DOTALL)
REFERENCE = {
    "compare": "comparing.md",
    "diff": "documents.md",
    "batch": "tables.md",
    "grade": "teachers.md",
    "predict": "extending.md",
    "evaluate": "extending.md",
}


@pytest.mark.slow
@pytest.mark.parametrize("page", sorted({"../README.md", "engineers.md", *REFERENCE.values()}))
def test_the_examples_run(folder, page):
    shutil.copytree(DOCS / "examples", folder / "docs/examples")
    # The study's tests run the example of a new system, inside a copy of the source.
    text = (DOCS / page).read_text("utf-8").partition("## Adding a system")[0]
    blocks = BLOCK.findall(text)
    assert blocks
    names = {}
    for language, code in blocks:
        if language == "python":
            exec(textwrap.dedent(code), names)
            continue
        for line in code.splitlines():
            command, _, status = line.partition("  # exits ")
            program, *arguments = shlex.split(command)
            assert (program, main(arguments)) == ("ists", int(status or 0)), arguments


@pytest.mark.slow
@pytest.mark.parametrize("page", ["comparing.md", "tables.md", "documents.md"])
def test_the_python_sessions_run(folder, page):
    failed, attempted = doctest.testfile(str(DOCS / page), module_relative=False, encoding="utf-8")
    assert attempted and not failed


@pytest.mark.parametrize("command", REFERENCE)
def test_every_option_is_in_the_reference(command, capsys):
    with pytest.raises(SystemExit):
        main([command, "--help"])
    options = set(re.findall(r"^  (--[a-z-]+)", capsys.readouterr().out, re.MULTILINE))
    assert options
    pages = ["comparing.md", REFERENCE[command]]  # the first has the options that they share
    text = "".join((DOCS / page).read_text("utf-8") for page in pages)
    assert options <= set(re.findall(r"(?<![\w-])--[a-z-]+", text))


def test_the_architecture_names_files_that_exist():
    text = (DOCS / "architecture.md").read_text("utf-8")
    paths = re.findall(r"`(\w+/[\w/]+(?:\.py)?)`", text)
    roots = DOCS.parent, DOCS.parent / "ists"
    assert paths and [path for path in paths if not any((x / path).exists() for x in roots)] == []


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "page", sorted([*DOCS.glob("*.md"), *DOCS.parent.glob("*.md")]), ids=lambda page: page.name
)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)
