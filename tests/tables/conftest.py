import openpyxl
import pytest

from ists.tables.reading import open_table
from ists.tables.table import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv", **options):
        path = tmp_path / name
        if isinstance(content, openpyxl.Workbook):
            content.save(path)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        with open_table(path, ReadOptions(**options)) as table:
            rows = list(table.rows)
        assert table.row_count == len(rows)
        return table.columns, rows, " ".join(table.notes)

    return read
