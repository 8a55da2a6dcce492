"""The commands and their options. Nothing heavy is imported here, so `--help` is instant."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from ists import __version__
from ists.errors import IstsError

if TYPE_CHECKING:
    Commands = argparse._SubParsersAction["_Parser"]

_FORMATS = ".csv, .tsv, .xlsx, .jsonl, .parquet or .html"
_TABLE_HELP = "a CSV, TSV, XLSX, JSON Lines or Parquet file, or - for standard input"
_EXAMPLES = """\
examples:
  ists compare "Two old ferries left late" "Three ferries departed"
  ists batch pairs.csv --out explained.html
  ists grade quiz.xlsx --template key.xlsx
  ists grade quiz.xlsx --answer-key key.xlsx --out grades.xlsx"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise IstsError(f"{message}. See `{self.prog} --help`.")


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    return build_parser().parse_args(argv)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="ists",
        description="How alike two English texts are, and why.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"ists {__version__}")
    commands = parser.add_subparsers(
        dest="command", required=True, title="commands", metavar="COMMAND"
    )
    for add in (_compare, _batch, _grade, _predict, _evaluate):
        add(commands)
    return parser


def _command(commands: "Commands", name: str, summary: str, more: str = "") -> _Parser:
    description = f"{summary[0].upper()}{summary[1:]}. {more}"
    return commands.add_parser(name, help=summary, description=description, allow_abbrev=False)


def _compare(commands: "Commands") -> None:
    parser = _command(commands, "compare", "explain how two texts are alike and how they differ")
    parser.add_argument("a", metavar="A", type=_text, help="the first text, in quotes")
    parser.add_argument("b", metavar="B", type=_text, help="the second text")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--html", metavar="FILE", type=_path, help="also write a page")
    parser.add_argument(
        "--color",
        choices=("auto", "always", "never"),
        default="auto",
        help="auto colours a terminal, unless NO_COLOR is set",
    )
    _model_and_overwrite(parser)


def _batch(commands: "Commands") -> None:
    more = "Every row comes out, in order and with its columns."
    parser = _command(commands, "batch", "explain every pair of texts in a table", more)
    add = parser.add_argument
    add("table", metavar="TABLE", help=_TABLE_HELP)
    add("--out", metavar="FILE", type=_path, required=True, help=f"{_FORMATS}; - prints JSON Lines")
    add("--a", metavar="COLUMN", type=_text, help="the first text's column, by name or number")
    add("--b", metavar="COLUMN", type=_text, help="the second text's column")
    add("--keep-markup", action="store_true", help="compare HTML tags as text, not ignore them")
    _model_and_overwrite(parser)
    _table_options(parser)


def _grade(commands: "Commands") -> None:
    more = "A grade is a suggestion: read the answers that are flagged for review."
    parser = _command(commands, "grade", "suggest grades and feedback for a class's answers", more)
    parser.add_argument("table", metavar="TABLE", help=_TABLE_HELP)
    parser.add_argument("--out", metavar="FILE", type=_path, help=f"a line per answer: {_FORMATS}")
    add = (
        parser.add_argument_group("references (give one)")
        .add_mutually_exclusive_group()
        .add_argument
    )
    add("--reference", metavar="TEXT", type=_text, action="append", default=[],
        help="the model answer; repeat it for several, of which the best counts")  # fmt: skip
    add("--reference-column", metavar="COLUMN", type=_text, action="append", default=[],
        help="the column with each row's model answer; may be repeated")  # fmt: skip
    add("--answer-key", metavar="FILE", help="a table of questions, references and marks")
    add("--template", metavar="FILE", type=_path,
        help="only write an answer key to fill in, with TABLE's questions")  # fmt: skip
    add = parser.add_argument_group("the class").add_argument
    add("--answer", metavar="COLUMN", type=_text, help="the column of answers")
    add("--student", metavar="COLUMN", type=_text, action="append", default=[],
        help="the column that tells students apart; may be repeated")  # fmt: skip
    add("--question-column", metavar="COLUMN", type=_text, help="the column of questions")
    add("--question", metavar="TEXT", type=_text, help="the question, to notice it copied back")
    add("--attempts", choices=("best", "first", "last"), default="best",
        help="which of a student's attempts counts (default: best)")  # fmt: skip
    add("--gradebook", metavar="FILE", type=_path,
        help="a row per student (default: a sheet of an .xlsx, or OUT-gradebook.csv)")  # fmt: skip
    add("--summary", metavar="FILE", type=_path, help="also write every missed point as a table")
    add("--key-sheet", metavar="NAME", type=_text, help="the answer key's sheet in its workbook")
    _model_and_overwrite(parser)
    _table_options(parser)


def _predict(commands: "Commands") -> None:
    parser = _command(commands, "predict", "align the SemEval task's sentence files")
    add = parser.add_argument
    add("first", metavar="SENT1", type=_path, help="a tokenised sentence a line")
    add("second", metavar="SENT2", type=_path, help="their partners, line for line")
    add("--out", metavar="SYSTEM.wa", type=_path, required=True, help="the alignments")
    add("--chunked", action="store_true", help="the lines have [ chunks ] [ in brackets ]")
    _model_and_overwrite(parser)


def _evaluate(commands: "Commands") -> None:
    parser = _command(commands, "evaluate", "score alignments with the task's official metric")
    parser.add_argument("gold", metavar="GOLD.wa", type=_path, help="the right alignments")
    parser.add_argument("system", metavar="SYSTEM.wa", type=_path, help="those to score")
    parser.add_argument("--json", action="store_true", help="print the four figures as JSON")


def _model_and_overwrite(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        default="neural",
        help="neural (the shipped model), baseline, joint, multichunk, or a trained model's folder",
    )
    parser.add_argument("--overwrite", action="store_true", help="replace files that exist")


def _table_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit 2 if any row has an error")
    add = parser.add_argument_group("reading TABLE (all are found unless given)").add_argument
    add("--sheet", metavar="NAME", type=_text, help="the sheet of a workbook")
    add("--header-row", metavar="N", type=_row_number, help="the header's line; 0 if there is none")
    add("--separator", metavar="CHAR", type=_separator, help="such as ; or tab")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1250 or shift_jis")


def _text(value: str) -> str:
    """Under an ASCII locale, Python hands over UTF-8 arguments undecoded."""
    try:
        value.encode("utf-8")
    except UnicodeEncodeError:
        return os.fsencode(value).decode("utf-8", "replace")
    return value


def _path(value: str) -> Path:
    # Path.expanduser raises on Excel's "~$name.xlsx"; and Windows shells leave the ~ to us.
    return Path(os.path.expanduser(value))  # noqa: PTH111


def _row_number(value: str) -> int:
    if not value.isdecimal():
        raise argparse.ArgumentTypeError(f"{value!r} is not a line number")
    return int(value)


def _separator(value: str) -> str:
    separator = "\t" if value.lower() in ("tab", "\\t") else value
    if len(separator) != 1 or separator in '"\r\n':
        raise argparse.ArgumentTypeError("give one character, or the word tab")
    return separator
