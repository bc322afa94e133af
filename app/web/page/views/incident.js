// One incident: its tree of nodes, and its history.
import { get } from "../api.js";
import {
  badge,
  card,
  empty,
  form,
  h,
  heading,
  input,
  notice,
  pager,
  table,
  tick,
  when,
} from "../parts.js";

/** @typedef {import("../api.js").Item} Item */

/** @param {Item} row @returns {HTMLElement} */
function tree({ node, node_key, fields, children }) {
  const values = Object.entries(fields)
    .filter(([, value]) => value !== null)
    .map(([name, value]) =>
      h(
        "div",
        { class: String(value).length > 60 && "long" },
        h("dt", {}, name),
        h("dd", {}, String(value)),
      ),
    );
  return h(
    "details",
    { class: "node", open: true },
    h("summary", {}, node_key ? `${node} ${node_key}` : node),
    h("dl", {}, values),
    children.map(tree),
  );
}

/** @param {import("../parts.js").Route} route @param {Item} page */
function history(route, page) {
  /** @param {"del" | "ins"} tag @param {string} side @returns {(change: Item) => import("../parts.js").Child} */
  const value = (tag, side) => (change) => {
    if (change.row && side === "old") {
      const cells = Object.entries(change.row).map(([field, held]) => `${field}=${held}`);
      return h(tag, {}, cells.join(", "));
    }
    if (!change.field) return null;
    if (change.withheld) return badge("personal");
    return change[side] === null
      ? h("span", { class: "soft" }, "NULL")
      : h(tag, {}, String(change[side]));
  };
  return card(
    "History",
    table(
      page.items,
      [
        ["Time", (change) => when(change.time)],
        ["User", (change) => change.user],
        ["Change", (change) => badge(change.operation)],
        ["Row", ({ node, node_key }) => (node_key ? `${node} ${node_key}` : node)],
        ["Field", (change) => change.field],
        ["Old value", value("del", "old")],
        ["New value", value("ins", "new")],
      ],
      "Its change documents have been purged.",
    ),
    pager(route, page),
  );
}

/** @param {import("../api.js").ApiError} error */
function unlessMissing(error) {
  if (error.code !== "not_found") throw error;
  return null;
}

/** @type {import("../parts.js").View} */
export async function incident(route) {
  const { id, personal: showsPersonal, offset } = route.query;
  const search = form(
    "incident",
    {},
    input("Incident ID", "id", id, { type: "search", required: true }),
    route.me.personal.length > 0 && tick("Show personal fields", "personal", showsPersonal),
    h("button", { class: "primary", id: "open" }, "Open"),
  );
  if (!id)
    return [
      heading("Incident", "As the source has it now, with everything that has changed."),
      card("", search, empty("Enter an ID, or follow one from another view.")),
    ];

  const personal = showsPersonal ? route.me.personal : [];
  const [root, changes] = await Promise.all([
    // Its history may well tell why it cannot be read.
    get("incident", { id, personal })
      .catch(unlessMissing)
      .catch((failure) => ({ failure })),
    route.me.may.history && get("incident/history", { id, personal, offset }).catch(unlessMissing),
  ]);
  return [
    heading(id, root?.fields?.title, search),
    root
      ? root.failure
        ? notice("bad", "It cannot be shown", h("p", {}, root.failure.message))
        : card("", tree(root))
      : notice(
          "warn",
          changes ? "It was deleted, or has another ID now" : "There is no such incident",
        ),
    changes && history(route, changes),
  ];
}
