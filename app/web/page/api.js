// Calls of the JSON API, and the page's own addresses.

/** @typedef {Record<string, any>} Item An object of the API; see docs/monitor.md. */
/** @typedef {Record<string, string | number | boolean | string[] | null | undefined>} Query */

export class ApiError extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/** Leaves out what is empty. @param {Query} query */
function queryText(query) {
  const search = new URLSearchParams();
  for (const [name, given] of Object.entries(query)) {
    for (const value of [given].flat()) {
      if (value || value === 0) search.append(name, String(value));
    }
  }
  return search.toString() && `?${search}`;
}

/** The address of a view. @param {string} path @param {Query} [query] */
export const address = (path, query = {}) => `#/${path}${queryText(query)}`;

/** @param {string} path @param {Query} query @param {RequestInit} [options] */
async function call(path, query, options = {}) {
  const headers = {
    Authorization: `Bearer ${localStorage.getItem("token") ?? ""}`,
    "Content-Type": "application/json",
  };
  const response = await fetch(`/api/${path}${queryText(query)}`, { ...options, headers }).catch(
    () => {
      throw new ApiError("offline", "ehsx serve does not answer. Is it still running?");
    },
  );
  if (response.ok) return response;
  const { error } = await response.json();
  throw new ApiError(error.code, error.message);
}

/** @param {string} path @param {Query} [query] @returns {Promise<any>} */
export const get = async (path, query = {}) => (await call(path, query)).json();

/** @param {string} path @param {Query} [body] @returns {Promise<any>} */
export const post = async (path, body = {}) =>
  (await call(path, {}, { method: "POST", body: JSON.stringify(body) })).json();

/** A link cannot carry the token, so the file is fetched first. @param {string} path @param {Query} query @param {string} name */
export async function download(path, query, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await call(path, query)).blob());
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
