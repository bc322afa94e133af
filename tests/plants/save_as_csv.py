"""Saves the register's sheets as CSV, and the hours with a row for each month."""

import csv
import sys
from datetime import datetime
from pathlib import Path

import openpyxl

plants = Path(sys.argv[1])
for sheet in openpyxl.load_workbook(plants / "EU register.xlsx", data_only=True).worksheets[1:]:
    with open(f"{sheet.title}.csv", "w", newline="", encoding="utf-8") as out:
        csv.writer(out).writerows(sheet.values)

with open(plants / "hours_wide.csv", encoding="utf-8-sig") as wide:
    rows = [["location_id", "Worker type", "month", "hours"]]
    for row in csv.DictReader(wide):
        for name in list(row)[2:-1]:
            month = datetime.strptime(name, "%b-%y").date()
            rows.append([row["Plant"], row["Worker type"], month, row[name]])
with open("hours_worked.csv", "w", newline="") as out:
    csv.writer(out).writerows(rows)
