"""Workbooks, as programs and people save them."""

import datetime
import json
import re
import subprocess
import unittest
import zipfile

import openpyxl
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from program import PROGRAM, WorkspaceTest, real_data

DAY = datetime.datetime(2025, 3, 4)

ODS = """<document-content xmlns:t="t" xmlns:o="o" xmlns:x="x" xmlns:c="c"><body>
<t:table t:name="incident">
<t:table-row t:number-rows-repeated="2">
  <t:table-cell t:number-columns-repeated="1024"/></t:table-row>
<t:table-row>{header}</t:table-row>
<t:table-row>
  <t:table-cell o:value-type="float" o:value="7"><x:p>007</x:p></t:table-cell>
  <t:table-cell o:value-type="date" o:date-value="2025-03-04" t:number-columns-repeated="2"/>
  <t:table-cell o:value-type="string" t:number-rows-spanned="2">
    <o:annotation><x:p>a comment</x:p></o:annotation>
    <x:p>a<x:s x:c="2"/><x:span>b</x:span></x:p><x:p>c</x:p></t:table-cell>
  <t:table-cell o:value-type="float" o:value="1.234"><x:p>1,23</x:p></t:table-cell>
</t:table-row>
<t:table-row>
  <t:table-cell o:value-type="string"><x:p>B</x:p></t:table-cell>
  <t:table-cell o:value-type="date" o:date-value="2025-03-05T23:30:00"/>
  <t:table-cell/><t:covered-table-cell/>{last}
</t:table-row>
<t:table-row t:number-rows-repeated="1048000"><t:table-cell/></t:table-row>
</t:table></body></document-content>"""


class Workbooks(WorkspaceTest):
    def save(self, sheets, name="book.xlsx", change=lambda book: None):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        change(book)
        book.save(self.folder / name)
        return name

    def zipped(self, name, parts):
        with zipfile.ZipFile(self.folder / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for part, text in parts.items():
                archive.writestr(part, text)
        return name

    def edited(self, name, old, new, part="xl/worksheets/sheet1.xml"):
        with zipfile.ZipFile(self.folder / name) as archive:
            parts = {each: archive.read(each).decode() for each in archive.namelist()}
        self.assertIn(old, parts[part])
        return self.zipped("edited.xlsx", {**parts, part: parts[part].replace(old, new)})

    def test_typed_cells_stay_typed_in_both_date_systems(self):
        header = ["incident_id", "occurred_on", "occurred_at", "latitude", "significant", "title"]
        rows = [
            header,
            [123456789012345, DAY, DAY.replace(hour=8, minute=15), 1.234, True, 0.1],
            [7, "04.03.2025", DAY, 3, False, datetime.time(8, 15)],
            [8, DAY.replace(hour=23), None, None, None, "a_x000D_b _x005F_x000D_"],
        ]

        def as_ids(book):
            book["incident"]["A3"].number_format = "000"
            book["incident"]["A4"].number_format = '"INC-"0000'

        def from_1904(book):
            as_ids(book)
            book.epoch = CALENDAR_MAC_1904

        zone = "--time-zone", "Europe/Berlin", "--decimal-mark", "comma"
        self.assertEqual(
            self.counts(self.save({"incident": rows}, change=as_ids), *zone), (3, 0, 0)
        )
        self.assertEqual(
            self.rows(f"SELECT {', '.join(header)} FROM incident ORDER BY root_key"),
            [
                ("123456789012345", "2025-03-04", "2025-03-04T07:15:00Z", 1.234, 1, "0.1"),
                ("007", "2025-03-04", "2025-03-03T23:00:00Z", 3.0, 0, "08:15:00"),
                ("INC-0008", "2025-03-04", None, None, None, "a\nb _x000D_"),
            ],
        )
        mac = self.save({"incident": rows}, "mac.xlsx", from_1904)
        self.assertEqual(self.counts(mac, *zone), (0, 0, 0))

    def test_a_formula_counts_by_its_saved_value_and_an_error_is_refused(self):
        book = self.save({"incident": [["incident_id", "title", "place"], ["A", "=1+1", "x"]]})
        self.assertIn(
            "row 2, title: '#NOT CALCULATED' is a formula's", self.refusal("import", book)
        )
        with zipfile.ZipFile(self.folder / book) as archive:
            sheet = archive.read("xl/worksheets/sheet1.xml").decode()
        cell = re.search('<c r="B2".*?</c>', sheet)[0]
        self.counts(self.edited(book, cell, '<c r="B2"><f>1+1</f><v>2</v></c>'))
        self.assertEqual(self.column("SELECT title FROM incident"), ["2"])
        broken = self.edited(book, cell, '<c r="B2" t="e"><v>#REF!</v></c>')
        self.assertIn("sheet 'incident' row 2, title: '#REF!'", self.refusal("import", broken))

    def test_an_id_that_the_spreadsheet_has_rounded_is_refused(self):
        book = self.save({"incident": [["incident_id", "title"], [1.23456789012345e17, "x"]]})
        self.assertIn("has rounded the key", self.refusal("import", book))

    def test_titles_two_header_rows_merged_cells_notes_and_totals(self):
        rows = [
            ["Register 2025"],
            [],
            ["No.", "Date", "Site", "Injured person", None, "Days", None],
            [None, None, None, "Name", "Class", "away", "restricted"],
            [1, DAY, "Ulm", "Al", "LTI", 3, 0],
            [None, None, None, "Bo", "RWC", None, "5 (ongoing)"],
            [2, DAY, "ULM ", "Cy", "first aid"],
            [3],
            ["Total", None, None, None, None, 3, 5],
            ["Checked by the works council"],
        ]

        def merge(book):
            for cells in "A1:G1 A3:A4 B3:B4 C3:C4 D3:E3 F3:G3 A5:A6 B5:B6 C5:C6".split():
                book["2025"].merge_cells(cells)
            book["Lists"].sheet_state = "hidden"

        book = self.save({"Read me": [["Do not sort"]], "2025": rows, "Lists": rows}, change=merge)
        self.draft(book)
        self.assertEqual(self.counts(book, "--profile", "p.toml"), (2, 0, 0))
        self.assertEqual(
            self.rows(
                """SELECT incident_id, location_id, name, outcome, kind, days FROM incident
                JOIN person p USING (root_key)
                LEFT JOIN absence a ON a.root_key = p.root_key AND parent_key = p.node_key"""
            ),
            [
                ("2025-1", "Ulm", "Al", "days_away", "away", 3),
                ("2025-1", "Ulm", "Bo", "restricted", "restricted", 5),
                ("2025-2", "Ulm", "Cy", None, None, None),
            ],
        )
        said = "\n".join(self.report["notes"])
        for passed in (
            "'Read me' holds",
            "'Lists' is hidden",
            "row 4 is the header",
            "row 9 is a total",
        ):
            self.assertIn(passed, said)

    def test_sheets_are_chosen_and_one_that_nearly_fits_is_refused(self):
        self.write("p.toml", "[incident]\nincident_id = ['@sheet', 'No']\ntitle = 'T'\nplace = 'P'")
        rows = [["No", "T", "P"], [1, "a", "b"]]
        book = self.save({"2024": rows, "2025": rows, "2026": [["No", "Text", "P"], [1, "a", "b"]]})
        self.assertIn(
            "'2026' row 1: the header lacks 'T'",
            self.refusal("import", book, "--profile", "p.toml"),
        )
        self.counts(book, "--profile", "p.toml", "--sheet", "2025")
        self.assertEqual(self.column("SELECT incident_id FROM incident"), ["2025-1"])
        self.assertIn("there are '2024', '2025'", self.refusal("import", book, "--sheet", "x"))

    def test_a_column_for_each_month_becomes_rows_of_hours(self):
        months = [datetime.datetime(2025, month, 1) for month in (1, 2, 3)]
        body = [["Ulm", 10, None, 30.5, 40.5], ["Total", 10, None, 30.5, 40.5]]
        layouts = {
            "dates": [["Plant", *months, "Total"], *body],
            "names": [["Plant", "Jan-25", "Feb 2025", "Mär 25", "Sum"], *body],
            "title": [["Hours worked in 2025"], [], ["Site", "Jan", "Feb", "Mar", "YTD"], *body],
            "group": [[None, 2025], ["Werk", "Januar", "Februar", "März", "Summe"], *body],
            "column": [["Site", "Year", "Jan", "Feb", "Mar"], ["Ulm", 2025, 10, None, 30.5]],
        }
        for name, rows in layouts.items():
            with self.subTest(name):
                self.rows("DELETE FROM hours_worked")
                self.draft(self.save({"Sheet1": rows}, f"{name}.xlsx"))
                self.counts(f"{name}.xlsx", "--profile", "p.toml", "--overwrite")
                self.assertEqual(
                    self.rows("SELECT location_id, month, hours FROM hours_worked"),
                    [("Ulm", "2025-01-01", 10), ("Ulm", "2025-03-01", 30.5)],
                )
        fiscal = self.save({"2025": [["Site", "Nov", "Dec", "Jan"], ["Ulm", 1, 2, 3]]})
        self.assertIn("of which years are these months", self.draft(fiscal))
        self.assertIn("named with its year", self.refusal("import", fiscal, "--profile", "p.toml"))

    def test_sql_sees_a_cell_as_it_would_in_a_csv_file(self):
        lines = (
            "incident_id = 'No'",
            """significant.sql = "[Code] = '1'\"""",
            "latitude.sql = 'number([X])'",
        )
        self.write("p.toml", "\n".join(["decimal_mark = 'comma'", "[incident]", *lines]))
        self.counts(self.save({"a": [["No", "Code", "X"], [1, 1, 1.234]]}), "--profile", "p.toml")
        self.assertEqual(self.rows("SELECT significant, latitude FROM incident"), [(1, 1.234)])

    def test_empty_cells_are_filled_down_before_the_months_are_read(self):
        rows = [
            ["Plant", "Worker type", "Jan-25", "Feb-25", "Mar-25", "Note"],
            ["All Saints", "Employee", "8:30", None, None, "from head count"],
            ["Dayton", "Employee"],
            [None, "Contractor", 50],
        ]
        self.draft(self.save({"a": rows}))
        self.counts("book.xlsx", "--profile", "p.toml")
        self.assertEqual(
            self.rows("SELECT location_id, hours FROM hours_worked"),
            [("All Saints", 8.5), ("Dayton", 50)],
        )

    def test_an_ods_file_is_read_alike(self):
        names = "incident_id occurred_on reported_on title latitude".split()
        header = "".join(f"<t:table-cell><x:p>{name}</x:p></t:table-cell>" for name in names)
        self.counts(self.zipped("a.ods", {"content.xml": ODS.format(header=header, last="")}))
        self.assertEqual(
            self.rows(f"SELECT {', '.join(names)} FROM incident"),
            [
                ("007", "2025-03-04", "2025-03-04", "a  b\nc", 1.234),
                ("B", "2025-03-05", None, "a  b\nc", None),
            ],
        )
        error = """<t:table-cell o:value-type="string" c:value-type="error">
          <x:p>#DIV/0!</x:p></t:table-cell>"""
        book = self.zipped("b.ods", {"content.xml": ODS.format(header=header, last=error)})
        self.assertIn("row 5, latitude: '#DIV/0!'", self.refusal("import", book))

    def test_what_is_no_sound_workbook_is_refused_by_name(self):
        book = self.save({"incident": [["incident_id"], ["A"]]})
        whole = (self.folder / book).read_bytes()
        (self.folder / "cut.xlsx").write_bytes(whole[: len(whole) // 2])
        (self.folder / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0" + bytes(600))
        entity = '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'
        for name, cause in (
            ("cut.xlsx", "no whole ZIP archive"),
            ("old.xls", "save it as .xlsx"),
            (self.zipped("other.xlsx", {"a.txt": "a"}), "it lacks '_rels/.rels'"),
            (self.zipped("bomb.ods", {"content.xml": " " * (40 << 20)}), "unpacks to 40 MiB"),
            (self.zipped("entity.ods", {"content.xml": entity}), "declares an entity"),
            (self.zipped("deep.ods", {"content.xml": "<a>" * 200}), "nested too deeply"),
            (self.edited(book, '<c r="A2"', '<c r="XFD2"'), "over 2000 columns"),
        ):
            self.assertRegex(self.refusal("import", name), f"{name}.*{cause}")

    def test_the_workbook_of_an_extract_can_be_imported(self):
        self.ehsx("generate", "--incidents", 30)
        self.ehsx("extract", "DS01", "--format", "xlsx", "--out", "full")
        self.ehsx("-C", "copy", "init")
        self.ehsx(
            "-C", "copy", "import", next(self.folder.glob("full/*/DS01.xlsx")), "--time-zone", "UTC"
        )
        fields = "extract", "DS01", "--fields", "occurred_on,occurred_at,latitude,title"
        self.assertEqual(self.ehsx("-C", "copy", *fields).stdout, self.ehsx(*fields).stdout)


def as_openpyxl_has(value):
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, (int, float)):
        return float(value)
    if isinstance(value, datetime.time):
        return datetime.datetime.combine(datetime.date.min, value)
    return value


class RealWorkbooks(WorkspaceTest):
    def test_every_cell_is_what_openpyxl_reads(self):
        reader = PROGRAM.removesuffix("ehsx") + "tests/ehsx_cells"
        files = [*real_data("xlsx").glob("*.xlsx"), *real_data("plants").glob("*.xlsx")]
        self.assertGreater(len(files), 17)
        for file in files:
            ours = {}
            for line in subprocess.check_output([reader, file], text=True).splitlines():
                sheet, row, column, kind, text = json.loads(line)
                ours[sheet, int(row), int(column)] = kind, text
            for sheet in openpyxl.load_workbook(file, data_only=True).worksheets:
                for cell in (cell for row in sheet.iter_rows() for cell in row):
                    kind, text = ours.pop((sheet.title, cell.row, cell.column), ("text", ""))
                    with self.subTest(file=file.name, sheet=sheet.title, cell=cell.coordinate):
                        self.compare(kind, text, as_openpyxl_has(cell.value))
            self.assertEqual(ours, {}, file.name)

    def compare(self, kind, text, theirs):
        if isinstance(theirs, datetime.datetime):
            whole = text if text[4] == "-" else "0001-01-01 " + text
            self.assertLess(
                abs(datetime.datetime.fromisoformat(whole) - theirs).total_seconds(), 0.002
            )
        elif isinstance(theirs, float):
            self.assertEqual((kind in ("integer", "real"), float(text)), (True, theirs))
        elif text != "#NOT CALCULATED" or theirs is not None:
            self.assertEqual(text.strip(), (theirs or "").strip())


if __name__ == "__main__":
    unittest.main()
