"""`ists batch`: a table of pairs, streamed from the reader through the model to the writer."""

import argparse
import shlex
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ists.api import load
from ists.atomic import destination
from ists.cli import console
from ists.cli.files import OUT_SUFFIXES, check_destination, check_rows_fit, read_options
from ists.comparison import Comparison
from ists.errors import IstsError, PairError
from ists.progress import track
from ists.rendering.terminal import brief
from ists.tables.batch.rows import OPEN, ComparedRow, Gate, collect_garbage_seldom, compare_rows
from ists.tables.batch.writing import row_objects, write_rows
from ists.tables.cells import cell_text
from ists.tables.columns import find_texts, named, text_rows
from ists.tables.reading import open_table
from ists.tables.table import Table, some_of
from ists.tables.writing import json_lines

GATE_FAILED = 1
SLOW_ROWS = 500  # for the deep model
LARGE_ROWS = 200_000
LARGE_BYTES = 100_000_000
_MOST_WARNINGS = 5
_MOST_SHOWN = 20
_MOST_NUMBERED = 1000


@dataclass(slots=True)
class Tally:
    """Counts of errors and warnings, with the first row of each kind."""

    rows: int = 0
    errors: Counter[str] = field(default_factory=Counter)
    warnings: Counter[str] = field(default_factory=Counter)
    _first: dict[str, str] = field(default_factory=dict)

    def add(self, row: int, result: Comparison | PairError | None) -> None:
        self.rows += 1
        if isinstance(result, PairError):
            self.errors[result.code] += 1
            self._first.setdefault(result.code, f"row {row:,}: {result.message}")
        for warning in result.warnings if isinstance(result, Comparison) else ():
            if warning in self.warnings or len(self.warnings) < _MOST_WARNINGS:
                self.warnings[warning] += 1
                self._first.setdefault(warning, f"row {row:,}: {warning}")

    def report(self, noun: str, strict: bool, all_may_fail: bool = False) -> None:
        """Tell the counts. Raises if every row failed, or under `strict` if any did."""
        console.warn(
            f"{console.counted(count, noun)}, first at {self._first[warning]}"
            for warning, count in self.warnings.items()
        )
        failed = self.errors.total()
        if not failed:
            return
        lines = [f"{failed:,} of {console.counted(self.rows, noun)} could not be compared:"]
        lines += [
            f"  {n:,} {code}, first at {self._first[code]}" for code, n in self.errors.items()
        ]
        if strict or (failed == self.rows and not all_may_fail):
            raise IstsError("\n".join(lines))
        console.warn(["\n".join(lines)])


def batch(arguments: argparse.Namespace) -> int:
    gate = Gate.of(arguments.fail_on, "--fail-on") if arguments.fail_on else OPEN
    out: Path = arguments.out
    piped = str(out) == "-"
    if not piped:
        check_destination(out, [arguments.table], arguments.overwrite, OUT_SUFFIXES)
    # By size first, since merely opening such a file takes a while.
    source = Path(arguments.table)
    large = source.is_file() and source.stat().st_size >= LARGE_BYTES
    if large:
        _point_to_bulk_runs(arguments.table)
    tally = Tally()
    failures: dict[int, ComparedRow | None] = {}  # by number; only the first few are kept whole

    def counted(rows: Iterable[ComparedRow]) -> Iterator[ComparedRow]:
        for number, row in enumerate(rows, start=1):
            tally.add(number, row.result)
            if gate.fails(row.result):
                failures[number] = row if len(failures) < _MOST_SHOWN else None
            yield row

    options = read_options(arguments).expecting(*arguments.a, arguments.b, arguments.context)
    with open_table(arguments.table, options) as table:
        console.warn(table.notes)
        table.check_has_rows()
        if not large and table.row_count >= LARGE_ROWS:
            _point_to_bulk_runs(arguments.table)
        texts = find_texts(table, arguments.a, arguments.b, arguments.context)
        check_rows_fit(out, table.row_count)
        model = load(arguments.model, glossary=arguments.glossary)
        references = " or ".join(repr(table.columns[i]) for i in texts.a)
        console.tell(f"Comparing {references} with {table.columns[texts.b]!r}.")
        if model.name.startswith("deep") and table.row_count >= SLOW_ROWS:
            console.tell("This will take a while. --model neural is faster, but notices less.")
        collect_garbage_seldom()
        compared = compare_rows(model, text_rows(table, texts, arguments.keep_markup), gate)
        rows = counted(track(compared, "Comparing", table.row_count, unit=" pairs"))
        if piped:
            console.show_json(json_lines(row_objects(table, rows)))
        else:
            with destination(out, arguments.overwrite) as scratch:
                notes = write_rows(scratch, out.suffix.lower(), table, texts, rows, model.name)
                console.warn(notes)
            console.tell(f"Wrote {console.counted(tally.rows, 'row')} to {out}.")
    if failures:
        _tell_failures(failures, table, gate)
    tally.report("row", arguments.strict, all_may_fail=bool(failures))
    return GATE_FAILED if failures else 0


def _tell_failures(failures: dict[int, ComparedRow | None], table: Table, gate: Gate) -> None:
    ids = named(table, ["id"])[:1]
    for number, row in failures.items():
        if row:
            label = "".join(f" (id {cell_text(row.cells[i])[:80]})" for i in ids)
            console.tell(f"\nRow {number}{label}: {brief(row.to_dict())}")
    if rest := [str(number) for number, row in failures.items() if not row]:
        console.tell(f"\nAlso rows {some_of(rest, _MOST_NUMBERED)}.")
    failed = f"{len(failures):,} of {console.counted(table.row_count, 'row')} failed"
    console.tell(f"\n{failed} --fail-on {','.join(sorted(gate.choices))}.")


def _point_to_bulk_runs(table: str) -> None:
    source = "FILE" if table == "-" else shlex.quote(table)
    console.tell(
        "This is a large table. A bulk run works in shards, and goes on after an interruption:\n"
        f"  luigi --module pipeline ExplainCorpus --input {source}"
    )
