"""Loads an OMOP export into DuckDB, with the standard's columns, types and lengths. Prints each table's number of rows."""
import csv
import json
import re
import sys
from collections import defaultdict
from pathlib import Path

import duckdb

fields = defaultdict(list)
with open(sys.argv[1], newline="") as file:
    for field in csv.DictReader(file):
        fields[field["table"]].append(field)


def column(field, is_key):
    name = f'"{field["field"]}"'
    length = re.fullmatch(r"varchar\((\d+)\)", field["type"])
    parts = [name, "varchar" if field["type"].startswith("varchar") else field["type"]]
    parts += ["PRIMARY KEY"] * is_key + ["NOT NULL"] * (field["required"] == "Yes")
    return " ".join(parts + ([f"CHECK (length({name}) <= {length[1]})"] if length else []))


database = duckdb.connect(config={"autoinstall_known_extensions": False})
counts = {}
for table, own in fields.items():
    path = Path(sys.argv[2], f"{table}.csv")
    if not path.exists():
        continue
    with open(path, newline="", encoding="utf-8") as file:
        assert next(csv.reader(file)) == [field["field"] for field in own], table
    database.execute(f"CREATE TABLE {table} ({', '.join(column(field, i == 0) for i, field in enumerate(own))})")
    database.execute(f"COPY {table} FROM '{path}' (HEADER, DELIMITER ',', QUOTE '\"', ESCAPE '\"')")
    counts[table] = database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
print(json.dumps(counts))
