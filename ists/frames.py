"""`ists batch` for a pandas DataFrame."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from ists.api import FilePath, chosen_model
from ists.comparing.glossary import Glossary
from ists.comparing.model import Model
from ists.progress import track
from ists.tables.batch.rows import compare_rows
from ists.tables.batch.writing import COMPARISON_SHAPES, added_cells, added_columns
from ists.tables.columns import find_texts, text_rows
from ists.tables.table import Table, unique_names

if TYPE_CHECKING:
    import pandas as pd

_ASK = "Name them with a=COLUMN, b=COLUMN."


def compare_frame(
    frame: "pd.DataFrame",
    a: Hashable | list[Hashable] | None = None,
    b: Hashable | None = None,
    model: Model | FilePath | None = None,
    *,
    context: Hashable | None = None,
    glossary: Glossary | FilePath | None = None,
    keep_markup: bool = False,
) -> "pd.DataFrame":
    """A copy of `frame`, with its index and order, and the `ists_` columns added.

    `a` and `b` name the columns of text, and may be left out where those are plain. If `a` is a
    list of columns, each row has the result of its nearest reference. A row that can't be compared
    has its reason in `ists_error`. Links and differences are lists of dicts.
    """
    import pandas as pd

    names = unique_names(map(str, frame.columns))
    tuples = frame.itertuples(index=False, name=None)
    given = ([None if pd.isna(cell) is True else cell for cell in row] for row in tuples)
    table = Table("the data frame", names, given, len(frame), [str] * len(names))
    references = a if isinstance(a, list) else [] if a is None else [a]
    named_b, under = (None if label is None else str(label) for label in (b, context))
    texts = find_texts(table, list(map(str, references)), named_b, under, _ASK)
    model = chosen_model(model, glossary)
    rows = track(compare_rows(model, text_rows(table, texts, keep_markup)), "Comparing", len(frame))
    cells = [added_cells(row.to_dict(), COMPARISON_SHAPES, "nested") for row in rows]
    compared = frame.copy()
    for i, column in enumerate(added_columns(names, COMPARISON_SHAPES, "nested")):
        kind = float if column.shape is float else object
        compared[column.name] = pd.Series([row[i] for row in cells], dtype=kind).to_numpy()
    return compared
