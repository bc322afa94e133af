"""Prints a file's columns and rows as JSON, read by a library that ehsx does not write with.

Every cell is given as [kind, text], or as null.
"""

import csv
import datetime
import decimal
import json
import re
import sys


def cell(value):
    if value is None:
        return None
    if isinstance(value, bool):
        return ["boolean", str(value).lower()]
    if isinstance(value, datetime.datetime):
        return ["timestamp", value.replace(tzinfo=None).isoformat() + "Z"]
    if isinstance(value, datetime.date):
        return ["date", value.isoformat()]
    kinds = {str: "text", int: "integer", float: "real", decimal.Decimal: "decimal"}
    return [kinds[type(value)], str(value)]


def read_csv(path):
    names, *rows = csv.reader(open(path, newline="", encoding="utf-8"), strict=True)
    return names, rows


def read_jsonl(path):
    rows = [json.loads(line) for line in open(path, "rb")]
    names = list(max(rows, key=len, default={}))
    return names, [[row.get(name) for name in names] for row in rows]


def read_xlsx(path):
    import openpyxl

    def value(item):
        assert item.data_type != "f" and item.hyperlink is None
        if isinstance(item.value, str):
            return re.sub("_x([0-9A-F]{4})_", lambda code: chr(int(code[1], 16)), item.value)
        return item.value.date() if item.is_date and "h" not in item.number_format else item.value

    names, *rows = [[value(item) for item in row] for row in openpyxl.load_workbook(path).active]
    return names, rows


def read_with_polars(path, reader):
    import polars

    table = getattr(polars, reader)(path)
    return table.columns, table.rows()


readers = {
    "csv": read_csv,
    "jsonl": read_jsonl,
    "xlsx": read_xlsx,
    "arrow": lambda path: read_with_polars(path, "read_ipc_stream"),
    "parquet": lambda path: read_with_polars(path, "read_parquet"),
}
names, rows = readers[sys.argv[1].rpartition(".")[2]](sys.argv[1])
json.dump({"names": names, "rows": [[cell(value) for value in row] for row in rows]}, sys.stdout)
