"""Time delta-rs on a table in an object store: one JSON line of result for each line of input.

A request names a function below, a table, a local path and the storage options. Each function
returns a count that the caller checks.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from typing import Any

import deltalake
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq

Options = dict[str, str]


def write(table: str, source: str, options: Options, partition_by: str | None = None) -> int:
    rows = ds.dataset(source).scanner().to_reader()
    deltalake.write_deltalake(table, rows, partition_by=partition_by, storage_options=options)
    return 0


def write_partitions(table: str, source: str, options: Options) -> int:
    return write(table, source, options, "p")


def batches(table: str, options: Options) -> Any:
    return pa.RecordBatchReader.from_stream(
        deltalake.DeltaTable(table, storage_options=options).scan()
    )


def read(table: str, copy: str, options: Options) -> int:
    """With a path, it also saves the rows there, to be verified."""
    rows = batches(table, options)
    if not copy:
        return sum(batch.num_rows for batch in rows)
    count = 0
    with pa.ipc.new_file(copy, rows.schema) as out:
        for batch in rows:
            out.write_batch(batch)
            count += batch.num_rows
    return count


def merge(table: str, changes: str, options: Options) -> int:
    """The clauses are those of ChangeCases.java."""
    same_key = "t.l_orderkey = s.l_orderkey AND t.l_linenumber = s.l_linenumber"
    target = deltalake.DeltaTable(table, storage_options=options)
    clauses = target.merge(pq.read_table(changes), same_key, "s", "t")
    clauses.when_matched_delete("s.l_partkey % 3 = 0").when_matched_update_all()
    clauses.when_not_matched_insert_all().execute()
    return 0


def list_files(table: str, _: str, options: Options) -> int:
    return len(deltalake.DeltaTable(table, storage_options=options).file_uris())


def vacuum(table: str, _: str, options: Options) -> int:
    """A full vacuum also lists the folder for files that no commit names, as Raylake's does."""
    target = deltalake.DeltaTable(table, storage_options=options)
    return len(target.vacuum(0, dry_run=False, enforce_retention_duration=False, full=True))


def warm_up(table: str, _: str, options: Options) -> int:
    rows = pa.table({"p": [1], "l_orderkey": [1], "l_linenumber": [1], "l_partkey": [1]})
    with tempfile.TemporaryDirectory() as source:
        pq.write_table(rows, f"{source}/rows.parquet")
        write_partitions(table, source, options)
        merge(table, source, options)
    return vacuum(table, "", options)


FUNCTIONS: dict[str, Callable[[str, str, Options], int]] = {
    function.__name__: function
    for function in (write, write_partitions, read, merge, list_files, vacuum, warm_up)
}


def main() -> None:
    for line in sys.stdin:
        job = json.loads(line)
        start, cpu = time.perf_counter(), time.process_time()
        count = FUNCTIONS[job["function"]](job["table"], job["path"], job["options"])
        result = {
            "seconds": time.perf_counter() - start,
            "cpu": time.process_time() - cpu,
            "count": count,
            "version": deltalake.__version__,
        }
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
