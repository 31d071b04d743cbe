"""Write TPC-H lineitem as Snappy Parquet with PyArrow, eight files per unit of scale.

Usage: python make_lineitem.py SCALE DEST_DIR     (needs java, mvn and pyarrow)
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import csv

MONEY = pa.decimal128(15, 2)
COLUMNS = {
    **dict.fromkeys(["l_orderkey", "l_partkey", "l_suppkey"], pa.int64()),
    "l_linenumber": pa.int32(),
    **dict.fromkeys(["l_quantity", "l_extendedprice", "l_discount", "l_tax"], MONEY),
    **dict.fromkeys(["l_returnflag", "l_linestatus"], pa.string()),
    **dict.fromkeys(["l_shipdate", "l_commitdate", "l_receiptdate"], pa.date32()),
    **dict.fromkeys(["l_shipinstruct", "l_shipmode", "l_comment"], pa.string()),
}
ARTIFACTS = ["io.trino.tpch:tpch:1.2", "com.google.guava:guava:26.0-jre"]
GENERATOR = """
class Generate {
  public static void main(String[] args) throws Exception {
    int scale = Integer.parseInt(args[0]), first = Integer.parseInt(args[1]);
    for (int part = first; part < first + 8; part++) {
      try (var out = java.nio.file.Files.newBufferedWriter(java.nio.file.Path.of(part + ".tbl"))) {
        for (var item : new io.trino.tpch.LineItemGenerator(scale, part, scale * 8)) {
          out.append(item.toLine()).append('\\n');
        }
      }
    }
  }
}
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scale", type=int)
    parser.add_argument("dest", type=Path)
    args = parser.parse_args()
    args.dest.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as work:
        for artifact in ARTIFACTS:
            copy = ["dependency:copy", f"-Dartifact={artifact}", f"-DoutputDirectory={work}"]
            subprocess.run(["mvn", "-q", "-B", *copy], cwd=work, check=True)
        Path(work, "Generate.java").write_text(GENERATOR)
        for first in range(1, args.scale * 8, 8):
            generate = ["java", "-cp", "*", "Generate.java", str(args.scale), str(first)]
            subprocess.run(generate, cwd=work, check=True)
            for text in list(Path(work).glob("*.tbl")):
                table = csv.read_csv(
                    text,
                    csv.ReadOptions(column_names=[*COLUMNS, "trailing"]),
                    csv.ParseOptions(delimiter="|"),
                    csv.ConvertOptions(column_types=COLUMNS, include_columns=list(COLUMNS)),
                )
                pq.write_table(table, args.dest / f"part-{int(text.stem):04}.parquet")
                text.unlink()


if __name__ == "__main__":
    main()
