// Is everyone up to date, and if not, what is to be done?
import { address, get } from "../api.js";
import * as format from "../format.js";
import { card, h, heading, notice, tiles } from "../parts.js";
import { subscriptionTable } from "./queue.js";

/** @type {Record<string, [tone: string, title: string]>} */
const kinds = {
  capture: ["bad", "Changes are not being captured"],
  settings: ["bad", "ehsx.toml has a fault"],
  init_needed: ["bad", "An init is needed"],
  failed: ["bad", "An extraction failed"],
  undelivered: ["bad", "A delivery failed"],
  load_failed: ["bad", "A load failed"],
  red: ["warn", "A request waits for release"],
  held: ["warn", "Incidents are held"],
  lag: ["warn", "A subscriber is behind"],
};

/** @param {import("../api.js").Item} concern */
function concernCard({ code, message, remedy, request }) {
  const [tone, title] = kinds[code] ?? ["warn", "This needs attention"];
  const onStack = ["held", "red", "load_failed"].includes(code);
  const next = onStack
    ? ["Open the error stack", address("errors")]
    : request && [`Open request ${request}`, address("queue/request", { number: request })];
  return notice(
    tone,
    title,
    h("p", {}, message),
    h("p", { class: "soft" }, "What to do: ", remedy),
    next && h("div", { class: "row" }, h("a", { class: "button", href: next[1] }, next[0])),
  );
}

/** @type {import("../parts.js").View} */
export async function overview() {
  const [status, loads] = await Promise.all([
    get("status"), // The status says so if the warehouse cannot be read.
    get("loads", { limit: 1 }).catch(() => ({ items: [] })),
  ]);
  /** @type {import("../api.js").Item[]} */
  const subscriptions = status.subscriptions;
  const names = new Set(subscriptions.map((each) => each.subscriber));
  const behind = new Set(
    subscriptions.filter((each) => each.state !== "up to date").map((each) => each.subscriber),
  );
  const [load] = loads.items;
  return [
    heading(
      "Overview",
      status.ok
        ? "Nothing needs attention."
        : `${format.counted(status.concerns.length, "thing")} to look at.`,
    ),
    tiles([
      ["Subscribers up to date", `${names.size - behind.size} of ${names.size}`],
      ["Incidents held", format.number(status.held)],
      [
        "Last load",
        format.ago(load?.time ?? null),
        load && `request ${load.request}, ${load.status}`,
      ],
      ["Last import", format.ago(status.last_import)],
    ]),
    status.concerns.map(concernCard),
    card(
      "Subscribers",
      subscriptionTable(
        subscriptions,
        "No one has subscribed yet. Start with ehsx load, or ehsx extract --mode init.",
      ),
    ),
  ];
}
