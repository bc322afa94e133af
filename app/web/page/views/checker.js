// Trying a DataSource at the source.
import { address, download, get } from "../api.js";
import * as format from "../format.js";
import {
  action,
  badge,
  card,
  choice,
  dataTable,
  empty,
  figure,
  form,
  h,
  heading,
  input,
  notice,
  pager,
  table,
  tick,
} from "../parts.js";

/** @typedef {import("../api.js").Item} Item */
/** @typedef {import("../parts.js").Route} Route */

/** @param {Item[]} sources @param {string} chosen */
function catalog(sources, chosen) {
  const links = sources.map(({ name, title }) =>
    h(
      "a",
      { href: address("checker", { source: name }), "aria-current": name === chosen && "true" },
      h("strong", {}, name),
      ` ${title}`,
    ),
  );
  const choices = h("div", { class: "choices" }, links);
  const search = h("input", {
    type: "search",
    id: "search",
    placeholder: "Search the catalog",
    "aria-label": "Search the catalog",
  });
  search.addEventListener("input", () => {
    const found = links.filter((each) =>
      each.text.toLowerCase().includes(search.value.trim().toLowerCase()),
    );
    choices.replaceChildren(...(found.length > 0 ? found : [empty("Nothing fits.")]));
  });
  return card("", search, choices);
}

/** @param {Item} source @param {Record<string, string>} query */
function settings(source, query) {
  const modes = source.delta ? ["full", "init", "init-empty", "delta", "repeat"] : ["full"];
  const example = source.delta ? "status=open" : `${source.key[0]}=A*`;
  const fields = table(
    source.fields,
    [
      ["Field", (field) => field.name],
      ["Type", (field) => field.type],
      ["Selectable", (field) => field.selectable && "yes"],
      [
        "Notes",
        (field) => [
          field.personal && badge("personal"),
          field.hidden && badge("hidden"),
          ` ${field.about}`,
        ],
      ],
    ],
    "",
  );
  return card(
    `${source.name} ${source.title}`,
    h(
      "p",
      { class: "soft" },
      `From ${source.base_tables.join(", ") || "a function"}. ${source.delta ? "It has deltas." : `Full only, since ${source.full_only_because}.`}`,
    ),
    form(
      "checker",
      { source: source.name, run: true },
      choice(
        "Mode",
        "mode",
        query.mode,
        modes.map((mode) => [mode]),
      ),
      source.delta &&
        input("Subscriber, of a delta or repeat", "subscriber", query.subscriber, {
          placeholder: "default",
        }),
      input("Records per call", "records", query.records ?? "100", {
        type: "number",
        min: 1,
        required: true,
      }),
      input("Calls", "calls", query.calls ?? "10", { type: "number", min: 1, required: true }),
      input("Fields", "fields", query.fields, { placeholder: "all that are not personal" }),
      source.delta && input("Explain incident", "explain", query.explain),
      h(
        "label",
        { class: "wide" },
        "Selection, a condition to a line",
        h(
          "textarea",
          { id: "select", name: "select", rows: 2, placeholder: example },
          query.select,
        ),
      ),
      tick("Count the rest", "count", query.count),
      tick("Debug", "debug", query.debug),
      h("button", { class: "primary", id: "run" }, "Run"),
    ),
    h("details", {}, h("summary", {}, format.counted(source.fields.length, "field")), fields),
  );
}

/** @param {Item} steps @param {Item[]} calls */
function debugTrace(steps, calls) {
  /** @param {string} step @param {Item | null} keys */
  const keysLine = (step, keys) =>
    keys &&
    h(
      "p",
      {},
      `Keys after the ${step}: ${format.number(keys.count)}. `,
      h("span", { class: "soft" }, keys.first.join(", "), keys.count > keys.first.length && ", …"),
    );
  return card(
    "Debug trace",
    h("p", {}, `Base tables: ${steps.base_tables.join(", ")}`),
    steps.reads.map((/** @type {string} */ read) => h("p", {}, read)),
    keysLine("delta look-up", steps.keys_after_delta),
    keysLine("filter", steps.keys_after_filter),
    steps.statements.map((/** @type {Item} */ each) =>
      h(
        "pre",
        {},
        each.sql,
        h(
          "span",
          { class: "soft" },
          `\n\nRun ${format.counted(each.runs, "time")}\n${each.plan.join("\n")}`,
        ),
      ),
    ),
    table(
      calls,
      [
        figure("Call", "call"),
        figure("Rows", "rows"),
        figure("Deletions", "deletions"),
        figure("Milliseconds", "milliseconds", (time) => format.number(time, 2)),
      ],
      "No calls.",
    ),
  );
}

/** @param {string} id @param {Item} found */
function explanation(id, { verdict, changes, conditions }) {
  /** @param {Item[]} reasons @param {string} yes @param {string} no */
  const marked = (reasons, yes, no) =>
    reasons.map((reason) => ({ ...reason, mark: reason.holds ? yes : no }));
  return card(
    `Incident ${id}: ${verdict}`,
    table(
      [...marked(changes, "counts", "ignored"), ...marked(conditions, "met", "not met")],
      [
        ["Result", (reason) => badge(reason.mark)],
        ["Change or condition", (reason) => reason.subject],
        ["Why", (reason) => reason.why],
      ],
      "No change or condition bears on it.",
    ),
  );
}

/** @param {Route} route @param {Item} found @param {import("../api.js").Query} asked */
function packages(route, found, asked) {
  const rows = found.packages.reduce(
    (/** @type {number} */ sum, /** @type {number} */ each) => sum + each,
    0,
  );
  const rest =
    found.total_rows === null
      ? "there are more"
      : `there are ${format.number(found.total_rows)} in all`;
  const shown = Number(route.query.package ?? 1);
  return card(
    "",
    h(
      "div",
      { class: "row apart" },
      h(
        "h2",
        {},
        `${format.counted(rows, "row")} in ${format.counted(found.packages.length, "package")}. ${found.complete ? "That is all." : `It stopped early; ${rest}.`}`,
      ),
      action("Download as xlsx", () => download("check.xlsx", asked, `${found.source}.xlsx`)),
    ),
    found.waiting_request &&
      h(
        "p",
        { class: "soft" },
        `A real delta would first deliver request ${found.waiting_request}, which is not confirmed.`,
      ),
    h(
      "nav",
      { class: "row", "aria-label": "Packages" },
      found.calls.map((/** @type {Item} */ { call, rows: size }) =>
        h(
          "a",
          {
            class: "button",
            id: `package-${call}`,
            href: address("checker", { ...route.query, package: call, offset: null }),
            "aria-current": call === shown && "true",
          },
          `${call}: ${format.counted(size, "row")}`,
        ),
      ),
    ),
    dataTable(found.rows.items),
    pager(route, found.rows),
  );
}

/** @param {Route} route */
async function results(route) {
  const {
    source,
    mode,
    subscriber,
    records,
    calls,
    fields,
    select,
    count,
    debug,
    explain,
    offset,
  } = route.query;
  const asked = {
    source,
    mode,
    subscriber,
    records,
    calls,
    fields,
    select: select?.split("\n").filter((line) => line.trim()),
  };
  const found = await get("check", {
    ...asked,
    count,
    debug,
    explain,
    offset,
    package: route.query.package,
  });
  return [
    found.refusal
      ? notice("warn", "Your role may not run this", h("p", {}, found.refusal))
      : packages(route, found, asked),
    found.left_out.length > 0 &&
      notice(
        "warn",
        "Some incidents are left out",
        ...found.left_out.map((/** @type {string} */ line) => h("p", {}, line)),
      ),
    found.explanation && explanation(explain, found.explanation),
    found.authorisation.length > 0 &&
      card(
        "Authorisation trace",
        table(
          found.authorisation,
          [
            ["Result", (check) => badge(check.passed ? "passed" : "refused")],
            ["Check", (check) => `${check.object} ${check.value}`],
            ["Why", (check) => check.reason],
          ],
          "",
        ),
      ),
    found.steps && debugTrace(found.steps, found.calls),
  ];
}

/** @type {import("../parts.js").View} */
export async function checker(route) {
  /** @type {Item[]} */
  const sources = await get("sources");
  const source = sources.find(({ name }) => name === route.query.source);
  // The form stays, so that a mistake in it can be put right.
  const outcome =
    source &&
    route.query.run &&
    (await results(route).catch((error) =>
      notice("bad", "It could not run", h("p", {}, error.message)),
    ));
  return [
    heading("Checker", "Run a DataSource as a real extraction would. Nothing is changed."),
    h(
      "div",
      { class: "beside" },
      catalog(sources, route.query.source),
      h(
        "div",
        { class: "stack" },
        source
          ? settings(source, route.query)
          : card("", empty("Choose a DataSource from the catalog.")),
        outcome,
      ),
    ),
  ];
}
