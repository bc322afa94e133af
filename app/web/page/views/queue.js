// From queues down to subscriptions, requests, units and rows.
import { address, ApiError, get, post } from "../api.js";
import * as format from "../format.js";
import {
  action,
  badge,
  card,
  dataTable,
  figure,
  form,
  h,
  heading,
  input,
  link,
  notice,
  pager,
  table,
  tiles,
  when,
} from "../parts.js";

/** @typedef {import("../api.js").Item} Item */
/** @typedef {import("../parts.js").Column} Column */
/** @typedef {import("../parts.js").View} View */

const sizes = [
  figure("Rows", "rows"),
  figure("Raw", "raw_bytes", format.bytes),
  figure("Stored", "stored_bytes", format.bytes),
  figure("Rate", "compression_rate", format.factor),
];
const volume = [figure("Units", "units"), ...sizes];

/** @type {Column} */
const sourcesColumn = [
  "DataSources",
  ({ sources }) =>
    h(
      "span",
      { title: sources.join(", ") },
      sources.length > 3 ? `${sources[0]} and ${sources.length - 1} more` : sources.join(", "),
    ),
];

/** @param {Item[]} subscriptions @param {string} ifEmpty @param {Column[]} [more] @param {string} [source] */
export const subscriptionTable = (subscriptions, ifEmpty, more = [], source = "") =>
  table(
    subscriptions,
    [
      [
        "Subscriber",
        ({ subscriber }) => link(subscriber, "queue/requests", { subscriber, source }),
      ],
      ["State", ({ state }) => badge(state)],
      sourcesColumn,
      ["Selection", ({ selection }) => selection.join("; ") || "all"],
      figure("Changes behind", "changes_behind"),
      figure("Lag", "lag_seconds", format.duration),
      figure("Last run", "confirmed_at", format.ago),
      ...more,
    ],
    ifEmpty,
  );

/** @param {import("../parts.js").Route} route @param {import("../parts.js").Child} content */
function list({ path, query: { source, subscriber } }, content) {
  const tabs = [
    ["queue", "Queues"],
    ["queue/subscriptions", "Subscriptions"],
    ["queue/requests", "Requests"],
  ];
  const chosen = [source, subscriber].filter(Boolean).join(" and ");
  return [
    heading(
      "Queue",
      chosen
        ? [`Only ${chosen}. `, link("Show all", path)]
        : "What is kept for each DataSource, and who has taken it.",
    ),
    h(
      "nav",
      { class: "tabs", "aria-label": "Levels" },
      tabs.map(([to, title]) =>
        h(
          "a",
          {
            href: address(to, to === "queue" ? {} : { source, subscriber }),
            "aria-current": to === path && "page",
          },
          title,
        ),
      ),
    ),
    card("", content),
  ];
}

/** @type {View} */
async function queues(route) {
  const page = await get("queues", route.query);
  return list(route, [
    table(
      page.items,
      [
        ["DataSource", ({ source }) => link(source, "queue/subscriptions", { source })],
        figure("Subscribers", "subscribers"),
        figure("Requests", "requests"),
        figure("Lowest unit", "lowest_sequence"),
        figure("Highest unit", "highest_sequence"),
        ...volume,
      ],
      "There is no queue yet. An init starts one.",
    ),
    pager(route, page),
  ]);
}

/** @type {View} */
async function subscriptions(route) {
  const page = await get("subscriptions", route.query);
  return list(route, [
    subscriptionTable(
      page.items,
      "No subscriptions.",
      [figure("Unfetched rows", "unfetched_rows"), ...volume],
      route.query.source,
    ),
    pager(route, page),
  ]);
}

/** @type {View} */
async function requests(route) {
  const page = await get("requests", route.query);
  return list(route, [
    table(
      page.items,
      [
        ["Request", ({ request }) => link(request, "queue/request", { number: request })],
        ["State", ({ state }) => badge(state)],
        ["Subscriber", (each) => each.subscriber],
        ["Mode", (each) => each.mode],
        sourcesColumn,
        ["Created", (each) => when(each.created_at)],
        ...volume,
      ],
      "No requests.",
    ),
    pager(route, page),
  ]);
}

/** @param {string} number */
const requestActions = (number) => [
  action("Close", async () => {
    await post(`requests/${number}/close`);
    return `Request ${number} is closed. No change was skipped.`;
  }),
  action(
    "Retry",
    async () => {
      const { request } = await post(`requests/${number}/retry`);
      if (!request) return "There are no changes left to extract.";
      location.hash = address("queue/request", { number: request });
      return `Request ${request} has taken its place.`;
    },
    "primary",
  ),
];

/** @type {View} */
async function request(route) {
  const { number, offset } = route.query;
  const [found, units] = await Promise.all([
    get(`requests/${Number(number)}`),
    get("units", { request: number, offset }),
  ]);
  const about = [
    badge(found.state),
    ` ${found.mode} for `,
    link(found.subscriber, "queue/requests", { subscriber: found.subscriber }),
    ", ",
    when(found.created_at),
  ];
  return [
    heading(
      `Request ${number}`,
      about,
      route.me.may.operate && ["open", "failed"].includes(found.state) && requestActions(number),
    ),
    found.error && notice("bad", "What went wrong", h("p", {}, found.error)),
    tiles([
      ["Rows", format.number(found.rows), format.counted(found.units, "unit")],
      ["Raw", format.bytes(found.raw_bytes)],
      ["Stored", format.bytes(found.stored_bytes)],
      ["Compression", format.factor(found.compression_rate)],
    ]),
    card(
      "Units",
      table(
        units.items,
        [
          ["Unit", ({ sequence }) => link(sequence, "queue/unit", { sequence, request: number })],
          ["DataSource", (each) => each.source],
          figure("Deletions", "deletions"),
          ...sizes,
        ],
        found.retained ? "It has no rows." : "Its units are not kept.",
      ),
      pager(route, units),
    ),
    card(
      "Log",
      table(
        found.log,
        [
          ["Time", (line) => when(line.time)],
          ["Level", (line) => badge(line.level)],
          ["Message", (line) => line.message],
        ],
        "Nothing was logged.",
      ),
    ),
  ];
}

/** @type {View} */
async function unit(route) {
  const { sequence, request, offset, personal } = route.query;
  const page = await get(`units/${Number(sequence)}/rows`, { offset, personal });
  const hasPersonal = page.personal_fields.length > 0;
  return [
    heading(
      `Unit ${sequence}`,
      [
        `${format.counted(page.total, "row")} of ${page.source}`,
        request && [", in ", link(`request ${request}`, "queue/request", { number: request })],
      ],
      hasPersonal &&
        form(
          route.path,
          { sequence, request },
          input("Personal fields to show", "personal", personal, {
            placeholder: page.personal_fields.join(","),
          }),
          h("button", {}, "Show"),
        ),
    ),
    card("", dataTable(page.items), pager(route, page)),
  ];
}

/** @type {View} */
export async function queue(route) {
  const level = new Map(Object.entries({ queues, subscriptions, requests, request, unit })).get(
    route.path.split("/")[1] ?? "queues",
  );
  if (!level) throw new ApiError("not_found", "There is no such view.");
  return level(route);
}
