// The panel that the toolbar icon opens. It shows what the host sends, and sends back what the person chooses.
// Titles, names and reasons come from pages and agents, so each goes in as a text node.

/** @typedef {{Tool: string, Action: string, Failed: boolean, At: string}} Action */
/** @typedef {{id: number, title: string, url: string, heldFrom: string, last?: Action}} Tab */
/** @typedef {{name: string, paused: boolean, departed: boolean, tabs: Tab[]}} Client */
/** @typedef {{id: number, client: string, reason: string, wanted: string, tabId: number, clears?: string}} Ask */
/** @typedef {{paused: boolean, shared: string, requests: Ask[], clients: Client[], problem: string}} State */
/** @typedef {{do: string, tabId?: number, client?: string, id?: number, refuse?: boolean}} Choice */

/** A request that has just appeared takes no answer for this long, so that a key or a click meant for something else gives none. */
const SETTLE_MS = 400;

const main = /** @type {HTMLElement} */ (document.querySelector("main"));
const [front] = await chrome.tabs.query({ active: true, currentWindow: true });
const shortcut = (await chrome.commands.getAll()).find(({ name }) => name === "hand-over")?.shortcut;
const worker = chrome.runtime.connect();

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {string} className
 * @param {(Node | string | false | undefined)[]} children
 */
function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children.filter((child) => child !== false && child !== undefined));
  return made;
}

/**
 * @param {string} label
 * @param {Choice | (() => void)} choice
 * @param {{about?: string, main?: boolean}} [looks] about tells it from its like, for a screen reader.
 */
function button(label, choice, { about, main } = {}) {
  const made = element("button", main ? "main" : "", label);
  made.ariaLabel = about ? `${label}: ${about}` : null;
  made.dataset.key = typeof choice === "function" ? label : JSON.stringify(choice);
  made.onclick = typeof choice === "function" ? choice : () => worker.postMessage(choice);
  return made;
}

/** @param {string | undefined} url */
const siteOf = (url = "") => (URL.canParse(url) && new URL(url).host) || url.split(/[?#]/)[0];

/** @param {string | undefined} url */
const isWebPage = (url) => /^(https?|file):|^about:blank$/.test(url ?? "");

/** @param {Action | undefined} last */
function describe(last) {
  if (!last) return "no action yet";
  const what = (last.Tool === "computer" ? last.Action : last.Tool).replace(/_mcp$|_tool$/, "").replaceAll("_", " ");
  return `${what}${last.Failed ? ", which failed," : ""} at ${new Date(last.At).toLocaleTimeString()}`;
}

/** @param {number} tabId */
async function goTo(tabId) {
  const tab = await chrome.tabs.update(tabId, { active: true });
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
  close();
}

/**
 * Lists the tabs that could be lent: those that match first, and then the last used.
 * @param {Ask} request
 * @param {chrome.tabs.Tab[]} tabs
 */
function tabChooser({ id, wanted }, tabs) {
  const words = wanted.toLowerCase().split(" ");
  const matches = (/** @type {chrome.tabs.Tab} */ tab) => Number(words.every((word) => `${tab.title}\n${tab.url}`.toLowerCase().includes(word)));
  const ranked = tabs.filter((tab) => isWebPage(tab.url) && !tab.incognito).sort((a, b) => matches(b) - matches(a) || (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  const chooser = element("select", "grow", ...ranked.map((tab) => new Option(`${tab.title} · ${siteOf(tab.url)}`, `${tab.id}`)));
  [chooser.ariaLabel, chooser.dataset.key] = ["The tab to lend", `tab for ${id}`];
  return chooser;
}

/** @type {Map<number, number>} When each request was first shown. */
const shownAt = new Map();

/**
 * @param {Ask} request
 * @param {State} state
 * @param {chrome.tabs.Tab[]} tabs
 */
function requestSection(request, state, tabs) {
  const { id, client, reason, wanted, tabId, clears } = request;
  if (!shownAt.has(id)) shownAt.set(id, performance.now());
  const agree = (/** @type {number} */ lent) => performance.now() - (shownAt.get(id) ?? 0) > SETTLE_MS && worker.postMessage({ do: "answer", id, tabId: lent });
  const refuse = button("Refuse", { do: "answer", id, refuse: true }, { about: client });
  const quoted = element("p", "wrap", `“${reason}”`);
  if (clears) {
    return element("section", "request", element("h2", "wrap", `${client} asks to clear the data of ${clears}`), quoted,
      element("p", "muted", "That signs you out there, and deletes what the site keeps in this browser, such as drafts."),
      element("div", "row", refuse, button("Clear it", () => agree(0))));
  }
  if (tabId) {
    const tab = state.clients.flatMap((each) => each.tabs).find((each) => each.id === tabId);
    const go = () => (worker.postMessage({ do: "takeOver", tabId }), goTo(tabId));
    return element("section", "request", element("h2", "wrap", `${client} asks for your help`), quoted,
      element("p", "muted line", `${siteOf(tab?.url)} · ${tab?.title ?? ""}`),
      element("div", "row", front?.id !== tabId && button("Go to the tab", go), refuse, button("Done", () => agree(0), { main: true })));
  }
  const chooser = tabChooser(request, tabs);
  return element("section", "request", element("h2", "wrap", `${client} asks for a tab${wanted && `: ${wanted}`}`), quoted,
    element("p", "muted", "It could read the tab and act in it as you, until it ends."), element("div", "row", chooser),
    element("div", "row", refuse, button("Lend this tab", () => agree(Number(chooser.value)), { main: true })));
}

/**
 * @param {State} state
 * @param {string} name
 */
const nameOf = (state, name) => (name === state.shared ? "the cockpit" : name);

/** @param {Tab} tab */
function endButton({ id: tabId, title, heldFrom }, main = false) {
  return heldFrom ? button(`Give back to ${heldFrom}`, { do: "giveBack", tabId }, { about: title, main }) : button("Take back", { do: "release", tabId }, { about: title, main });
}

/** @param {State} state */
function frontSection(state) {
  const tabId = front?.id;
  const section = element("section", "", element("h2", "line", front?.title ?? "No tab is in front"));
  const holder = state.clients.find((client) => client.tabs.some((tab) => tab.id === tabId));
  const tab = holder?.tabs.find((each) => each.id === tabId);
  if (holder && tab) {
    const mayTakeOver = !tab.heldFrom && holder.name !== state.shared;
    section.append(element("p", "muted wrap", tab.heldFrom ? `You have this tab, and ${tab.heldFrom} cannot see it.` : `This tab is with ${nameOf(state, holder.name)}.`),
      element("div", "row wrap", endButton(tab, true), mayTakeOver && button("Take over for now", { do: "takeOver", tabId })));
    return section;
  }
  if (!isWebPage(front?.url)) {
    section.append(element("p", "muted", "No extension may drive the browser's own pages."));
    return section;
  }
  const agents = state.clients.filter((client) => client.name !== state.shared && !client.departed);
  const named = Object.assign(element("input", "grow"), { placeholder: "Hand to the agent named…", ariaLabel: "Hand to the agent named" });
  named.dataset.key = "name";
  named.addEventListener("keydown", ({ key }) => key === "Enter" && named.value.trim() && worker.postMessage({ do: "hand", tabId, client: named.value }));
  section.append(
    element("div", "row", button("Hand to the cockpit", { do: "hand", tabId }, { main: true }), element("span", "muted", shortcut)),
    element("div", "row wrap", ...agents.map(({ name }) => button(`Hand to ${name}`, { do: "hand", tabId, client: name })), named));
  return section;
}

/**
 * @param {Client} client
 * @param {State} state
 */
function clientSection({ name, paused, departed, tabs }, state) {
  const note = paused ? "paused" : departed ? "has ended" : "";
  const heading = element("div", "row", element("h2", "line", name === state.shared ? "The cockpit and scripts" : name), element("span", "muted grow", note),
    paused && button("Resume", { do: "resume", client: name }, { about: name }),
    departed && tabs.length > 0 && button("Close its tabs", { do: "cleanUp", client: name }, { about: name }));
  const rows = tabs.map((tab) => element("li", "",
    element("div", "grow", element("div", "line", tab.title), element("div", "muted line", `${tab.heldFrom ? "with you" : describe(tab.last)} · ${siteOf(tab.url)}`)),
    endButton(tab)));
  return element("section", "", heading, element("ul", "", ...rows));
}

/** @param {State} state */
function pauseSection({ paused }) {
  const toggle = paused ? button("Resume", { do: "resume" }, { main: true }) : button("Pause everything", { do: "pause" });
  toggle.dataset.key = "pause";
  return element("section", "row", toggle, paused && element("span", "muted", "Every client's calls are refused."));
}

const controls = () => /** @type {(HTMLButtonElement | HTMLInputElement | HTMLSelectElement)[]} */ ([...main.querySelectorAll("[data-key]")]);

/**
 * Keeps the focus, and what has been typed or chosen.
 * @param {Node[]} sections
 */
function replaceSections(sections) {
  const before = controls();
  const focused = before.find((control) => control === document.activeElement);
  const wasInFront = !!focused?.closest("section")?.classList.contains("front");
  main.replaceChildren(...sections);
  const twinOf = (/** @type {HTMLElement | undefined} */ old) => controls().find((control) => control.dataset.key === old?.dataset.key);
  for (const old of before) Object.assign(twinOf(old) ?? {}, { value: old.value });
  const first = before.length === 0 ? controls()[0] : wasInFront ? main.querySelector(".front button") : undefined;
  /** @type {HTMLElement | null | undefined} */ (twinOf(focused) ?? first)?.focus();
}

/** @param {State | {problem: string}} state */
async function show(state) {
  const problem = /** @type {HTMLElement} */ (document.getElementById("problem"));
  const summary = /** @type {HTMLElement} */ (document.getElementById("summary"));
  [problem.textContent, problem.hidden] = [state.problem.replace(/^(?!cic)./, (letter) => letter.toUpperCase()), !state.problem];
  if (!("clients" in state)) {
    summary.textContent = "not connected";
    return main.replaceChildren();
  }
  const count = state.clients.flatMap((client) => client.tabs).length;
  summary.textContent = state.paused ? "paused" : `${count || "no"} ${count > 1 ? "tabs" : "tab"} handed over`;
  const tabs = state.requests.length > 0 ? await chrome.tabs.query({}) : [];
  const frontTab = frontSection(state);
  frontTab.classList.add("front");
  const clients = state.clients.filter((client) => client.tabs.length > 0 || client.paused);
  replaceSections([...state.requests.map((request) => requestSection(request, state, tabs)), frontTab, ...clients.map((client) => clientSection(client, state)), pauseSection(state)]);
}

addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.target instanceof HTMLSelectElement) return;
  event.preventDefault();
  const all = controls();
  all.at((all.findIndex((control) => control === document.activeElement) + step) % all.length)?.focus();
});

let showing = Promise.resolve();
worker.onMessage.addListener((/** @type {State} */ state) => (showing = showing.then(() => show(state))));

export {};
