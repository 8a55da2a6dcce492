"""Users' own tables: CSV, TSV, XLSX, JSON Lines and Parquet, read as people really save them."""

from ists.formats.tables.cells import cell_text
from ists.formats.tables.columns import find_column, text_columns
from ists.formats.tables.markup import plain_text
from ists.formats.tables.reading import SUFFIXES, open_table
from ists.formats.tables.table import BadRow, Cell, ReadOptions, Table

__all__ = [
    "SUFFIXES",
    "BadRow",
    "Cell",
    "ReadOptions",
    "Table",
    "cell_text",
    "find_column",
    "open_table",
    "plain_text",
    "text_columns",
]
