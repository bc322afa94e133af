"""/metrics and /healthz."""

import json
import shutil
import subprocess
import time
import unittest
from pathlib import Path

from monitor import MonitorTest

UNPACKED = Path(__file__).resolve().parents[2] / "build/prometheus/usr/bin"
PROMTOOL = shutil.which("promtool", path=UNPACKED) or shutil.which("promtool")
ODD = 'a "b" \\ {ü}'
LABELS = r'{subscriber="a \"b\" \\ {ü}",type="files"}'


class Metrics(MonitorTest):
    def setUp(self):
        super().setUp()
        self.ehsx("extract", "DS01", "--mode", "init", "--subscriber", ODD)
        self.edit("INC-1001", "location_id", "NOWHERE")
        self.ehsx("extract", "DS02", "--mode", "init", "--subscriber", ODD)

    def samples(self):
        lines = self.request("metrics")[2].decode().splitlines()
        pairs = [line.rsplit(" ", 1) for line in lines if line[0] != "#"]
        return {name.removeprefix("ehsx_"): int(value) for name, value in pairs}

    def cause_concerns(self):
        self.ehsx("load", status=3)
        self.ehsx("queue", "reset", ODD, "DS02")

    def test_they_have_what_the_status_has(self):
        samples = self.samples()
        self.assertEqual((samples["ok"], samples["subscriber_changes_behind" + LABELS]), (1, 1))
        for name in (
            "last_import_timestamp_seconds",
            "subscriber_last_run_timestamp_seconds" + LABELS,
        ):
            self.assertAlmostEqual(samples[name], time.time(), delta=600)
        self.cause_concerns()
        samples, status = self.samples(), json.loads(self.ehsx("--json", "status", status=3))
        self.assertEqual((samples["ok"], samples["held_incidents"]), (0, 1))
        self.assertEqual(samples["subscriber_init_needed" + LABELS], 1)
        codes = [name.split('"')[1] for name in samples if name.startswith("concerns")]
        self.assertEqual(codes, sorted(each["code"] for each in status["concerns"]))

    @unittest.skipUnless(PROMTOOL, "this needs promtool")
    def test_promtool_accepts_them(self):
        self.cause_concerns()
        text = self.request("metrics")[2]
        done = subprocess.run([PROMTOOL, "check", "metrics"], input=text, capture_output=True)
        self.assertEqual((done.returncode, done.stderr), (0, b""))

    def test_they_need_a_role_that_may_monitor_and_the_health_needs_nothing(self):
        statuses = [self.request("metrics", role)[0] for role in ("watcher", "analyst", "plant")]
        self.assertEqual(statuses, [200, 403, 403])
        status, _, body = self.request("healthz", Authorization="", Host="balancer.example.com")
        self.assertEqual((status, body), (200, b"ok\n"))


if __name__ == "__main__":
    unittest.main()
