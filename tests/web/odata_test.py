"""The OData feed."""

import base64
import json
import random
import shutil
import sqlite3
import subprocess
import unittest
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from decimal import Decimal
from pathlib import Path

from lxml import etree
from monitor import HTML, MonitorTest

HERE = Path(__file__).resolve().parent
CSDL = HERE.parents[1] / "node_modules/odata-csdl"
TRACK = "odata.track-changes"
EXACT = "application/json;IEEE754Compatible=true"
AMOUNTS = ("amount", "proposed_penalty", "final_penalty")
NEXT, DELTA = "@odata.nextLink", "@odata.deltaLink"
CAPABILITY = "@Org.OData.Capabilities.V1."


def rows_of(pages):
    return [row for page in pages for row in page["value"]]


def applied(state, source, pages):
    """A client's rows by their IDs, once it has taken these pages."""
    state = dict(state)
    for row in rows_of(pages):
        if row.get("@odata.context") == f"#{source}/$deletedEntity":
            state.pop(row["id"], None)
        else:
            state[f"{source}(root_key={row['root_key']},node_key={row['node_key']})"] = row
    return state


class FeedTest(MonitorTest):
    def fetch(self, path, role=None, **more):
        return self.request(path if "://" in path else "odata/" + path, role, **more)

    def get(self, path, role=None, **headers):
        status, _, body = self.fetch(path, role, **headers)
        self.assertEqual(status, 200, body)
        return json.loads(body, parse_float=Decimal)

    def pages(self, path, role=None, **headers):
        pages = [self.get(path, role, **headers)]
        while NEXT in pages[-1]:
            self.assertNotIn(DELTA, pages[-1])
            pages.append(self.get(pages[-1][NEXT], role, **headers))
        return pages

    def refusal(self, path, role=None, **more):
        """The status, once the body is seen to be OData's."""
        status, headers, body = self.fetch(path, role, **more)
        self.assertEqual(headers["OData-Version"], "4.0")
        self.assertEqual(list(json.loads(body).get("error", [])), ["code", "message"], path)
        return status

    def extract(self, source, *options):
        """A full run, as the feed should give it."""
        lines = self.ehsx("extract", source, "--format", "jsonl", *options).splitlines()
        rows = [json.loads(line, parse_float=Decimal) for line in lines]
        for row in rows:
            del row["record_mode"]
            row.update({name: Decimal(row[name]) for name in AMOUNTS if row.get(name)})
        return rows

    def queue(self, view):
        listed = json.loads(self.ehsx("--json", "queue", view))
        return [each for each in listed if each["subscriber"] != "warehouse"]

    def declare(self, settings):
        with open(self.folder / "ehsx.toml", "a") as file:
            file.write(settings + "\n")

    def purge(self):
        self.ehsx("load")
        return json.loads(self.ehsx("--json", "queue", "purge", "--before", "2999-01-01"))


class Reading(FeedTest):
    def test_each_entity_set_equals_its_full_run_and_a_small_one_needs_no_queue(self):
        self.ehsx("generate", "--incidents", 200)
        self.edit("INC-1001", "title", 'a "b" \\ \n\x01 ü ' + HTML)
        listed = [each["url"] for each in self.get(self.url + "odata")["value"]]
        self.assertEqual(
            listed, [each["name"] for each in json.loads(self.ehsx("--json", "sources"))]
        )
        for source in listed:
            rows = self.extract(source)
            page = self.get(source + "?$count=true")
            self.assertEqual(page["@odata.context"], f"{self.url}odata/$metadata#{source}")
            self.assertEqual((page["value"], page["@odata.count"]), (rows, len(rows)), source)
            self.assertEqual(self.get(source + "/$count"), len(rows))
            for top in (0, 7):
                page = self.get(f"{source}?$top={top}&$count=true")
                self.assertEqual((page["value"], page["@odata.count"]), (rows[:top], len(rows)))
        self.assertEqual(self.queue("requests"), [])

    def test_pages_come_from_one_snapshot_and_split_no_incident(self):
        self.ehsx("generate", "--incidents", 60)
        for size in (1, 2, 7):
            before = self.extract("DS02")
            prefer = f"odata.maxpagesize={size}"
            first = self.get("DS02", Prefer=prefer)
            self.ehsx("generate", "--changes", 30, "--seed", size)
            pages = [first, *self.pages(first[NEXT], Prefer=prefer)]
            self.assertEqual(rows_of(pages), before)
            self.assertEqual(self.get(first[NEXT], Prefer=prefer), pages[1])
            incidents = [{row["root_key"] for row in page["value"]} for page in pages]
            self.assertEqual(sum(map(len, incidents)), len(set().union(*incidents)))
            for page, keys in zip(pages, incidents):
                self.assertTrue(len(page["value"]) <= size or len(keys) == 1)
        for path, rows in (
            ("MD03", self.extract("MD03")),
            ("DS01?$top=55", self.extract("DS01")[:55]),
        ):
            self.assertEqual(rows_of(self.pages(path, Prefer="odata.maxpagesize=50")), rows)

    def test_a_large_read_has_pages_unasked(self):
        self.declare(
            '[source.N]\nkey = ["n"]\ntypes = { n = "integer" }\nsql = "WITH RECURSIVE t(n) AS'
            ' (SELECT 1 UNION ALL SELECT n + 1 FROM t WHERE n < 45000) SELECT n FROM t"'
        )
        for prefer, sizes in (("", [40000, 5000]), ("maxpagesize=17000", [17000, 17000, 11000])):
            pages = self.pages("N", Prefer=prefer)
            self.assertEqual([len(page["value"]) for page in pages], sizes)
            self.assertEqual([row["n"] for row in rows_of(pages)], list(range(1, 45001)))

    def test_keys_and_amounts_are_exact(self):
        key, amount = 2**53 + 1, "123456789012345678901234567890.1234"
        self.sql("INSERT INTO incident (root_key, incident_id) VALUES (?, 'BIG')", key)
        self.sql("INSERT INTO cost (root_key, node_key, amount) VALUES (?, 1, ?)", key, amount)
        page = self.get("DS11", Prefer=TRACK)
        row = page["value"][-1]
        self.assertEqual((row["root_key"], row["amount"]), (key, Decimal(amount)))
        _, headers, body = self.fetch("DS11?$count=true", Accept=EXACT)
        self.assertIn("IEEE754Compatible=true", headers["Content-Type"])
        row, count = json.loads(body)["value"][-1], json.loads(body)["@odata.count"]
        self.assertEqual((row["root_key"], row["amount"], count), (str(key), amount, "4"))
        self.sql("DELETE FROM incident WHERE root_key = ?", key)
        delta = self.get(page[DELTA])
        self.assertEqual(delta["@odata.context"], self.url + "odata/$metadata#DS11/$delta")
        removed = {"id": f"DS11(root_key={key},node_key=1)", "reason": "deleted"}
        self.assertEqual(delta["value"], [{"@odata.context": "#DS11/$deletedEntity", **removed}])

    def test_what_it_does_not_support_is_refused(self):
        for option in ("filter", "orderby", "expand", "skip", "search", "apply", "compute"):
            self.assertEqual(self.refusal(f"DS01?${option}=1"), 501)
            self.assertEqual(self.refusal(f"DS01/$count?${option}=1"), 501)
        delta = self.get("DS01", Prefer=TRACK)[DELTA]
        for status, paths in {
            400: ["DS01?filter=1", "DS01?$top=-1", "DS01?$top=1&$top=2", "DS01?$count=maybe",
                  "DS01?$select=", "DS01?$select=record_mode", "DS01?$select=%ff", "?$top=1",
                  "DS01?$skiptoken=x", "DS01?$deltatoken=", delta + "&$top=1"],
            404: ["NONE", "$batch", "%ff"],
            406: ["DS01?$format=atom", "$metadata?$format=json"],
            410: [delta + "0", delta + "%ff", delta.replace("$delta", "$skip") + "-0"],
            501: ["DS01(root_key=1,node_key=0)", "DS01/title"],
        }.items():  # fmt: skip
            for path in paths:
                self.assertEqual(self.refusal(path), status, path)
        for method in ("POST", "PUT", "PATCH", "DELETE"):
            self.assertEqual(self.refusal("DS01", method=method), 405)
        for accept in ("application/atom+xml", "application/json;odata.metadata=full"):
            self.assertEqual(self.refusal("DS01", Accept=accept), 406)
            self.assertEqual(self.fetch("DS01", Accept=accept + ", */*;q=0.1")[0], 200)
        self.assertEqual(self.refusal("DS01", **{"OData-MaxVersion": "3.0"}), 406)
        self.assertEqual(self.refusal("DS01", Prefer="odata.maxpagesize=0"), 400)
        for path in ("MD01", "DS01?$top=1"):
            self.assertEqual(self.refusal(path, Prefer=TRACK), 400)

    def test_a_source_that_is_faulty_or_does_not_fit_odata_leaves_the_others_alone(self):
        self.declare('[source.FAULTY]\ntable = "none"\n[source.2024]\nlike = "DS01"')
        self.declare('[source.R]\nsql = "SELECT 1.5 AS r"\nkey = ["r"]\ntypes = { r = "real" }')
        self.assertEqual(len(self.get("")["value"]), 17)
        self.assertEqual([self.refusal(name) for name in ("FAULTY", "2024", "R")], [500, 501, 501])

    def test_links_have_the_address_that_a_proxy_was_asked_for(self):
        proxy = {"X-Forwarded-Proto": "https", "X-Forwarded-Host": "localhost:8443"}
        page = self.get("DS01", Prefer=TRACK, **proxy)
        for name in ("@odata.context", DELTA):
            self.assertTrue(page[name].startswith("https://localhost:8443/odata/"), page[name])
        self.assertEqual(self.refusal("DS01", **{"X-Forwarded-Host": "example.com"}), 403)


class Deltas(FeedTest):
    def test_an_init_and_its_deltas_equal_a_full_run_however_links_are_followed(self):
        self.ehsx("generate", "--incidents", 80)
        prefer = TRACK + ", odata.maxpagesize=30"
        sources = ("DS01", "DS03", "DS11", "DS12")
        chance = random.Random(1)
        history = {}
        for source in sources:
            pages = self.pages(source, Prefer=prefer)
            history[source] = [(applied({}, source, pages), pages[-1][DELTA])]
        removed = 0
        for seed in range(6):
            self.ehsx("generate", "--changes", 40, "--seed", seed)
            for source in sources:
                # Now and then the client is restored from a backup.
                state, link = (
                    chance.choice(history[source]) if seed % 3 == 2 else history[source][-1]
                )
                # It takes a first page and then fails, so it comes again with the same link.
                state = applied(state, source, [self.get(link, Prefer=prefer)])
                self.ehsx("generate", "--changes", 5, "--seed", chance.randrange(1000))
                pages = self.pages(link, Prefer=prefer)
                self.assertEqual(rows_of(self.pages(link)), rows_of(pages))
                state = applied(state, source, pages)
                self.assertEqual(state, applied({}, source, [{"value": self.extract(source)}]))
                history[source].append((state, pages[-1][DELTA]))
                removed += sum("reason" in row and "root_key" not in row for row in rows_of(pages))
        self.assertGreater(removed, 10)

    def test_a_delta_without_changes_is_empty_and_has_a_link_that_works(self):
        # A client may send each preference in a header of its own.
        _, headers, body = self.fetch("DS01?$select=title", Prefer="maxpagesize=9", prefer=TRACK)
        self.assertEqual(headers["Preference-Applied"], TRACK + ", odata.maxpagesize=9")
        empty = self.get(json.loads(body)[DELTA])
        self.assertEqual(empty["value"], [])
        self.edit("INC-1002", "title", "new")
        page = self.get(empty[DELTA] + "&$count=true")
        self.assertEqual(page["@odata.context"], self.url + "odata/$metadata#DS01(title)/$delta")
        row = {"root_key": 2, "node_key": 0, "incident_id": "INC-1002", "title": "new"}
        self.assertEqual((page["value"], page["@odata.count"]), ([row], 1))

    def test_clients_that_follow_one_link_at_once_get_it_all_or_are_told_to_wait(self):
        link = self.get("DS01", Prefer=TRACK)[DELTA]
        self.edit("INC-1002", "title", "new")
        with ThreadPoolExecutor(6) as pool:
            bodies = [json.loads(body) for _, _, body in pool.map(self.fetch, [link] * 24)]
        outcomes = {b["error"]["code"] if "error" in b else b["value"][0]["title"] for b in bodies}
        self.assertEqual(outcomes - {"busy"}, {"new"})

    def test_a_purge_waits_for_the_link_that_was_followed_last(self):
        link = self.get("DS01", Prefer=TRACK)[DELTA]
        for title in ("first", "second"):
            self.edit("INC-1002", "title", title)
        self.get(link)
        self.assertEqual(len(self.purge()["held_back_by"]), 1)
        page = self.get(link)
        self.assertEqual(page["value"][0]["title"], "second")
        self.get(page[DELTA])
        self.assertEqual(self.purge()["held_back_by"], [])
        self.assertEqual(self.refusal(link), 410)

    def test_a_plain_read_holds_nothing_back_and_its_pages_expire(self):
        link = self.get("DS01", Prefer="odata.maxpagesize=3")[NEXT]
        self.edit("INC-1002", "title", "new")
        self.assertEqual(self.purge()["held_back_by"], [])
        self.assertEqual(self.queue("subscriptions"), [])
        self.ehsx("status", "--max-lag", "0s")
        self.assertEqual(self.fetch(link)[0], 200)
        self.declare('[queue]\npage_expiry = "0s"')
        self.ehsx("queue", "clean")
        self.assertEqual([each["units"] for each in self.queue("requests")], [0])
        self.assertEqual(self.refusal(link), 410)

    def test_an_abandoned_link_is_no_concern_and_expires(self):
        link = self.get("DS01?$select=title", Prefer=TRACK)[DELTA]
        self.sql("UPDATE incident SET title = 'new'")
        self.assertEqual(len(self.purge()["held_back_by"]), 1)
        self.ehsx("status", "--max-lag", "0s")
        old = "UPDATE subscription SET confirmed_at = '2020-01-01T00:00:00Z' WHERE type = 'odata'"
        self.sql(old, file="queue.db")
        self.assertEqual(self.purge()["held_back_by"], [])
        status, headers, _ = self.fetch(link)
        self.assertEqual(
            (status, headers["Location"]), (410, self.url + "odata/DS01?$select=title")
        )
        self.assertEqual(self.queue("subscriptions"), [])
        link = self.get("DS01", Prefer=TRACK)[DELTA]
        self.declare('[queue]\nlink_expiry = "0s"')
        self.assertEqual(self.refusal(link), 410)

    def test_a_link_that_needs_an_init_is_gone(self):
        link = self.get("DS01", Prefer=TRACK)[DELTA]
        self.ehsx("queue", "reset", self.queue("subscriptions")[0]["subscriber"])
        status, _, body = self.fetch(link)
        self.assertEqual(status, 410)
        self.assertIn("it was reset; read DS01 again", json.loads(body)["error"]["message"])

    def test_a_bad_cell_fails_the_read_and_loses_no_change(self):
        link = self.get("DS01", Prefer=TRACK)[DELTA]
        with closing(sqlite3.connect(self.folder / "incidents.db")) as store:
            store.executescript(
                "PRAGMA ignore_check_constraints = ON;"
                "UPDATE incident SET occurred_on = 'soon' WHERE root_key = 2"
            )
        self.assertEqual([self.refusal(path) for path in ("DS01", link)], [500, 500])
        self.ehsx("status")
        self.edit("INC-1002", "occurred_on", "2024-01-02")
        self.assertEqual([row["occurred_on"] for row in self.get(link)["value"]], ["2024-01-02"])

    def test_a_role_has_only_so_many_links_and_snapshots(self):
        prefer = TRACK + ", odata.maxpagesize=1"
        others = self.pages("DS11", Prefer=prefer)
        oldest, kept = (self.pages("DS11", "watcher", Prefer=prefer) for _ in range(2))
        for _ in range(31):
            self.get("DS11", "watcher", Prefer="odata.maxpagesize=1")
        self.assertEqual(self.refusal(oldest[0][NEXT], "watcher"), 410)
        # Making each of these links by a call would take several seconds.
        copy = """
            INSERT INTO subscription
              (subscriber, source, type, selection, fields, shape, confirmed_at)
            SELECT subscriber || '.' || key, source, s.type, selection, fields, shape, ?
            FROM (SELECT * FROM subscription ORDER BY last_number DESC LIMIT 1) AS s,
              json_each(?)"""
        self.sql(copy, "2999-01-01T00:00:00Z", json.dumps([0] * 254), file="queue.db")
        self.get("DS11", "watcher", Prefer=TRACK)
        self.assertEqual(self.refusal(oldest[-1][DELTA], "watcher"), 410)
        for pages, role in ((kept, "watcher"), (others, None)):
            for link in (pages[0][NEXT], pages[-1][DELTA]):
                self.assertEqual(self.fetch(link, role)[0], 200)


class Access(FeedTest):
    def test_the_token_is_a_password_for_the_feed_and_the_metrics_alone(self):
        def basic(user_and_password):
            return {
                "Authorization": "Basic " + base64.b64encode(user_and_password.encode()).decode()
            }

        token = self.links[None]["token"]
        for path in ("odata/", "odata/$metadata", "odata/DS01", "metrics"):
            for user in ("", "a", "ab"):
                self.assertEqual(self.request(path, **basic(f"{user}:{token}"))[0], 200)
            for wrong in (basic(token), basic(token + ":"), {"Authorization": "Basic !"}):
                status, headers, _ = self.request(path, **wrong)
                self.assertEqual((status, headers["WWW-Authenticate"]), (401, 'Basic realm="ehsx"'))
            for other_site in ({"Origin": "http://example.com"}, {"Sec-Fetch-Site": "cross-site"}):
                self.assertEqual(self.request(path, **other_site)[0], 403)
        self.assertEqual(self.refusal("DS01", Authorization=""), 401)
        for path, method in (("api/status", "GET"), ("api/errors/retry", "POST")):
            status, headers, _ = self.request(path, method=method, **basic(":" + token))
            self.assertEqual((status, headers["WWW-Authenticate"]), (401, "Bearer"))

    def test_a_role_gets_its_sources_at_its_locations(self):
        self.assertEqual(
            [each["name"] for each in self.get("", "plant")["value"]], ["DS01", "DS02"]
        )
        self.assertNotIn(b"DS03", self.fetch("$metadata", "plant")[2])
        rows = self.extract("DS01", "--role", "plant")
        self.assertEqual({row["location_id"] for row in rows}, {"OHIO"})
        self.assertEqual(rows_of(self.pages("DS01", "plant", Prefer="odata.maxpagesize=1")), rows)
        self.assertEqual(self.get("DS01/$count", "plant"), len(rows))
        self.assertEqual(self.get("DS01?$top=1&$count=true", "plant")["@odata.count"], len(rows))
        for path in ("DS03", "DS03/$count", "MD01", "DS03?$select=none"):
            self.assertEqual(self.refusal(path, "plant"), 403)
        self.assertEqual(self.refusal("DS01", "plant", Prefer=TRACK), 403)

    def test_personal_fields_come_only_when_named_and_granted(self):
        for path in ("DS02", "DS02?$select=*", "$metadata"):
            self.assertNotRegex(self.fetch(path)[2], b"Alex|birth_date")
        rows = self.get("DS02?$select=*,name", "nurse")["value"]
        self.assertEqual(rows, self.extract("DS02", "--fields", "*,name"))
        self.assertEqual(self.refusal("DS02?$select=name", "watcher"), 403)
        self.assertEqual(self.refusal("DS02?$select=birth_date", "nurse"), 403)
        row = self.get("DS02?$select=birth_date")["value"][0]
        self.assertEqual(row["birth_date@odata.type"], "#Date")

    def test_a_link_serves_only_its_role_and_only_while_that_may_see_it(self):
        pages = self.pages("DS02?$select=name", "nurse", Prefer=TRACK + ", odata.maxpagesize=3")
        links = pages[0][NEXT], pages[-1][DELTA]
        for link in links:
            self.assertEqual(self.fetch(link, "nurse")[0], 200)
            self.assertEqual(self.refusal(link, "watcher"), 403)
            self.assertEqual(self.refusal(link), 410)
            for role in ("nurse", "watcher", "plant"):
                self.assertEqual(self.refusal(link.replace("$select=name&", ""), role), 410)
        local = self.get("DS01", "plant", Prefer="odata.maxpagesize=1")[NEXT]
        settings = self.folder / "ehsx.toml"
        changed = settings.read_text().replace("person.name", "person.sex").replace("OHIO", "ULM")
        settings.write_text(changed)
        self.assertEqual([self.refusal(link, "nurse") for link in links], [403, 403])
        self.assertEqual(self.refusal(local, "plant"), 410)

    def test_a_link_gives_no_field_that_was_marked_personal_since(self):
        self.declare('[source.T]\ntable = "incident"')
        pages = self.pages("T", Prefer=TRACK + ", odata.maxpagesize=3")
        self.declare('personal = ["title"]')
        self.assertEqual([self.refusal(pages[0][NEXT]), self.refusal(pages[-1][DELTA])], [410, 410])


@unittest.skipUnless(CSDL.exists() and shutil.which("node"), "this needs Node.js, and npm ci")
class Clients(FeedTest):
    def setUp(self):
        super().setUp()
        self.declare(f"[source.ODD]\nlike = 'DS01'\ntitle = 'R&D {HTML}'")
        command = ["node", HERE / "clients.js", self.url + "odata/", self.links[None]["token"]]
        self.got = json.loads(subprocess.check_output(command, timeout=60), parse_float=Decimal)

    def test_two_clients_read_the_feed(self):
        for name, got in self.got["clients"].items():
            self.assertEqual([len(page["value"]) for page in got["pages"]], [3, 3, 2], name)
            self.assertEqual(rows_of(got["pages"]), self.extract("DS01"), name)
            self.assertEqual(got["top"], self.extract("DS01", "--fields", "title,status")[:2], name)
        first, second = self.got["clients"].values()
        self.assertEqual(first["count"], 8)
        self.assertIn("$filter", first["refusal"])
        self.assertEqual(second["delta"]["value"], [])

    def test_the_metadata_says_what_the_feed_does(self):
        schema = self.got["metadata"]["ehsx"]
        feed = schema["Feed"]
        for source in ("DS01", "DS02", "DS11", "MD02"):
            declared = [name for name in schema[source + "_Row"] if name[0] not in "$@"]
            self.assertEqual(declared, list(self.get(source)["value"][0]))
            self.assertIs(feed[source][CAPABILITY + "FilterRestrictions"]["Filterable"], False)
            self.assertIs(feed[source][CAPABILITY + "SkipSupported"], False)
            tracking = feed[source][CAPABILITY + "ChangeTracking"]["Supported"]
            self.assertEqual(tracking, self.fetch(source, Prefer=TRACK)[0] == 200)
        self.assertEqual(schema["DS11_Row"]["$Key"], ["root_key", "node_key"])
        amount = schema["DS11_Row"]["amount"]
        self.assertEqual((amount["$Type"], amount["$Scale"]), ("Edm.Decimal", 4))
        self.assertTrue(schema["DS02_Row"]["$OpenType"])
        self.assertEqual(feed["ODD"]["@Org.OData.Core.V1.Description"], "R&D " + HTML)
        xsd = etree.XMLSchema(file=str(CSDL / "schemas/edmx.xsd"))
        xsd.assertValid(etree.fromstring(self.fetch("$metadata")[2]))


if __name__ == "__main__":
    unittest.main()
