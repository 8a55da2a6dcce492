"""What several commands' options have in common."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from ists.errors import IstsError

if TYPE_CHECKING:
    from ists.comparing.glossary import Glossary

    Commands = argparse._SubParsersAction["Parser"]

FORMATS = ".csv, .tsv, .xlsx, .jsonl, .parquet or .html"
TABLE_HELP = "a CSV, TSV, XLSX, JSON Lines or Parquet file, or - for standard input"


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


def command(commands: "Commands", name: str, summary: str, more: str = "") -> Parser:
    description = f"{summary[0].upper()}{summary[1:]}. {more}"
    return commands.add_parser(name, help=summary, description=description, allow_abbrev=False)


def model_and_overwrite(parser: Parser, glossary: bool = True) -> None:
    parser.model_option = parser.add_argument("--model")
    if glossary:
        terms = "a TOML file of phrases that are the same or different, and patterns to ignore"
        parser.add_argument("--glossary", metavar="FILE", type=_glossary, help=terms)
    parser.add_argument("--overwrite", action="store_true", help="replace files that exist")


def table_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit 2 if any row has an error")
    add = parser.add_argument_group("reading TABLE (all are found unless given)").add_argument
    add("--sheet", metavar="NAME", type=text, help="the sheet of a workbook")
    add("--header-row", metavar="N", type=_row_number, help="the header's line; 0 if there is none")
    add("--separator", metavar="CHAR", type=_separator, help="such as ; or tab")
    add("--encoding", metavar="NAME", help="such as utf-8, cp1250 or shift_jis")


def text(value: str) -> str:
    """Under an ASCII locale, Python hands over UTF-8 arguments undecoded."""
    try:
        value.encode("utf-8")
    except UnicodeEncodeError:
        return os.fsencode(value).decode("utf-8", "replace")
    return value


def path(value: str) -> Path:
    # Path.expanduser raises on Excel's "~$name.xlsx"; and Windows shells leave the ~ to us.
    return Path(os.path.expanduser(value))  # noqa: PTH111


def _glossary(value: str) -> "Glossary":
    """Read with the options, so that a mistake in it stops a command before any work."""
    from ists.comparing.glossary import read_glossary

    return read_glossary(path(value))


def _row_number(value: str) -> int:
    if not value.isdecimal():
        raise argparse.ArgumentTypeError(f"{value!r} is not a line number")
    return int(value)


def _separator(value: str) -> str:
    separator = "\t" if value.lower() in ("tab", "\\t") else value
    if len(separator) != 1 or separator in '"\r\n':
        raise argparse.ArgumentTypeError("give one character, or the word tab")
    return separator
