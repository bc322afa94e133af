// The error stack, and the loads that filled it.
import { get, post } from "../api.js";
import * as format from "../format.js";
import {
  action,
  badge,
  card,
  figure,
  h,
  heading,
  link,
  notice,
  pager,
  perform,
  table,
  when,
} from "../parts.js";

/** @typedef {import("../api.js").Item} Item */

/** @param {Item} fault */
function editor({ incident_id, source, node_key, field, value, withheld }) {
  const box = h("input", {
    value: withheld ? "" : String(value ?? ""),
    placeholder: withheld ? "(personal)" : "NULL",
    // Left as it is, a hidden value would be erased.
    required: withheld,
    "aria-label": `${field} of ${incident_id}`,
  });
  const save = h("button", {}, "Save");
  /** @param {Event} event */
  const onsubmit = (event) => {
    event.preventDefault();
    perform(save, async () => {
      const left = await post("errors/edit", {
        incident: incident_id,
        source,
        row: String(node_key),
        field,
        value: box.value || undefined,
      });
      return left.length > 0
        ? `Saved. ${incident_id} has ${format.counted(left.length, "fault")} left.`
        : `Saved. ${incident_id} is ready for a retry.`;
    });
  };
  return h("form", { class: "row", onsubmit }, box, save);
}

/** @param {string} [incident] */
async function retry(incident) {
  const { loaded, still_held } = await post("errors/retry", { incident });
  return `${format.counted(loaded, "incident")} loaded, ${format.number(still_held)} still held.`;
}

/** @param {number} request @param {number} behind @param {boolean} mayOperate */
function redRequest(request, behind, mayOperate) {
  const release = async () => {
    await post(`loads/${request}/release`);
    return `Request ${request} is released.`;
  };
  return notice(
    "bad",
    `Request ${request} is red`,
    h(
      "p",
      {},
      "Its valid incidents are loaded, but stay out of the reports until it is released.",
      behind > 0 && ` So do ${format.counted(behind, "later request")}.`,
    ),
    mayOperate && h("div", {}, action("Release", release, "primary")),
  );
}

/** @type {import("../parts.js").View} */
export async function errors(route) {
  const [page, loads] = await Promise.all([
    get("errors", route.query),
    get("loads", { limit: 10 }),
  ]);
  const mayOperate = route.me.may.operate;
  return [
    heading(
      "Error stack",
      page.held > 0
        ? `${format.counted(page.held, "incident")} held. Correct the source, or edit a value here for the warehouse alone.`
        : "What a load holds back waits here.",
      mayOperate && page.held > 0 && action("Retry all", () => retry(), "primary"),
    ),
    page.unreleased.length > 0 &&
      redRequest(page.unreleased[0], page.unreleased.length - 1, mayOperate),
    card(
      "",
      table(
        page.items,
        [
          ["Incident", ({ incident_id: id }) => link(id, "incident", { id })],
          figure("Since load", "request"),
          [
            "Row",
            ({ source, node_key }) => source && `${source}${node_key ? ` row ${node_key}` : ""}`,
          ],
          ["Field", ({ field }) => field && h("code", {}, field)],
          [
            "Value",
            (fault) => fault.field && (mayOperate ? editor(fault) : String(fault.value ?? "NULL")),
          ],
          ["Reason", ({ reason, source }) => (source ? reason : badge("ready for a retry"))],
          ["", (fault) => mayOperate && action("Retry", () => retry(fault.incident_id))],
        ],
        "Nothing is held.",
        "faults",
      ),
      pager(route, page),
    ),
    card(
      "Latest loads",
      table(
        loads.items,
        [
          ["Load", (load) => load.request],
          ["Status", (load) => badge(load.status)],
          [
            "Kind",
            ({ kind, refers_to }) =>
              refers_to.length > 0 ? `${kind} of ${refers_to.join(", ")}` : kind,
          ],
          ["Time", (load) => when(load.time)],
          figure("Rows", "rows"),
          figure("Incidents loaded", "loaded"),
          figure("Newly held", "newly_held"),
          ["Failure", (load) => load.failure],
        ],
        "Nothing has been loaded yet. Start with ehsx load.",
      ),
    ),
  ];
}
