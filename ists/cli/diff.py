"""`ists diff`: two versions of a document."""

import argparse
import shutil
import sys

from ists.api import load
from ists.cli import console
from ists.cli.destinations import check_destination, destination
from ists.documents.diffing import diff_sources
from ists.documents.reading import read_document
from ists.documents.terminal import draw
from ists.tables.writing import json_lines

_LONGEST_LINE = 100


def run(arguments: argparse.Namespace) -> int:
    paths = [arguments.old, arguments.new]
    if arguments.html:
        check_destination(arguments.html, paths, arguments.overwrite, (".html", ".htm"))
    old, new = (read_document(path, arguments.encoding) for path in paths)
    found = diff_sources(load(arguments.model, glossary=arguments.glossary), old, new)
    result = found.to_dict()
    if arguments.html:
        from ists.documents.redline import write_redline

        with destination(arguments.html, arguments.overwrite) as scratch:
            write_redline(scratch, result, found.passages, (paths[0].name, paths[1].name))
    console.warn(found.warnings)
    if arguments.json:
        console.show_json(json_lines([result]))
    else:
        columns = min(_LONGEST_LINE, shutil.get_terminal_size().columns)
        width = columns if sys.stdout.isatty() else None
        colour = console.wants_colour(arguments.color)
        print(draw(result, everything=arguments.all, colour=colour, width=width))
    if arguments.html:
        console.tell(f"Wrote {arguments.html}.")
    return int(found.meaning_changed)
