"""Times one read, in the Python environment of its library.

The job comes as JSON in the argument. Start-up, imports and a first read are not timed.
"""

import fcntl
import json
import sqlite3
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from typing import Any, Dict

import pyarrow
import pyarrow.parquet

Job = Dict[str, Any]  # ConnectorX may come with Python 3.8


def consume(batches: Any, job: Job, part: int = 0) -> int:
    if job["into"] == "stream":
        return sum(batch.num_rows for batch in batches)
    table = batches.read_all()
    if job["into"] == "parquet":
        pyarrow.parquet.write_table(table, f"{job['out']}.{part}")
    return int(table.num_rows)


def adbc(job: Job) -> int:
    import adbc_driver_sqlite.dbapi

    def read(part: int) -> int:
        with adbc_driver_sqlite.dbapi.connect(job["store"] + "/incidents.db") as connection:
            with connection.cursor() as cursor:
                cursor.execute("PRAGMA busy_timeout = 5000")
                cursor.execute("PRAGMA cache_size = 64")  # faster than mmap, for it too
                cursor.adbc_statement.set_options(**{"adbc.sqlite.query.batch_rows": "8192"})
                cursor.execute(job["queries"][part])
                return consume(cursor.fetch_record_batch(), job, part)

    with ThreadPoolExecutor() as threads:
        return sum(threads.map(read, range(len(job["queries"]))))


def adbc_to_a_pipe(job: Job) -> int:
    """It says that it is ready, and begins when its input ends."""
    import adbc_driver_sqlite.dbapi

    print(flush=True)
    sys.stdin.read()
    fcntl.fcntl(sys.stdout, 1031, 1 << 20)  # F_SETPIPE_SZ
    cursor = adbc_driver_sqlite.dbapi.connect(job["store"] + "/incidents.db").cursor()
    cursor.adbc_statement.set_options(**{"adbc.sqlite.query.batch_rows": "8192"})
    cursor.execute(job["queries"][0])
    batches = cursor.fetch_record_batch()
    with pyarrow.ipc.new_stream(sys.stdout.buffer, batches.schema) as out:
        for batch in batches:
            out.write(batch)
    return 0


def adbc_postgres(job: Job) -> int:
    import adbc_driver_postgresql.dbapi

    def read(query: str) -> int:
        with adbc_driver_postgresql.dbapi.connect(job["url"]) as connection:
            with connection.cursor() as cursor:
                cursor.execute(query)
                return consume(cursor.fetch_record_batch(), job)

    with ThreadPoolExecutor() as threads:
        return sum(threads.map(read, job["queries"]))


def connectorx(job: Job) -> int:
    import connectorx

    url = job.get("url", f"sqlite://{job['store']}/incidents.db")
    return int(connectorx.read_sql(url, job["queries"], return_type="arrow").num_rows)


def read_with_ehsx(job: Job) -> int:
    sys.path.insert(0, job["library"])
    import ehsx

    select, since = job.get("select", []), job.get("since")
    with ehsx.Extract(job["store"], job["source"], select, since=since) as extract:
        return consume(pyarrow.RecordBatchReader.from_stream(extract), job)


def adbc_reload(job: Job) -> int:
    """Each query's rows go into a table of a new file, with no key and no check."""
    import adbc_driver_sqlite.dbapi

    rows = 0
    with adbc_driver_sqlite.dbapi.connect(job["store"] + "/incidents.db") as source:
        with adbc_driver_sqlite.dbapi.connect(job["out"]) as target:
            for number, query in enumerate(job["queries"]):
                with source.cursor() as reading, target.cursor() as writing:
                    reading.adbc_statement.set_options(**{"adbc.sqlite.query.batch_rows": "8192"})
                    reading.execute(query)
                    rows += writing.adbc_ingest(f"t{number}", reading.fetch_record_batch())
            target.commit()
    return rows


def turbodbc(job: Job) -> int:
    import turbodbc

    options = turbodbc.make_options(use_async_io=True, varchar_max_character_limit=2048)
    cursor = turbodbc.connect(connection_string=job["url"], turbodbc_options=options).cursor()
    batches = (cursor.execute(query).fetcharrowbatches() for query in job["queries"])
    return sum(batch.num_rows for each in batches for batch in each)


def turbodbc_insert(job: Job) -> int:
    import turbodbc

    table = pyarrow.ipc.open_stream(pyarrow.memory_map(job["file"])).read_all()
    table = table.drop(["record_mode"])
    connection = turbodbc.connect(connection_string=job["url"])
    insert = f"INSERT INTO ds01 VALUES ({', '.join('?' * table.num_columns)})"
    cursor = connection.cursor()
    for batch in table.to_batches():
        cursor.executemanycolumns(insert, pyarrow.Table.from_batches([batch]))
    connection.commit()
    return int(table.num_rows)


def calamine(job: Job) -> int:
    from python_calamine import CalamineWorkbook

    return int(CalamineWorkbook.from_path(job["file"]).get_sheet_by_index(0).height)


def openpyxl(job: Job) -> int:
    import openpyxl

    sheet = openpyxl.load_workbook(job["file"], read_only=True, data_only=True).worksheets[0]
    return sum(1 for _ in sheet.iter_rows(values_only=True))


def save_workbook(job: Job) -> int:
    import xlsxwriter

    columns = "incident_id occurred_on location_id category status type severity latitude"
    names = [*columns.split(), "injured_count", "title"]
    select = f"SELECT {', '.join(names)} FROM incident LIMIT {job['rows']}"
    with xlsxwriter.Workbook(job["file"], {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, names)
        rows = sqlite3.connect(job["store"] + "/incidents.db").execute(select)
        for number, (name, day, *rest) in enumerate(rows, 1):
            sheet.write_row(number, 0, [name, day and date.fromisoformat(day), *rest])
    return 0


def main() -> None:
    job = json.loads(sys.argv[1])
    readers = {
        "adbc": adbc,
        "adbc_postgres": adbc_postgres,
        "connectorx": connectorx,
        "ehsx": read_with_ehsx,
    }
    # These take long enough without a first read.
    slow = (adbc_to_a_pipe, turbodbc, turbodbc_insert, calamine, openpyxl, save_workbook)
    read = {**readers, **{each.__name__: each for each in slow}}.get(job["reader"], adbc_reload)
    if job["reader"] in readers:
        read(job)
    start = time.perf_counter()
    rows = read(job)
    print(json.dumps([time.perf_counter() - start, rows]))


if __name__ == "__main__":
    main()
