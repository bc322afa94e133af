// Draws the view that the address names.
import { ApiError, get } from "./api.js";
import { action, form, h, input, nodes, notice } from "./parts.js";
import { checker } from "./views/checker.js";
import { errors } from "./views/errors.js";
import { incident } from "./views/incident.js";
import { overview } from "./views/overview.js";
import { queue } from "./views/queue.js";
import { safety } from "./views/safety.js";

/** @type {{ name: string, title: string, view: import("./parts.js").View, needs?: string }[]} */
const views = [
  { name: "overview", title: "Overview", view: overview, needs: "monitor" },
  { name: "queue", title: "Queue", view: queue, needs: "monitor" },
  { name: "checker", title: "Checker", view: checker },
  { name: "errors", title: "Error stack", view: errors, needs: "monitor" },
  { name: "incident", title: "Incident", view: incident },
  { name: "safety", title: "Safety", view: safety, needs: "reports" },
];

/** @param {string} selector */
const element = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

// The printed link has the token after its #, so that it reaches no log. It leaves the address too.
function readAddress() {
  const [path, search] = location.hash.replace(/^#\/?/, "").split("?");
  const { token, ...query } = Object.fromEntries(new URLSearchParams(search));
  if (token) {
    localStorage.setItem("token", token);
    history.replaceState(null, "", `#/${path}`);
  }
  return { path, query };
}

/** @param {unknown} error @param {string} path */
function failure(error, path) {
  const { message } = /** @type {Error} */ (error);
  const code = error instanceof ApiError ? error.code : "";
  if (code === "unauthorised") {
    return notice(
      "warn",
      "This page needs a token",
      h("p", {}, "Open the link that ehsx serve printed, or paste its token here."),
      form(
        path,
        {},
        input("Token", "token", "", { type: "password", required: true }),
        h("button", { class: "primary" }, "Continue"),
      ),
    );
  }
  if (code === "forbidden")
    return notice("warn", "Your role may not see this", h("p", {}, message));
  return notice(
    "bad",
    code === "not_found" ? "Not found" : "That did not work",
    h("p", {}, message),
    h("div", {}, action("Try again", draw)),
  );
}

/** @param {string} path @param {Record<string, string>} query */
async function contentOf(path, query) {
  const me = await get("me");
  const allowed = views.filter(({ needs }) => !needs || me.may[needs]);
  const current = path ? views.find(({ name }) => name === path.split("/")[0]) : allowed[0];
  element("header nav").replaceChildren(
    ...allowed.map((each) =>
      h("a", { href: `#/${each.name}`, "aria-current": each === current && "page" }, each.title),
    ),
  );
  element("#who").textContent = `Workspace ${me.workspace}${me.role ? `, as ${me.role}` : ""}`;
  if (!current) throw new ApiError("not_found", "There is no such view.");
  document.title = `${current.title} · ehsx`;
  return current.view({ path: path || current.name, query, me });
}

let latest = 0;

async function draw() {
  const main = element("main");
  const turn = ++latest;
  const { path, query } = readAddress();
  const focused = document.activeElement?.id;
  main.setAttribute("aria-busy", "true");
  const content = await contentOf(path, query).catch((error) => failure(error, path));
  if (turn !== latest) return;
  main.replaceChildren(...nodes(content));
  main.setAttribute("aria-busy", "false");
  // The keyboard stays where it was, if that is still there.
  (document.getElementById(focused ?? "") ?? main).focus({ preventScroll: true });
  if (main.dataset.path !== path) scrollTo(0, 0);
  main.dataset.path = path;
}

addEventListener("hashchange", draw);
draw();
