"""Drafts that work as they stand, the trade's words, and the weekly import of a folder."""

import os
import shutil
import unittest

import openpyxl
from program import SOURCE, WorkspaceTest, real_data

WEEK = """Case No,Date,Site,Employee,Worker type,Class,Days lost,Body part,Injury type
A-1,3/14/2025,Akron,Al,Employee,LTI,4,Wrist,Laceration
A-2,3/2/2025,AKRON,Bo,Temp (agency),First Aid,0,Lower back,Frostbite
"""

GERMAN = """Unfallstatistik;;;;;;;
lfd. Nr.;Unfalltag;Werk;Vorname;Nachname;Art;Ausfalltage;Körperteil
1;04.03.2025;Ulm;Al;Alt;Unfall mit Ausfall;3 Tage;Handgelenk
2;5. März 2025;Ulm;Bo;Berg;Verbandbuch;-;Daumen
3;06.03.2025;Ulm;Cy;Cohn;Wegeunfall;12;Knie
Summe;;;;;;15;
"""


class Drafts(WorkspaceTest):
    def take(self, text, name="w1.csv"):
        self.text = self.draft(self.write(name, text))
        return self.counts(name, "--profile", "p.toml")

    def test_it_says_what_it_made_of_the_values_and_adds_what_is_new(self):
        self.assertEqual((self.take(WEEK), self.report["warnings"]), ((2, 0, 0), []))
        for said in '"LTI" is lost_time', '"Laceration" is cut', 'of their own: "Frostbite"':
            self.assertIn(said, self.text)
        self.assertNotIn("QUESTION", self.text)
        self.assertEqual(
            self.report["notes"], ["added 1 new site: 'Akron'", "added 1 nature code: 'Frostbite'"]
        )
        self.assertEqual(
            self.rows(
                """SELECT occurred_on, location_id, employment_type, outcome, treatment, body_part
                FROM incident JOIN person USING (root_key) JOIN injury USING (root_key)"""
            ),
            [
                ("2025-03-14", "Akron", "employee", "days_away", None, "wrist"),
                ("2025-03-02", "Akron", "temporary", None, "first_aid", "back"),
            ],
        )
        self.assertEqual(self.rows("SELECT kind, days FROM absence"), [("away", 4)])
        self.ehsx("load")
        self.assertIn("write 'Akron'", self.refusal("report", "rates", "--location", "akron"))

    def test_a_column_of_phrases_is_no_key_whatever_its_name(self):
        rows = "IOD1/25,2025-01-09,Paarl,Touched a pipe\nIOD2/25,2025-01-13,Paarl,Touched a pipe\n"
        self.assertEqual(self.take("IOD No,Date,Factory,Incident\n" + rows), (2, 0, 0))
        self.assertEqual(self.column("SELECT incident_id FROM incident"), ["IOD1/25", "IOD2/25"])

    def test_a_german_list_is_judged_by_its_values(self):
        self.assertEqual(self.take(GERMAN), (3, 0, 0))
        self.assertEqual(
            self.rows(
                """SELECT name, outcome, work_related, body_part FROM person
                JOIN injury USING (root_key)"""
            ),
            [
                ("Al Alt", "days_away", None, "wrist"),
                ("Bo Berg", None, None, "finger"),
                ("Cy Cohn", None, 0, "knee"),
            ],
        )
        self.assertIn(
            "w1.csv line 6 is a total or a note, and is passed over", self.report["notes"]
        )

    def test_it_asks_where_a_figure_depends_on_a_word(self):
        self.write("w1.csv", WEEK.replace("LTI", "Cat 3").replace(",Employee,Cat", ",Lent,Cat"))
        asked = self.ehsx("profile", "w1.csv")
        self.assertRegex(
            asked.stderr, '(?s)what do these mean: "Lent".*what do these mean: "Cat 3"'
        )
        self.write("p.toml", asked.stdout)
        self.assertRegex(
            self.refusal("import", "w1.csv", "--profile", "p.toml"),
            "line 2, Class: 'Cat 3' is a word that ehsx does not know.*lost_time",
        )
        answers = {
            "Class": '{ column = "Class", map = { "Cat 3" = "lost time" } }',
            "Worker type": '{ column = "Worker type", map = { Lent = "temporary" } }',
        }
        text = asked.stdout
        for column, answer in answers.items():
            text = text.replace(f'= "{column}"\n', f"= {answer}\n")
        self.assertEqual(self.counts("w1.csv", "--profile", self.write("p.toml", text)), (2, 0, 0))

    def test_it_asks_if_nothing_says_who_is_a_case_or_which_day_it_is(self):
        text = self.draft(self.write("a.csv", "Ref,Date,Site\nA1,01/02/2025,Ulm\n"))
        self.assertIn("QUESTION: which column says who is a recordable case", text)
        self.assertIn("QUESTION: is 01/02/2025 in February", text)

    def outcomes(self):
        return self.column("SELECT outcome FROM person ORDER BY root_key, node_key")

    def test_recordable_alone_or_ticks_give_the_class(self):
        head = "Case No,Date,Site,Employee,"
        rows = "{0}1,2025-03-01,Ulm,Al,{1}\n{0}2,2025-03-02,Ulm,Bo,{2}\n,,,Cy,{3}\n"
        self.take(head + "Recordable,Days lost\n" + rows.format("A", "Y,", "Y,12+ ongoing", "N,0"))
        self.assertEqual(self.outcomes(), ["other", "days_away", None])
        ticks = "Death (G),Days away from work (H),Other recordable cases (J)\n(A),,,,(G),(H),(J)\n"
        self.take(head + ticks + rows.format("B", "X,,", ",X,", ",,X"), "form.csv")
        self.assertEqual(self.outcomes()[3:], ["death", "days_away", "other"])
        for prefix, first in ("C", "Recordable,3"), ("D", "Lost time,3"):
            cells = prefix, first, "Recordable,0", "First aid,0"
            self.take(head + "Class,Days lost\n" + rows.format(*cells), prefix + ".csv")
            self.assertEqual(self.outcomes()[-3:], ["days_away", "other", None])

    def test_a_class_may_be_a_phrase_of_known_terms(self):
        meant = {
            "Recordable - Lost Time (1-7 days)": "lost_time",
            "Medical treatment (no lost time)": "medical_treatment",
            "Non-recordable / minor first aid": "first_aid",
            "Arbeitsunfall ohne Ausfallzeit": "work_injury",
            "Unfall mit medizinischer Behandlung": "medical_treatment",
            "MTI (GP/physio)": "medical_treatment",
        }
        unclear = ["Recordable - first aid", "Not an LTI", "Medical only", "Injury (GP)"]
        rows = [f"A{n},2025-03-01,Ulm,{text}\n" for n, text in enumerate([*meant, *unclear])]
        draft = self.draft(self.write("a.csv", "Ref,Date,Site,Category\n" + "".join(rows)))
        said, asked = " ".join(draft.replace("#", "").split()).split("QUESTION")
        for text, code in meant.items():
            self.assertIn(f'"{text}" is {code}', said)
        for text in unclear:
            self.assertIn(text, asked)

    def test_a_form_with_no_numbers_as_excel_saves_it(self):
        (self.folder / "a.csv").write_text(
            "Site:,Fürth\n"
            "Date of the accident,Worker,OSHA Rec.?,Work days missed (if any),Part,Contractor?\n"
            "2025-03-01,Al,Y,4,Left hand,N\n2025-03-01,Bo,Y,,Right knee,Y\n",
            encoding="windows-1252",
        )
        self.assertNotIn("QUESTION", self.draft("a.csv"))
        self.counts("a.csv", "--profile", "p.toml")
        self.assertEqual(
            self.rows(
                """SELECT location_id, incident_id GLOB '*[^0-9]*', outcome, employment_type, side
                FROM incident JOIN person USING (root_key) JOIN injury USING (root_key)"""
            ),
            [("Fürth", 0, "days_away", None, "left"), ("Fürth", 0, "other", "contractor", "right")],
        )

    def test_it_asks_about_a_column_that_may_change_a_figure(self):
        rows = "\nA1,2025-03-01,Ulm,{}\nA2,2025-03-02,Ulm,{}\n"
        for columns, first, second, asked in [
            ("Class,Duration", "LTI,5", "MTC,0", '"Duration" tell of an absence'),
            ("Lost time?,Recordable,Dauer", "Y,Y,5 Tage", "N,Y,", '"Dauer" tell of an absence'),
            ("Recordable,Dauer", "Y,5", "Y,0", '"Dauer" tell of an absence'),
            ("Class,Employer", "LTI,Acme", "MTC,Sparks", 'firms in "Employer" contractors'),
            ("North,South,East", "120,80,7", "110,95,9", "is each row one incident"),
            ("Class,Return date", "LTI,2025-03-09", "MTC,", '"Return date" tell of an absence'),
            ("Treatment,Lost time?", "Medical,Y", "First aid,N", '"Lost time?" says yes'),
            ("Lost time?,Logged?", "Y,Y", "N,Y", "a recordable case with no days"),
        ]:
            self.write("a.csv", "Ref,Date,Site," + columns + rows.format(first, second))
            self.assertIn(asked, self.ehsx("profile", "a.csv").stderr)

    def test_of_rival_columns_it_takes_the_facts_or_asks(self):
        head = "Ref,Date,Estimated days lost,Actual days lost,Days lost per HR\n"
        text = self.draft(self.write("a.csv", head + "A1,2025-01-02,1,2,3\n"))
        self.assertRegex(text, r'(?s)QUESTION: is "Actual days lost".*"Days lost.*per HR"\?')

    def test_hours_in_the_forms_that_people_keep(self):
        layouts = [
            "Site,Month,Department,Hours\nUlm,Jan-25,A,10\nUlm,Jan-25,B,20\n",
            "Site,Month,Regular hours,Overtime hours,YTD hours\nUlm,2025-01,20,10,999\n",
            "Site,Measure,Jan-25,Feb-25,Mar-25\nUlm,Hours,30,,\nUlm,Headcount,2,,\n",
            "Site,Month,Hours\nUlm,2025-01,30\nAll sites,2025-01,30\n",
            "Site,Month,Hours\nA,2025-01,10\nTotal Wash B,2025-01,20\nACME,2025-01,30\n",
            "Site,Week ending,Reg hrs,OT hrs,PTO hrs,Total hrs\n"
            "Ulm,1/11/2025,9,1,8,18\nUlm,1/25/2025,20,,,20\n",
            "Hours worked 2025\nMonth,Ulm,Kiel,Group\nJanuary,10,5,15\nFebruary,7,8,15\n",
            "Site,Month,Pay code,Hours\nUlm,202501,REG,25\nUlm,202501,OT,5\nUlm,202501,PTO,8\n",
            "Project,Month,Men on site,Hours\nUlm,Jän 25,3,10\nUlm,Feber 2025,4,20\n",
            "Site,Month,Contractor?,Hours\nUlm,2025-01,N,30\nUlm,2025-01,Y,7\n",
            "Site,Month,Own,Contractors,Total hours\nUlm,2025-01,30,7,37\n",
            "Site,Month,Total hours,Overtime hours\nUlm,2025-01,30,7\n",
            "Site,Month,Employee hours,Contractor hours\nUlm,2025-01,30,7\n",
        ]
        for number, layout in enumerate(layouts):
            self.rows("DELETE FROM hours_worked")
            self.draft(self.write("h.csv", layout))
            self.counts("h.csv", "--profile", "p.toml", "--overwrite")
            own = "SELECT sum(hours) FROM hours_worked WHERE employment_type = 'employee'"
            self.assertEqual(self.column(own), [30], layout)
            self.assertNotIn("3", self.column("SELECT location_id FROM hours_worked"))
        self.assertEqual(self.column("SELECT sum(hours) FROM hours_worked"), [37])

    def test_a_sheet_for_each_type_of_worker(self):
        book = openpyxl.Workbook()
        for title, hours in ("Staff", 30), ("Contractors", 7):
            sheet = book.create_sheet(title)
            sheet.append(["Site", "Month", "Hours"])
            sheet.append(["Ulm", "2025-01", hours])
        book.remove(book["Sheet"])
        book.save(self.folder / "h.xlsx")
        self.assertNotIn("QUESTION", self.draft("h.xlsx"))
        self.counts("h.xlsx", "--profile", "p.toml")
        self.assertEqual(
            self.rows("SELECT employment_type, hours FROM hours_worked ORDER BY 1"),
            [("contractor", 7), ("employee", 30)],
        )
        book.copy_worksheet(sheet).title = "Drillco"
        book.save(self.folder / "h.xlsx")
        self.assertIn('QUESTION: has sheet "Drillco"', self.draft("h.xlsx"))

    def test_a_phrase_becomes_a_code_only_if_nothing_is_lost(self):
        parts = ["Left hand", "Knee (R)", "Both eyes", "2 fingers", "Wrist"]
        rows = [f"A{n},2025-03-01,Ulm,{part}\n" for n, part in enumerate(parts)]
        self.take("Ref,Date,Site,Body part\n" + "".join(rows))
        stored = "SELECT body_part || coalesce(' ' || side, '') FROM injury ORDER BY root_key"
        self.assertEqual(
            self.column(stored), ["hand left", "knee right", "eye both", "2 fingers", "wrist"]
        )
        self.write("p.toml", self.text.replace('side = "Body part"', ""))
        self.counts("w1.csv", "--profile", "p.toml")
        bare = "SELECT body_part FROM injury ORDER BY root_key"
        self.assertEqual(self.column(bare), [*parts[:4], "wrist"])

    def test_an_unknown_treatment_needs_no_answer_beside_recordable(self):
        rows = ["First aid,N", "Sutures,Y", "Ward 9,Y"]
        rows = [f"A{n},2025-03-01,Ulm,{row}\n" for n, row in enumerate(rows)]
        self.take("Ref,Date,Site,Treatment,Recordable\n" + "".join(rows))
        self.assertNotIn("QUESTION", self.text)
        self.assertEqual(self.outcomes(), [None, "other", "other"])

    def test_an_unknown_word_is_said_once(self):
        self.take(WEEK)
        self.write("w1.csv", WEEK.replace("LTI", "Cat 3").replace("First Aid", "Cat 3"))
        said = self.refusal("import", "w1.csv", "--profile", "p.toml")
        self.assertEqual((said.count("'Cat 3'"), said.count("also in 1 other row")), (1, 1))

    def test_a_repeated_id_gets_its_remedy(self):
        self.write("p.toml", "[incident]\nincident_id = 'No'")
        self.write("a.csv", "No,Name\n1,Al\n1,Bo\n")
        self.assertIn("below [[person]]", self.refusal("import", "a.csv", "--profile", "p.toml"))

    def test_the_manuals_week_goes_as_it_says(self):
        page = (SOURCE / "docs/drafts.md").read_text()
        self.take(page.split("```text\n")[1].split("```")[0])
        for line in page.split("```toml\n")[1].split("```")[0].splitlines():
            self.assertIn(line, self.text)


class Folders(WorkspaceTest):
    def put(self, name, text, day):
        self.write("in/" + name, text)
        os.utime(self.folder / "in" / name, (day * 86400, day * 86400))

    def taken(self, status=0):
        self.plan = self.ask("import", "in", status=status)
        return [(each["new"], each["edited"], each["gone"]) for each in self.plan["imports"]]

    def test_it_takes_what_is_new_as_it_was_taken_before(self):
        self.put("week1.csv", WEEK, 1)
        self.draft("in/week1.csv")
        self.counts("in/week1.csv", "--profile", "p.toml", "--snapshot")
        self.assertEqual(self.taken(), [])
        third = "A-3,3/20/2025,akron,Cy,Employee,MTC,0,Eye,Burn\n"
        self.put("week10.csv", "".join(WEEK.splitlines(True)[:2]) + third, 3)
        self.put("week9.csv", WEEK.replace("LTI", "RWC") + third, 3)
        self.put("~$week9.xlsx", "a lock", 3)
        self.put("week0.csv", WEEK.replace("Al", "Alf"), 0)
        self.assertEqual(self.taken(), [(1, 1, 0), (0, 1, 1)])
        self.assertEqual(self.plan["older"], ["in/week0.csv"])
        self.assertEqual(self.taken(), [])
        self.assertEqual(
            self.counts(self.write("other.csv", WEEK.replace(",Bo,", ",Ben,"))), (1, 0, 0)
        )

    def test_the_files_of_one_export_go_together_and_a_strange_one_is_named(self):
        self.put("person.csv", "incident_id,name\nA,Al\n", 1)
        self.put("incident.csv", "incident_id,location_id\nA,ulm\n", 2)
        self.put("location.csv", "location_id\nUlm\n", 3)
        self.put("menu.csv", "dish,price\nsoup,3\n", 4)
        self.assertEqual(self.taken(status=3), [(0, 0, 0), (1, 0, 0)])
        self.assertIn("ehsx profile in/menu.csv", self.plan["left_out"][0].replace("'", ""))
        self.assertEqual(self.column("SELECT location_id FROM incident"), ["Ulm"])

    def test_a_file_of_a_new_name_is_taken_unless_it_would_overwrite(self):
        self.put("akron.csv", WEEK, 1)
        self.draft("in/akron.csv")
        self.counts("in/akron.csv", "--profile", "p.toml")
        self.put("backup.csv", WEEK.replace("LTI", "MTC"), 0)
        self.put("canton.csv", WEEK.replace("Akron", "Canton").replace("AKRON", "Canton"), 2)
        self.put("more.csv", WEEK.replace("A-", "B-").replace("2025", "2026"), 2)
        self.assertEqual(self.taken(status=3), [(2, 0, 0)])
        self.assertEqual(self.plan["older"], ["in/backup.csv"])
        self.assertIn("canton.csv has the columns of profile p", self.plan["left_out"][0])

    def test_an_older_file_with_other_incidents_is_never_passed_over(self):
        self.put("plant4.csv", WEEK, 4)
        self.draft("in/plant4.csv")
        self.counts("in/plant4.csv", "--profile", "p.toml")
        self.put("plant1.csv", WEEK.replace("A-", "B-").replace("2025", "2024"), 1)
        self.put("plant2.csv", WEEK.replace("Akron", "Canton").replace("AKRON", "Canton"), 2)
        self.put("plant3.csv", WEEK.replace("LTI", "MTC").replace("A-2,3/2", "C-2,4/2"), 3)
        self.assertEqual((self.taken(status=3), self.plan["older"]), ([(2, 0, 0)], []))
        self.assertRegex(str(self.plan["left_out"]), "plant2.csv is older.*plant3.csv is older")

    def test_another_plants_file_does_not_get_this_ones_source(self):
        self.put("north 1.csv", WEEK, 1)
        self.draft("in/north 1.csv")
        self.counts("in/north 1.csv", "--profile", "p.toml", "--source", "n", "--id-prefix", "N")
        self.put("south 1.csv", WEEK.replace("Al", "Sy"), 2)
        self.put("north 2.csv", WEEK.replace("LTI", "MTC"), 2)
        self.assertEqual(self.taken(status=3), [(0, 1, 0)])
        self.assertIn("south 1.csv", self.plan["left_out"][0])


class RealDrafts(WorkspaceTest):
    def rates(self):
        self.ehsx("load")
        totals = [
            self.ask("report", "rates", *span.split(), "--workers", workers)["rows"][0]
            for span in ("--year 2026", "--from 2026-03 --to 2026-03")
            for workers in ("own", "contractors")
        ]
        return [(each["cases"], round(each["trir"], 2)) for each in totals]

    def test_the_made_up_plants_give_their_rates_with_no_line_edited(self):
        """The figures come with the data, and were worked out apart from ehsx."""
        plants = real_data("plants")
        (self.folder / "in").mkdir()
        self.counts(shutil.copy(plants / "location.csv", self.folder / "in"))
        for name in "hours.xlsx", "hours_wide.csv", "EU register.xlsx", "vendor_w1.csv":
            file = shutil.copy(plants / name, self.folder / "in")
            self.assertNotIn("QUESTION", self.draft(file, name=f"{name}.toml"))
            self.counts(file, "--profile", f"{name}.toml")
            self.assertEqual(self.report["warnings"], [])
            self.assertEqual(self.report["master_rows"], 384 if name == "hours.xlsx" else 0)
        self.assertEqual(self.rates(), [(65, 2.71), (12, 3.59), (10, 4.79), (3, 10.90)])
        shutil.copy(plants / "vendor_w2.csv", self.folder / "in")
        self.assertEqual(self.ask("import", "in")["imports"][0]["renumbered"], 1)
        self.assertEqual(self.rates(), [(67, 2.80), (12, 3.59), (12, 5.75), (3, 10.90)])

    def test_the_draft_of_every_real_export_loads_with_none_held(self):
        exports = {
            "cer/incidents_en_2023-08-02.csv": ("", 1795),
            "cer/incidents_fr_2021-03-27.csv": ("utf-16", 1427),
            "cer/comprehensive_2020-12-17.csv": ("latin1", 1397),
            "osha/severe_injuries.csv": ("", 195),
            "epa-rmp/accidents_2025-01-04.csv": ("", 7186),
            "barcelona/2015_accidents_gu_bcn.csv": ("latin1", 10008),
            "barcelona/accidents_causes_gu_bcn_2015.csv": ("latin1", 10008),
            "barcelona/accidents_persones_gu_bcn_2015.csv": ("latin1", None),
            "psni/collision2016.csv": ("", 6225),
            "psni/casualty2016.csv": ("", 6225),
        }
        for number, (name, (encoding, count)) in enumerate(exports.items()):
            with self.subTest(name):
                self.draft(real_data(name), "--encoding", encoding or "utf-8")
                own = "--source", number, "--id-prefix", f"{number}:"
                new, _, _ = self.counts(real_data(name), "--profile", "p.toml", *own)
                self.assertEqual(new, count or new)
        self.ehsx("load")


if __name__ == "__main__":
    unittest.main()
