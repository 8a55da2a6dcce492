"""Compared rows as a file: a table with the `ists_` columns added, JSON Lines or a page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any, Literal, get_origin

from ists.tables.batch.rows import ComparedRow
from ists.tables.batch.schema import RESULT, difference_kinds
from ists.tables.cells import cell_text
from ists.tables.columns import ADDED_PREFIX, TextColumns
from ists.tables.table import Cell, Row, Shape, Sheet, SheetColumn, Table, unique_names
from ists.tables.writing import json_text, row_object, write_json_lines, write_table

# How lists go into cells: as they are (Parquet, pandas), as JSON, or in words for a person.
ListStyle = Literal["nested", "json", "words"]
_STYLES: dict[str, ListStyle] = {".parquet": "nested", ".xlsx": "words"}

# These are text in every style, so that a spreadsheet can filter on them.
COMPARISON_SHAPES: dict[str, Shape] = RESULT | {"difference_kinds": str, "warnings": str}


def write_rows(
    path: Path,
    suffix: str,
    table: Table,
    texts: TextColumns,
    rows: Iterator[ComparedRow],
    model: str,
) -> list[str]:
    """Write `path` in the format of `suffix`, and return what the user should be told."""
    if suffix == ".html":
        write_table_page(path, table, texts, rows, model)
        return []
    if suffix == ".jsonl":
        write_json_lines(path, row_objects(table, rows))
        return []
    style = _STYLES.get(suffix, "json")
    added = added_columns(table.columns, COMPARISON_SHAPES, style)
    cells = (row.cells + added_cells(row.to_dict(), COMPARISON_SHAPES, style) for row in rows)
    notes = write_table(path, suffix, Sheet("Pairs", table.typed_columns + added, cells))
    if added[0].name.endswith(")"):
        notes.append(f"The table had results already. The new ones are numbered: {added[0].name}.")
    return notes


def row_objects(table: Table, rows: Iterator[ComparedRow]) -> Iterator[dict[str, object]]:
    return ({**row.to_dict(), "row": row_object(table.columns, row.cells)} for row in rows)


def added_columns(
    taken: Sequence[str], shapes: dict[str, Shape], style: ListStyle
) -> list[SheetColumn]:
    """The `ists_` columns. One that the table already has, from an earlier run, gets a number."""
    names = unique_names([*taken, *(ADDED_PREFIX + name for name in shapes)])[len(taken) :]
    return [
        SheetColumn(name, str if get_origin(shape) and style != "nested" else shape, key != "links")
        for name, (key, shape) in zip(names, shapes.items(), strict=True)
    ]


def added_cells(result: dict[str, Any], shapes: dict[str, Shape], style: ListStyle) -> Row:
    """The cells under `added_columns`, from a `result_object`."""
    error = result["error"]
    flat = {
        **result,
        "difference_kinds": ", ".join(difference_kinds(result)),
        "warnings": " ".join(result["warnings"]),
        "error": error and f"{error['code']}: {error['message']}",
    }
    return [
        _list_cell(flat[key], style) if get_origin(shape) else flat[key]
        for key, shape in shapes.items()
    ]


def _list_cell(items: Iterable[Any], style: ListStyle) -> Cell:
    if style == "nested":
        return items
    return json_text(items) if style == "json" else "; ".join(map(_in_words, items))


def _in_words(item: str | dict[str, Any]) -> str:
    if isinstance(item, str):
        return item
    if "text" in item:
        return str(item["text"])
    if "kind" in item:
        return f"{item['kind']}: “{item['a_text']}” / “{item['b_text']}”"
    label = "_".join((item["type"], *item["tags"]))
    return f"{label} {item['score']:g}: “{item['a_text']}” / “{item['b_text']}”"


def write_table_page(
    path: Path, table: Table, texts: TextColumns, rows: Iterable[ComparedRow], model: str
) -> None:
    from ists.rendering.html import Card, pair_card, templates, write_page

    def cards() -> Iterator[Card]:
        for number, row in enumerate(rows, start=1):
            # A text whose markup was taken out is also shown as the table has it.
            compared = dict.fromkeys(texts.a, row.a) | {texts.b: row.b}
            cells = [
                (table.columns[i], text)
                for i, text in enumerate(map(cell_text, row.cells))
                if text.strip() and text != compared.get(i)
            ]
            card = pair_card(f"Row {number}", row.to_dict())
            yield replace(card, cells=cells)

    page, card = map(templates("ists.tables.batch").get_template, ("table.html", "card.html"))
    title = PurePath(table.name).name
    columns = [" or ".join(table.columns[i] for i in texts.a), table.columns[texts.b]]
    write_page(path, page, card, cards(), title=title, model=model, columns=columns)
