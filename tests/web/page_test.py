"""Each view's main task, in Chromium."""

import unittest

import openpyxl
from browser import start_chromium
from monitor import HTML, MonitorTest
from selenium.common import TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait


class Page(MonitorTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = start_chromium()
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        super().setUp()
        self.browser.get(self.links[None]["link"])
        self.expect("Overview")

    def tearDown(self):
        faults = [line for line in self.browser.get_log("browser") if line["source"] != "network"]
        self.assertEqual(faults, [])

    def wait(self, condition, what):
        WebDriverWait(self.browser, 20, 0.02).until(lambda _: condition(), what)

    def text(self):
        return self.browser.execute_script(
            "return document.querySelector('main[aria-busy=false]') ? document.body.innerText : ''"
        )

    def expect(self, *texts):
        for text in texts:
            try:
                self.wait(lambda: text in self.text(), text)
            except TimeoutException:
                self.fail(f"{text!r} is not in: {self.text()}")

    def find(self, selector):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def click(self, text):
        self.browser.find_element(By.XPATH, f"(//a|//button)[normalize-space()='{text}']").click()

    def open(self, view, *expected):
        self.browser.get(f"{self.url}#/{view}")
        self.expect(*expected)

    def test_the_overview_leads_to_a_failed_request_which_is_retried(self):
        self.expect("Nothing needs attention", "1 of 1")
        self.sql("UPDATE incident SET title = CAST(x'ff' AS TEXT) WHERE root_key = 1")
        self.ehsx("extract", "DS01", "--mode", "init", "--subscriber", "bi", status=1)
        self.browser.refresh()
        self.expect("An extraction failed", "ehsx queue retry 2")
        self.edit("INC-1001", "title", "mended")
        self.click("Open request 2")
        self.expect("What went wrong")
        self.click("Retry")
        self.expect("Request 3 has taken its place", "DS01: 8 rows in 1 unit")
        self.click("Close")
        self.expect("closed on request")

    def test_the_queue_drills_down_to_rows_and_the_address_brings_them_back(self):
        self.click("Queue")
        for shown, link in (
            ("Lowest unit", "DS03"),
            ("Unfetched rows", "warehouse"),
            ("Created", "1"),
            ("loaded as request 1", "3"),
        ):
            self.expect(shown)
            self.click(link)
        self.expect("Unit 3", "body_part")
        self.browser.refresh()
        self.expect("10 rows of DS03", "INC-1004")

    def test_the_checker_runs_shows_packages_and_downloads(self):
        self.browser.execute_cdp_cmd(
            "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(self.folder)}
        )
        self.open("checker", "Choose a DataSource")
        self.find("#search").send_keys("incid")
        self.assertNotIn("DS03", self.text())
        self.click("DS01 incidents")
        self.expect("Records per call")
        self.find("#records").clear()
        self.find("#records").send_keys("3")
        self.find("#select").send_keys("location_id=ULM\ncolour=red")
        self.find("#debug").click()
        self.click("Run")
        self.expect("It could not run", "no field 'colour'")
        self.find("#select").clear()
        self.find("#select").send_keys("location_id=ULM")
        self.click("Run")
        self.expect("4 rows in 2 packages. That is all.", "Keys after the filter: 4", "SEARCH")
        self.click("2: 1 row")
        self.expect("INC-1008")
        self.click("Download as xlsx")
        self.wait((self.folder / "DS01.xlsx").exists, "the download")
        self.assertEqual(openpyxl.load_workbook(self.folder / "DS01.xlsx").active.max_row, 5)

    def test_an_error_is_fixed_through_to_a_loaded_row(self):
        self.edit("INC-1005", "location_id", "OHOI")
        self.ehsx("load", "--on-error", "red", status=3)
        self.open("errors", "unknown location", "Request 2 is red")
        self.find("td input").send_keys(Keys.CONTROL, "a", Keys.NULL, "ULM", Keys.ENTER)
        self.expect("INC-1005 is ready for a retry", "ready for a retry\t")
        self.click("Retry all")
        self.expect("1 incident loaded, 0 still held", "Nothing is held", "retry of 2")
        loaded = "SELECT location_id FROM ds03 WHERE incident_id = 'INC-1005'"
        self.assertEqual(self.sql(loaded, file="warehouse.db"), [("OHIO",)])
        self.click("Release")
        self.expect("Request 2 is released")
        self.assertEqual(self.sql(loaded, file="warehouse.db"), [("ULM",)])

    def test_an_incident_titled_with_html_shows_it_as_text(self):
        self.edit("INC-1001", "title", HTML)
        self.open("incident", "Enter an ID")
        self.find("#id").send_keys("INC-1001", Keys.ENTER)
        self.expect("injury 1", "History")
        self.assertEqual(
            (self.find("ins").text, self.find("del").text), (HTML, "Cut while changing a blade")
        )
        self.assertNotIn("Alex Example", self.text())
        self.find("#personal").click()
        self.click("Open")
        self.expect("Alex Example")
        for view in ("incident?id=INC-1001", "checker?source=DS01&run=true"):
            self.open(view, HTML)
            self.assertEqual(self.browser.find_elements(By.CSS_SELECTOR, "main img, main b"), [])

    def test_the_safety_charts_follow_their_filters(self):
        def charted(place):
            script = "return Chart.getChart(document.querySelectorAll('canvas')[arguments[0]]).data"
            return self.browser.execute_script(script + ".datasets[0].data.slice()", place)

        self.open("safety", "2.50", "Cases by body part")
        self.assertEqual((charted(0), charted(1)), ([2.5], [3, 2]))
        Select(self.find("#location")).select_by_value("OHIO")
        self.expect("3.61")
        Select(self.find("#year")).select_by_value("2024")
        self.wait(lambda: self.text() and len(charted(0)) == 4, "a point for each month")

    def test_a_role_gets_its_own_views_and_its_trace(self):
        self.browser.get(self.links["plant"]["link"])
        self.expect("as plant", "Choose a DataSource")
        self.assertEqual(self.find("header nav").text.split(), ["Checker", "Incident"])
        self.open("errors", "Your role may not see this")
        self.open("checker?source=DS02&fields=name&run=true", "Authorisation trace", "refused")

    def test_without_a_token_it_asks_for_one(self):
        self.assertNotIn("token", self.browser.current_url)
        self.browser.execute_script("localStorage.clear()")
        self.open("queue", "This page needs a token")
        self.find("#token").send_keys("secret+token%41", Keys.ENTER)
        self.expect("Lowest unit")

    def test_it_works_by_keyboard_and_in_a_narrow_window(self):
        self.browser.execute_cdp_cmd(
            "Emulation.setDeviceMetricsOverride",
            {"width": 380, "height": 800, "deviceScaleFactor": 1, "mobile": False},
        )
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})
        ActionChains(self.browser).send_keys(Keys.TAB, Keys.ENTER).perform()
        self.expect("Only warehouse")
        for view, text in (
            ("overview", "Last import"),
            ("queue/request?number=1", "Log"),
            ("checker?source=DS01&run=true&debug=true", "Debug trace"),
            ("errors", "Latest loads"),
            ("incident?id=INC-1004", "History"),
            ("safety", "Rates over time"),
        ):
            self.open(view, text)
            width = self.browser.execute_script("return document.documentElement.scrollWidth")
            self.assertLessEqual(width, 380, view)


if __name__ == "__main__":
    unittest.main()
