"""`ists compare` and `ists diff`: two texts, or two versions of a document."""

import argparse
import os
import shutil
import sys
from collections.abc import Callable
from functools import partial

from ists.api import load
from ists.atomic import destination
from ists.cli import console
from ists.cli.files import check_destination
from ists.rendering.segments import Plain
from ists.rendering.terminal import draw
from ists.tables.writing import json_lines

_LONGEST_LINE = 100
_PAGE_SUFFIXES = (".html", ".htm")
_NAMES_OF_FILES = (
    "Both texts are names of files, and it is the names that are compared. "
    "To compare what is in the files, use `ists diff`."
)


def compare(arguments: argparse.Namespace) -> None:
    if arguments.html:
        check_destination(arguments.html, [], arguments.overwrite, _PAGE_SUFFIXES)
    if all(map(os.path.isfile, (arguments.a, arguments.b))):
        console.warn([_NAMES_OF_FILES])
    model = load(arguments.model, glossary=arguments.glossary)
    result = model.compare(arguments.a, arguments.b, context=arguments.context).to_dict()
    if arguments.html:
        from ists.rendering.html import write_pair_page

        with destination(arguments.html, arguments.overwrite) as scratch:
            write_pair_page(scratch, result)
    _show(arguments, result, draw)


def diff(arguments: argparse.Namespace) -> int:
    # The readers of documents are imported only here, so that `compare` starts sooner.
    from ists.documents import display
    from ists.documents.changes import ANY, failing_kinds, fails
    from ists.documents.diffing import diff_sources
    from ists.documents.reading import read_documents

    paths = [arguments.old, arguments.new]
    kinds = failing_kinds(arguments.fail_on or [ANY])
    if arguments.html:
        check_destination(arguments.html, paths, arguments.overwrite, _PAGE_SUFFIXES)
    old, new = read_documents(*paths, encoding=arguments.encoding)
    edits = diff_sources(load(arguments.model, glossary=arguments.glossary), old, new)
    result = edits.to_dict()
    if arguments.html:
        with destination(arguments.html, arguments.overwrite) as scratch:
            display.write_redline(scratch, result, edits.passages, display.names_of(*paths))
    _show(arguments, result, partial(display.draw, everything=arguments.all))
    failed = sum(fails(change, kinds) for change in edits.changes)
    if arguments.fail_on:
        total = console.counted(len(edits.changes), "change")
        console.tell(f"{failed:,} of {total} failed --fail-on {','.join(arguments.fail_on)}.")
    return int(failed > 0)


def _show(arguments: argparse.Namespace, result: Plain, render: Callable[..., str]) -> None:
    console.warn(result["warnings"])
    if arguments.json:
        console.show_json(json_lines([dict(result)]))
    else:
        columns = min(_LONGEST_LINE, shutil.get_terminal_size().columns)
        width = columns if sys.stdout.isatty() else None
        print(render(result, colour=console.wants_colour(arguments.color), width=width))
    if arguments.html:
        console.tell(f"Wrote {arguments.html}.")
