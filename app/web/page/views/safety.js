// Rates over time, and cases by location, type and body part.
import { download, get } from "../api.js";
import * as format from "../format.js";
import { action, card, choice, empty, figure, form, h, heading, table, tiles } from "../parts.js";

/** @typedef {import("../api.js").Item} Item */
/** @typedef {[title: string, key: string]} Series */

const mostBars = 12;

/** @type {any[]} */
const drawn = [];

/** @param {string} name */
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

/**
 * With its figures as a table too, for keyboards and screen readers.
 * @param {string} title @param {"line" | "bar" | "column"} kind @param {Item[]} rows Each with a label. @param {Series[]} series @param {string} ifEmpty
 */
function chart(title, kind, rows, series, ifEmpty) {
  if (!rows.some((row) => series.some(([, key]) => row[key]))) return card(title, empty(ifEmpty));
  const shown = kind === "bar" ? rows.slice(0, mostBars) : rows;
  const canvas = h("canvas", { role: "img", "aria-label": title });
  const box = h("div", { class: "chart" }, canvas);
  const ticks = { color: colour("--soft") };
  const values = {
    beginAtZero: true,
    ticks: { ...ticks, precision: kind === "line" ? undefined : 0 },
    grid: { color: colour("--line"), drawBorder: false },
  };
  const labels = { ticks: { ...ticks, autoSkip: kind !== "bar" }, grid: { display: false } };
  /** @param {string} label */
  const short = (label) => (label.length > 24 ? `${label.slice(0, 23)}…` : label);
  drawn.push(
    new /** @type {any} */ (window).Chart(canvas, {
      type: kind === "line" ? "line" : "bar",
      data: {
        labels: shown.map((row) => short(row.label)),
        datasets: series.map(([label, key], place) => {
          const own = colour(`--series-${place + 1}`);
          return {
            label,
            data: shown.map((row) => row[key]),
            borderColor: own,
            backgroundColor: own,
            borderRadius: 3,
            maxBarThickness: 44,
          };
        }),
      },
      options: {
        animation: false,
        maintainAspectRatio: false,
        indexAxis: kind === "bar" ? "y" : "x",
        interaction: { mode: "index", intersect: false, axis: kind === "bar" ? "y" : "x" },
        scales: kind === "bar" ? { x: values, y: labels } : { x: labels, y: values },
        plugins: {
          legend: { display: series.length > 1, align: "end", labels: { ...ticks, boxWidth: 12 } },
        },
      },
    }),
  );
  const figures = series.map(([name, key]) =>
    figure(name, key, (value) => format.number(value, kind === "line" ? 2 : 0)),
  );
  return card(
    title,
    box,
    h(
      "details",
      {},
      h(
        "summary",
        { class: "soft" },
        shown.length < rows.length
          ? `The first ${mostBars} of ${format.number(rows.length)}; more as a table`
          : "As a table",
      ),
      table(rows.slice(0, 200), [["", (row) => row.label], ...figures], ""),
    ),
  );
}

/** A year or month with nothing in it keeps its place on the axis. @param {Item[]} rows */
function withGaps(rows) {
  /** @param {string} period */
  const after = (period) => {
    const [year, month] = period.split("-").map(Number);
    if (!month) return String(year + 1);
    return month === 12 ? `${year + 1}-01` : `${year}-${String(month + 1).padStart(2, "0")}`;
  };
  return rows.flatMap((row, place) => {
    const filled = [row];
    const end = rows[place + 1]?.label ?? "";
    for (let label = after(row.label); label < end; label = after(label)) filled.push({ label });
    return filled;
  });
}

/** With what was recorded at a location above those. @param {Item[]} rows @param {Item} total */
function withTheRest(rows, total) {
  /** @param {string} key */
  const rest = (key) => rows.reduce((left, row) => left - row[key], total[key]);
  const above = { label: "at a higher level", cases: rest("cases"), incidents: rest("incidents") };
  return rows.length > 0 && above.incidents > 0 ? [...rows, above] : rows;
}

/** @param {Item} found @param {Record<string, string>} query */
function filters({ locations, years }, query) {
  const element = form(
    "safety",
    {},
    choice("Location", "location", query.location, [
      ["", "All locations"],
      ...locations.map((/** @type {Item} */ each) => [
        each.location_id,
        `${"\u2003".repeat(Math.min(each.level - 1, 20))}${each.location}`,
      ]),
    ]),
    choice("Year", "year", query.year, [
      ["", "All years"],
      ...years.map((/** @type {string} */ year) => [year]),
    ]),
    choice("Count by the date", "date", query.date, [
      ["", "it occurred"],
      ["reported", "it was reported"],
    ]),
  );
  element.addEventListener("change", () => element.requestSubmit());
  return element;
}

/** @type {import("../parts.js").View} */
export async function safety({ query }) {
  const found = await get("safety", query);
  for (const old of drawn.splice(0)) old.destroy();
  const total = found.total ?? {};
  /** @type {Series[]} */
  const cases = [["Cases", "cases"]];
  const hasRates = total.hours > 0;
  const workbook = (/** @type {string} */ name) => () =>
    download(
      `reports/${name}.xlsx`,
      { ...query, year: Number(query.year) ? query.year : null },
      `${name}.xlsx`,
    );
  return [
    heading(
      "Safety",
      total.location ?? "Nothing was recorded here.",
      action("Rates as xlsx", workbook("rates")),
      action("OSHA 300 log as xlsx", workbook("osha300")),
    ),
    filters(found, query),
    tiles([
      [
        "Incidents",
        format.number(total.incidents ?? 0),
        found.undated && `and ${format.number(found.undated.incidents)} under the year "no date"`,
      ],
      [
        "Recordable cases",
        format.number(total.cases ?? 0),
        `and ${format.number(total.unclassified ?? 0)} unclassified, of own workers`,
      ],
      [
        "TRIR",
        format.number(total.trir, 2),
        hasRates ? `in ${format.number(total.hours)} hours` : "no hours, so no rate",
      ],
      ["DART", format.number(total.dart, 2)],
      ["LTIFR", format.number(total.ltifr, 2)],
      ["Severity", format.number(total.severity, 1)],
    ]),
    hasRates
      ? chart(
          "Rates over time",
          "line",
          withGaps(found.trend),
          [
            ["TRIR", "trir"],
            ["DART", "dart"],
            ["LTIFR", "ltifr"],
          ],
          "There are hours, and no cases.",
        )
      : chart(
          "Incidents over time",
          "column",
          withGaps(found.trend),
          [["Incidents", "incidents"]],
          "No incident has this date. Try counting by the other one.",
        ),
    h(
      "div",
      { class: "columns" },
      total.cases > 0
        ? chart(
            "Cases by location",
            "bar",
            withTheRest(found.by_location, total),
            cases,
            "No location is below this one.",
          )
        : chart(
            "Incidents by location",
            "bar",
            withTheRest(found.by_location, total),
            [["Incidents", "incidents"]],
            "No location below this one has any.",
          ),
      total.cases > 0 && [
        chart("Cases by type of incident", "bar", found.by_type, cases, ""),
        chart("Cases by body part", "bar", found.by_body_part, cases, ""),
      ],
    ),
    card(
      "What the figures leave out, in all locations and years",
      found.notes.map((/** @type {string} */ note) => h("p", { class: "soft" }, note)),
    ),
  ];
}
