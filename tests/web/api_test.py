"""The JSON API, and its guards."""

import http.client
import io
import json
import socket
import unittest
from urllib.parse import urlsplit

import openpyxl
from monitor import MonitorTest

READS = [
    "status", "queues", "subscriptions", "requests", "requests/1", "units", "units/1/rows", "loads",
    "errors", "safety", "reports/rates", "reports/osha300.xlsx", "incident/history?id=INC-1001",
]  # fmt: skip
ACTIONS = ["requests/1/retry", "requests/1/close", "errors/edit", "errors/retry", "loads/1/release"]


class Api(MonitorTest):
    def call(self, path, role=None, body=None, **headers):
        headers = {"Authorization": "Bearer " + self.links[role]["token"], **headers}
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=20)
        self.addCleanup(connection.close)
        connection.request("GET" if body is None else "POST", "/api/" + path, body, headers)
        response = connection.getresponse()
        return response.status, response.read()

    def get(self, path, role=None):
        status, body = self.call(path, role)
        self.assertEqual(status, 200, body)
        return json.loads(body)

    def test_it_answers_as_the_command_line_does(self):
        for path, command in (("sources", "sources"), ("reports/rates", "report rates")):
            self.assertEqual(self.get(path), json.loads(self.ehsx("--json", *command.split())))
        self.assertEqual(self.get("check?source=DS01&records=5")["packages"], [5, 3])
        self.assertEqual(self.get("check?source=DS01&select=status=open")["packages"], [3])
        first, last = (self.get(f"queues?limit=10&offset={start}") for start in (0, 10))
        self.assertEqual((len(first["items"]), first["more"]), (10, True))
        self.assertEqual((len(last["items"]), last["more"]), (3, False))

    def test_every_call_needs_a_token_and_this_host(self):
        for path in READS + ["sources", "me", "check?source=DS01", "incident?id=INC-1001"]:
            self.assertEqual(self.call(path)[0], 200, path)
            for given in ("", "Bearer ", "Bearer secret", "Bearer secret+tokenA"):
                self.assertEqual(self.call(path, Authorization=given)[0], 401, path)
        for path in ACTIONS:
            self.assertEqual(self.call(path, body="{}", Authorization="")[0], 401, path)
        self.assertEqual(self.call("me", Host="localhost.example.com")[0], 403)
        self.assertEqual(self.call("me", Origin="http://example.com")[0], 403)
        self.assertTrue(self.url.startswith("http://127.0.0.1:"))

    def test_a_role_is_refused_in_every_view_download_and_action(self):
        refused = READS + ["check.xlsx?source=DS11", "check.xlsx?source=DS02&fields=name"]
        for path in refused + ["incident?id=INC-1001&personal=person.name"]:
            self.assertEqual(self.call(path, "plant")[0], 403, path)
        for role in ("plant", "analyst", "watcher"):
            for path in ACTIONS:
                self.assertEqual(self.call(path, role, "{}")[0], 403, path)
        self.assertEqual([each["name"] for each in self.get("sources", "plant")], ["DS01", "DS02"])
        rows = self.get("check?source=DS01", "plant")["rows"]["items"]
        self.assertEqual({row["location_id"] for row in rows}, {"OHIO"})
        self.assertEqual(self.call("check?source=DS01&role=watcher", "plant")[0], 400)
        self.assertEqual(self.call("incident?id=INC-1004", "plant")[0], 404)
        self.assertNotIn("injury", json.dumps(self.get("incident?id=INC-1001", "plant")))
        tree = self.get("incident?id=INC-1001", "analyst")
        self.assertEqual([child["node"] for child in tree["children"]], ["injury"])
        self.assertEqual(self.call("reports/costs", "analyst")[0], 403)
        history = self.get("incident/history?id=INC-1001", "analyst")["items"]
        self.assertEqual({change["node"] for change in history}, {"incident", "injury"})

    def test_personal_fields_come_only_when_named_and_granted(self):
        self.sql("UPDATE person SET name = 'Alex Renamed' WHERE name = 'Alex Example'")
        self.ehsx("extract", "DS02", "--mode", "init", "--fields", "name")
        unit = self.get("units?request=2")["items"][0]["sequence"]
        for path, naming in (
            ("incident?id=INC-1001", "&personal=person.name"),
            ("incident/history?id=INC-1001", "&personal=person.name"),
            (f"units/{unit}/rows?offset=0", "&personal=name"),
            ("check?source=DS02&mode=delta&explain=INC-1001", None),
            ("check?source=DS02&mode=repeat", "&fields=name"),
        ):
            self.assertNotIn("Alex", json.dumps(self.get(path)))
            if naming:
                self.assertIn("Alex Renamed", json.dumps(self.get(path + naming)))
                self.assertNotIn(b"Alex", self.call(path + naming, "watcher")[1])
        sheet = openpyxl.load_workbook(
            io.BytesIO(self.call("check.xlsx?source=DS02&mode=repeat")[1])
        )
        self.assertNotIn("Alex", str(list(sheet.active.values)))

    def test_a_selection_on_a_personal_field_shows_only_to_a_role_with_that_field(self):
        lines = ["person.name=Alex O'Secret \\\"Secret\\", "name=SecretA..SecretB", "status=open"]
        selection = [word for line in lines for word in ("--select", line)]
        self.ehsx("extract", "DS02", "--mode", "init", "--subscriber", "hr", *selection)
        self.ehsx("queue", "reset", "hr")
        quoted = self.get("subscriptions?subscriber=hr")["items"][0]["selection"][0]
        self.sql("UPDATE log_line SET message = ? WHERE request = 2", quoted[:-1], file="queue.db")
        check = "check?source=DS02&mode=delta&subscriber=hr&select=status=closed"
        for path in ("subscriptions", "status", "requests/2", check):
            for role in (None, "nurse"):
                self.assertIn(b"Secret", self.call(path, role)[1], path)
            for role in ("watcher", "plant"):
                self.assertNotIn(b"Secret", self.call(path, role)[1], path)
        self.assertEqual(
            self.get("subscriptions?subscriber=hr", "watcher")["items"][0]["selection"],
            ["person.name (personal)", "person.name (personal)", 'status I EQ "open"'],
        )
        self.ehsx("extract", "DS02", "--select", "person.name (personal)", status=2)

    def test_a_role_edits_a_held_personal_value_only_if_it_may_see_it(self):
        with open(self.folder / "ehsx.toml", "a") as settings:
            settings.write('[warehouse]\npersonal = ["DS02.name"]\n')
        self.edit("INC-1001", "location_id", "NOWHERE")
        self.ehsx("load", "--init", status=3)
        edit = {"incident": "INC-1001", "source": "DS02", "row": 1, "field": "name", "value": "X"}
        self.assertEqual(self.call("errors/edit", "operator", json.dumps(edit))[0], 403)
        self.assertEqual(json.loads(self.ehsx("--json", "errors", "history")), [])
        self.assertEqual(self.call("errors/edit", "nurse", json.dumps(edit))[0], 200)

    def test_a_history_follows_renames_deletes_and_purges(self):
        def operations(incident_id):
            changes = self.get("incident/history?id=" + incident_id)["items"]
            return [change["operation"] for change in changes]

        self.assertEqual(operations("INC-1008"), ["insert"])
        self.edit("INC-1008", "incident_id", "NEW")
        self.sql("DELETE FROM incident WHERE incident_id = 'NEW'")
        self.assertEqual(operations("INC-1008"), ["delete", "update", "insert"])
        self.ehsx("load")
        self.ehsx("queue", "purge", "--before", "2999-01-01")
        self.assertEqual(operations("NEW")[0], "delete")

    def test_the_safety_figures_follow_each_load(self):
        self.assertEqual(self.get("safety?location=ULM&year=2024")["total"]["cases"], 2)
        self.edit("INC-1004", "status", "void")
        self.ehsx("load")
        self.assertEqual(self.get("safety?location=ULM&year=2024")["total"]["cases"], 1)
        self.edit("INC-1002", "occurred_on", None)
        self.ehsx("load")
        self.assertEqual(self.get("safety")["undated"]["cases"], 1)
        self.assertEqual(self.get("safety?year=no+date")["total"]["cases"], 1)
        self.assertEqual(self.call("safety?location=NOWHERE")[0], 404)

    def test_ordinary_requests_are_taken_as_they_are(self):
        self.edit("INC-1001", "title", "Why?")
        self.assertEqual(self.get("check?source=DS01&select=title=Why?")["packages"], [1])
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        self.assertEqual(self.call("errors/retry", body="{}".ljust(9000), **form)[0], 200)

    def test_slow_clients_keep_nobody_out_and_do_not_keep_it_running(self):
        for _ in range(300):
            address = ("127.0.0.1", urlsplit(self.url).port)
            self.enterContext(socket.create_connection(address)).sendall(b"GET / HTTP/1.1\r\n")
        self.assertTrue(self.get("status")["ok"])
        self.server.terminate()
        self.assertEqual(self.server.wait(timeout=8), 0)

    def test_oversized_and_malformed_requests_get_a_4xx_at_once(self):
        for path in (
            "queues?limit=5000",
            "queues?offset=-1",
            "queues?colour=red",
            "incident",
            "check?source=DS01&records=99999999999",
            "check?source=DS01&select=%ff",
        ):
            self.assertEqual(self.call(path)[0], 400, path)
        for body in ("{", "[]", '{"incident": []}', "[" * 60000, '{"incident": {"a": {"b": 1}}}'):
            self.assertEqual(self.call("errors/retry", body=body)[0], 400)
        self.assertEqual(self.call("errors/retry", body="{}".ljust(64 << 10))[0], 200)
        self.assertEqual(self.call("queues?subscriber=warehouse")[0], 400)
        self.assertEqual(self.call("nothing")[0], 404)
        self.assertEqual(self.call("sources?search=" + "x" * 9000)[0], 414)
        # No body follows any of these, so an answer shows that none was waited for.
        start = "POST /api/errors/retry HTTP/1.1\r\nHost: localhost\r\n"
        start += "Authorization: Bearer secret+token%41\r\n"
        for request in (
            start + "Content-Length: 65537\r\n\r\n",
            start + "Content-Length: 9999999999\r\n\r\n",
            start + "Content-Length: many\r\n\r\n",
            start + "Transfer-Encoding: chunked\r\n\r\n",
            start + "\r\n",
            "nonsense\r\n\r\n",
        ):
            with socket.create_connection(("127.0.0.1", urlsplit(self.url).port), 3) as connection:
                connection.sendall(request.encode())
                self.assertEqual(connection.recv(100)[:10], b"HTTP/1.1 4", request)


if __name__ == "__main__":
    unittest.main()
