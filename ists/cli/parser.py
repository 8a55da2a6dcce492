"""The commands and their options. Nothing heavy is imported here, so `--help` is instant."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from ists import __version__
from ists.errors import IstsError

if TYPE_CHECKING:
    from ists.comparing.glossary import Glossary

    Commands = argparse._SubParsersAction["Parser"]

_EXAMPLES = """\
examples:
  ists compare "Two old ferries left late" "Three ferries departed"
  ists diff old.docx new.docx --html redline.html
  ists batch pairs.csv --out explained.html
  ists grade quiz.xlsx --template key.xlsx
  ists grade quiz.xlsx --answer-key key.xlsx --out grades.xlsx"""


_FORMATS = ".csv, .tsv, .xlsx, .jsonl, .parquet or .html"
_TABLE_HELP = "a CSV, TSV, XLSX, JSON, JSON Lines or Parquet file, or - for standard input"


class Parser(argparse.ArgumentParser):
    model_option: argparse.Action | None = None

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        if self.model_option:  # only now, since `ists --help` has no need of the systems
            from ists.systems import system_names
            from ists.systems.loading import DEFAULT_SYSTEM

            choices = f"{', '.join(system_names())}, or a trained model's folder"
            self.model_option.default = DEFAULT_SYSTEM
            self.model_option.help = f"{choices} (default: {DEFAULT_SYSTEM})"
        return super().parse_known_args(args, namespace)

    def error(self, message: str) -> NoReturn:
        raise IstsError(f"{message}. See `{self.prog} --help`.")


def parse(argv: Sequence[str] | None) -> argparse.Namespace:
    """The options, and under `run` the name of the function that carries out the command."""
    parser = Parser(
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
    for add in (_compare, _diff, _batch, _grade, _review, _predict, _evaluate):
        add(commands)
    return parser.parse_args(argv)


def _compare(commands: "Commands") -> None:
    parser = _command(
        commands, "compare:compare", "explain how two texts are alike and how they differ"
    )
    parser.add_argument("a", metavar="A", type=_text, help="the first text, in quotes")
    parser.add_argument("b", metavar="B", type=_text, help="the second text")
    under = "the question or heading that both stand under"
    parser.add_argument("--context", metavar="TEXT", type=_text, help=under)
    _outputs(parser)


def _diff(commands: "Commands") -> None:
    summary = "find the edits between two documents that change the meaning"
    more = "It exits 1 if something was added, removed or changed."
    parser = _command(commands, "compare:diff", summary, more)
    add = parser.add_argument
    add("old", metavar="OLD", type=_path, help="text, Markdown, HTML, DOCX, PDF, CSV, JSON or code")
    add("new", metavar="NEW", type=_path, help="its next version")
    add("--all", action="store_true", help="also show what was only reworded or moved")
    failing = "exit 1 only for these kinds of change or of difference, such as removed,number"
    add("--fail-on", metavar="KIND,...", action="append", help=failing)
    add("--encoding", metavar="NAME", help="of text files, if it is not found: cp1250")
    _outputs(parser)


def _outputs(parser: Parser) -> None:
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
    parser = _command(commands, "batch:batch", "explain every pair of texts in a table", more)
    add = parser.add_argument
    add("table", metavar="TABLE", help=_TABLE_HELP)
    add("--out", metavar="FILE", type=_path, required=True, help=f"{_FORMATS}; - prints JSON Lines")
    first = "the first text's column, by name or number; repeat it for several references"
    add("--a", metavar="COLUMN", type=_text, action="append", default=[], help=first)
    add("--b", metavar="COLUMN", type=_text, help="the second text's column")
    add("--context", metavar="COLUMN", type=_text, help="the column of questions or headings")
    add("--keep-markup", action="store_true", help="compare HTML tags as text, not ignore them")
    failing = "exit 1 if a row is not the same in meaning (any), or has such a verdict or kind"
    add("--fail-on", metavar="any|VERDICT|KIND,...", action="append", help=failing)
    _model_and_overwrite(parser)
    _table_options(parser)


def _predict(commands: "Commands") -> None:
    parser = _command(commands, "study:predict", "align the SemEval task's sentence files")
    add = parser.add_argument
    add("first", metavar="SENT1", type=_path, help="a tokenised sentence a line")
    add("second", metavar="SENT2", type=_path, help="their partners, line for line")
    add("--out", metavar="SYSTEM.wa", type=_path, required=True, help="the alignments")
    add("--chunked", action="store_true", help="the lines have [ chunks ] [ in brackets ]")
    _model_and_overwrite(parser, glossary=False)


def _evaluate(commands: "Commands") -> None:
    parser = _command(
        commands, "study:evaluate", "score alignments with the task's official metric"
    )
    parser.add_argument("gold", metavar="GOLD.wa", type=_path, help="the right alignments")
    parser.add_argument("system", metavar="SYSTEM.wa", type=_path, help="those to score")
    parser.add_argument("--json", action="store_true", help="print the four figures as JSON")


def _grade(commands: "Commands") -> None:
    more = "A grade is a suggestion: read the answers that are flagged for review."
    summary = "suggest grades and feedback for a class's answers"
    _grade_options(_command(commands, "grade:grade", summary, more))


def _grade_options(parser: Parser) -> None:
    parser.add_argument("table", metavar="TABLE", help=_TABLE_HELP)
    parser.add_argument("--out", metavar="FILE", type=_path, help=f"a line per answer: {_FORMATS}")
    references = parser.add_argument_group("references (give one)")
    add = references.add_mutually_exclusive_group().add_argument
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
    add("--question", metavar="TEXT", type=_text, help="the question, to read with each answer")
    add("--attempts", choices=("best", "first", "last"),
        help="the attempt that counts (default: best, or a workbook's own)")  # fmt: skip
    add("--marks", metavar="COLUMN", type=_text, action="append", default=[],
        help="the column with your own marks, from which the others are graded again")  # fmt: skip
    add("--gradebook", metavar="FILE", type=_path,
        help="a row per student (default: a sheet of an .xlsx, or OUT-gradebook.csv)")  # fmt: skip
    add("--summary", metavar="FILE", type=_path, help="also write every missed point as a table")
    add("--moodle", metavar="FILE", type=_path, help="also write a .csv for Moodle's grade import")
    add("--canvas", metavar="FILE", type=_path, help="also write a .csv for Canvas's grade import")
    add("--key-sheet", metavar="NAME", type=_text, help="the answer key's sheet in its workbook")
    _model_and_overwrite(parser)
    _table_options(parser)


def _review(commands: "Commands") -> None:
    more = (
        "Without references, you type them there. Your marks are kept beside --out as you give "
        "them, and the same command takes them up again."
    )
    parser = _command(commands, "grade:review", "mark a class in the browser", more)
    _grade_options(parser)
    add = parser.add_argument_group("the page").add_argument
    add("--no-browser", action="store_true", help="only print the page's address")
    add("--port", metavar="N", type=_port, default=0, help="on 127.0.0.1 (default: any free one)")


def _port(value: str) -> int:
    if not value.isdecimal() or int(value) > 65535:
        raise argparse.ArgumentTypeError(f"{value!r} is not a port, from 0 to 65535")
    return int(value)


def _command(commands: "Commands", function: str, summary: str, more: str = "") -> Parser:
    """`function` is `module:name` within this package, and the command has the same name."""
    name = function.partition(":")[2]
    description = f"{summary[0].upper()}{summary[1:]}. {more}"
    parser = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
    parser.set_defaults(run=f"ists.cli.{function}")
    return parser


def _model_and_overwrite(parser: Parser, glossary: bool = True) -> None:
    parser.model_option = parser.add_argument("--model")
    if glossary:
        terms = "a TOML file of phrases that are the same or different, and patterns to ignore"
        parser.add_argument("--glossary", metavar="FILE", type=_glossary, help=terms)
    parser.add_argument("--overwrite", action="store_true", help="replace files that exist")


def _table_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit 2 if any row has an error")
    add = parser.add_argument_group("reading TABLE (all are found unless given)").add_argument
    add("--sheet", metavar="NAME", type=_text, help="the sheet of a workbook")
    add("--header-row", metavar="N", help="the header's line; 0 if there is none")
    add("--separator", metavar="CHAR", help="such as ; or tab")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1250 or shift_jis")
    parser.set_defaults(sheet="", header_row="", separator="", encoding="")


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


def _glossary(value: str) -> "Glossary":
    """Read with the options, so that a mistake in it stops a command before any work."""
    from ists.comparing.glossary import read_glossary

    return read_glossary(_path(value))
