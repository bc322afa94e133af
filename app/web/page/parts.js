// What the views are built from. Text only ever goes into text nodes and attributes.
import { address } from "./api.js";
import * as format from "./format.js";

/** @typedef {import("./api.js").Item} Item */
/** @typedef {Node | string | number | false | null | undefined | Children} Child */
/** @typedef {Child[]} Children */
/** @typedef {[heading: string, cell: (item: Item) => Child, className?: string]} Column */
/** @typedef {{ path: string, query: Record<string, string>, me: Item }} Route */
/** @typedef {(route: Route) => Promise<Child>} View */

/** @param {Child} child @returns {(Node | string)[]} */
export function nodes(child) {
  if (Array.isArray(child)) return child.flatMap(nodes);
  if (child instanceof Node) return [child];
  return child || child === 0 ? [String(child)] : [];
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, any>} attributes @param {Children} children
 */
export function h(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value || value === 0) element.setAttribute(name, value);
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child} text @param {string} path @param {import("./api.js").Query} [query] */
export const link = (text, path, query) => h("a", { href: address(path, query) }, text);

/** @param {string} title @param {Child} about @param {Children} actions */
export const heading = (title, about, ...actions) =>
  h(
    "div",
    { class: "row apart" },
    h("div", {}, h("h1", {}, title), h("p", { class: "soft" }, about)),
    h("div", { class: "row" }, actions),
  );

/** @param {string} title @param {Children} children */
export const card = (title, ...children) =>
  h("section", { class: "card" }, title && h("h2", {}, title), children);

/** @param {string} tone @param {string} title @param {Children} children */
export const notice = (tone, title, ...children) =>
  h("section", { class: `card notice ${tone}` }, h("h2", {}, title), children);

/** @param {string} text */
export const empty = (text) => h("p", { class: "empty" }, text);

/** @param {[label: string, value: string, note?: string][]} figures */
export const tiles = (figures) =>
  h(
    "div",
    { class: "tiles" },
    figures.map(([label, value, note]) =>
      card("", h("span", { class: "soft" }, label), h("strong", {}, value), h("small", {}, note)),
    ),
  );

const tones = {
  good: ["up to date", "confirmed", "active", "passed", "met", "counts", "insert"],
  warn: ["behind", "unconfirmed", "open", "extracting", "waiting", "warning", "personal"],
  bad: ["init needed", "failed", "red", "refused", "not met", "error", "delete"],
};

/** @param {string} state */
export function badge(state) {
  const tone = Object.entries(tones).find(([, states]) => states.includes(state));
  return h("span", { class: `badge ${tone?.[0] ?? ""}` }, state);
}

/** @param {string} time */
export const when = (time) => h("time", { datetime: time }, format.instant(time));

/** @param {string} title @param {string} key @param {(value: any) => string} [spell] @returns {Column} */
export const figure = (title, key, spell = format.number) => [
  title,
  (item) => spell(item[key]),
  "number",
];

/** @param {Item[]} items @param {Column[]} columns @param {string} ifEmpty @param {string} [className] */
export function table(items, columns, ifEmpty, className) {
  if (items.length === 0) return empty(ifEmpty);
  const head = h(
    "tr",
    {},
    columns.map(([title, , kind]) => h("th", { scope: "col", class: kind }, title)),
  );
  const rows = items.map((item) =>
    h(
      "tr",
      {},
      columns.map(([, cell, kind]) => h("td", { class: kind }, cell(item))),
    ),
  );
  return h(
    "div",
    { class: "scroll" },
    h("table", { class: className }, h("thead", {}, head), h("tbody", {}, rows)),
  );
}

/** Extracted rows, with whatever fields they have. @param {Item[]} rows */
export function dataTable(rows) {
  /** @param {string} field @returns {Column} */
  const column = (field) => [
    field,
    ({ [field]: value }) => {
      if (value === null) return h("span", { class: "soft" }, "–");
      return field === "incident_id"
        ? link(value, "incident", { id: value })
        : h("span", { title: String(value) }, String(value));
    },
  ];
  return table(rows, Object.keys(rows[0] ?? {}).map(column), "No rows.", "data");
}

/** @param {Route} route @param {Item} page Of the API, with its items, offset and limit. */
export function pager({ path, query }, { items, offset, limit, more }) {
  if (offset === 0 && !more) return null;
  /** @param {string} text @param {number} start */
  const to = (text, start) =>
    h(
      "a",
      { class: "button", id: text, href: address(path, { ...query, offset: start || null }) },
      text,
    );
  return h(
    "div",
    { class: "row" },
    offset > 0 && to("Previous", Math.max(0, offset - limit)),
    more && to("Next", offset + limit),
    items.length > 0 &&
      h(
        "span",
        { class: "soft" },
        `${format.number(offset + 1)} to ${format.number(offset + items.length)}`,
      ),
  );
}

let toastTimer = 0;

/** @param {string} tone @param {string} text */
function toast(tone, text) {
  const element = /** @type {HTMLElement} */ (document.getElementById("toast"));
  element.className = tone;
  element.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => element.replaceChildren(), tone === "bad" ? 20_000 : 6_000);
}

/** If `work` says what it changed, the view is drawn again. @param {HTMLButtonElement} button @param {() => Promise<string | void>} work */
export async function perform(button, work) {
  button.disabled = true;
  try {
    const outcome = await work();
    if (!outcome) return;
    toast("good", outcome);
    dispatchEvent(new Event("hashchange"));
  } catch (error) {
    toast("bad", /** @type {Error} */ (error).message);
  } finally {
    button.disabled = false;
  }
}

/** @param {string} text @param {() => Promise<string | void>} work @param {string} [className] */
export function action(text, work, className) {
  /** @type {HTMLButtonElement} */
  const button = h(
    "button",
    { type: "button", class: className, onclick: () => perform(button, work) },
    text,
  );
  return button;
}

/** A form whose fields become the address. @param {string} path @param {import("./api.js").Query} fixed @param {Children} children */
export function form(path, fixed, ...children) {
  const element = h("form", { class: "row" }, children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    const target = address(path, {
      ...fixed,
      .../** @type {Record<string, string>} */ (Object.fromEntries(new FormData(element))),
    });
    if (location.hash === target) dispatchEvent(new Event("hashchange"));
    location.hash = target;
  });
  return element;
}

/** @param {string} label @param {string} name @param {string | undefined} value @param {Record<string, any>} [attributes] */
export const input = (label, name, value, attributes = {}) =>
  h("label", {}, label, h("input", { id: name, name, value, ...attributes }));

/** @param {string} label @param {string} name @param {string | undefined} chosen @param {string[][]} options Each a value and perhaps its text. */
export const choice = (label, name, chosen, options) =>
  h(
    "label",
    {},
    label,
    h(
      "select",
      { id: name, name },
      options.map(([value, text]) => {
        const option = h("option", { selected: value === chosen }, text ?? value);
        option.value = value;
        return option;
      }),
    ),
  );

/** @param {string} label @param {string} name @param {string | undefined} checked */
export const tick = (label, name, checked) =>
  h(
    "label",
    { class: "tick" },
    h("input", { type: "checkbox", id: name, name, value: "true", checked }),
    label,
  );
