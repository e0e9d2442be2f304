// Forwards a fixed list of browser calls and events to and from cic, which holds all the tool logic.

// cic fills these in when it writes the extension out.
const HOST = "__HOST__";
const BUILD = "__BUILD__";

const NO_GROUPS =
  "this browser has no tab groups, which cic needs to keep its tabs apart from yours. " +
  "Use Chrome, Chromium, Edge or Brave, or --bridge private";

// A browser that is not Chrome may lack some of these.
/** @type {Record<string, ((...args: never[]) => unknown) | undefined>} */
const CALLS = {
  "action.setBadgeText": chrome.action.setBadgeText,
  "action.setTitle": chrome.action.setTitle,
  "bookmarks.search": chrome.bookmarks?.search,
  "debugger.attach": chrome.debugger.attach,
  "debugger.detach": chrome.debugger.detach,
  "debugger.sendCommand": sendCommand,
  "downloads.search": chrome.downloads.search,
  "frames.blankExtensions": (/** @type {number} */ tabId) => inFrames(tabId, blankExtensionFrames),
  "frames.captureSigns": (/** @type {number} */ tabId) => inFrames(tabId, captureSigns),
  "frames.fetch": fetchInPage,
  "frames.find": (/** @type {number} */ tabId, /** @type {string} */ text) => inFrames(tabId, findText, text),
  "frames.holdWork": (/** @type {number} */ tabId) => inFrames(tabId, holdsWork),
  "frames.watchTyping": watchTyping,
  "history.search": chrome.history?.search,
  "notifications.clear": chrome.notifications?.clear,
  "notifications.create": chrome.notifications?.create,
  "panel.open": openPanel,
  "panel.show": showInPanels,
  "runtime.reload": chrome.runtime.reload,
  "search.query": chrome.search?.query,
  "sessions.getRecentlyClosed": chrome.sessions?.getRecentlyClosed,
  "sessions.restore": chrome.sessions?.restore,
  "storage.set": (/** @type {Record<string, unknown>} */ items) => chrome.storage.local.set(items),
  "storage.setSession": (/** @type {Record<string, unknown>} */ items) => chrome.storage.session.set(items),
  "tabGroups.create": chrome.tabGroups && createGroup,
  "tabGroups.get": chrome.tabGroups?.get,
  "tabGroups.move": chrome.tabGroups?.move,
  "tabGroups.query": chrome.tabGroups && queryGroups,
  "tabGroups.update": chrome.tabGroups?.update,
  "tabs.create": chrome.tabs.create,
  "tabs.discard": chrome.tabs.discard,
  "tabs.get": chrome.tabs.get,
  "tabs.goForward": chrome.tabs.goForward,
  "tabs.group": chrome.tabs.group,
  "tabs.move": chrome.tabs.move,
  "tabs.query": chrome.tabs.query,
  "tabs.reload": chrome.tabs.reload,
  "tabs.remove": chrome.tabs.remove,
  "tabs.ungroup": chrome.tabs.ungroup,
  "tabs.unsplit": (/** @type {number} */ splitViewId) => Reflect.get(chrome.tabs, "unsplit")(splitViewId),
  "tabs.update": chrome.tabs.update,
  "windows.create": chrome.windows.create,
  "windows.getAll": chrome.windows.getAll,
  "windows.getLastFocused": chrome.windows.getLastFocused,
  "windows.remove": chrome.windows.remove,
  "windows.update": chrome.windows.update,
};

/** @type {Record<string, {addListener(listener: (...args: unknown[]) => void): void} | undefined>} */
const EVENTS = {
  "debugger.onDetach": chrome.debugger.onDetach,
  "downloads.onChanged": chrome.downloads.onChanged,
  "tabGroups.onUpdated": chrome.tabGroups?.onUpdated,
  "tabs.onActivated": chrome.tabs.onActivated,
  "tabs.onAttached": chrome.tabs.onAttached,
  "tabs.onCreated": chrome.tabs.onCreated,
  "tabs.onMoved": chrome.tabs.onMoved,
  "tabs.onRemoved": chrome.tabs.onRemoved,
  "tabs.onReplaced": chrome.tabs.onReplaced,
  "tabs.onUpdated": chrome.tabs.onUpdated,
  "webNavigation.onCreatedNavigationTarget": chrome.webNavigation.onCreatedNavigationTarget,
  "windows.onFocusChanged": chrome.windows.onFocusChanged,
};

const PART_LENGTH = 4 << 20;
const FIRST_RETRY_MS = 50;
const LAST_RETRY_MS = 10_000;

/** @typedef {{id: number, call: string, args: never[]}} Call */
/** @typedef {{part: string, last: boolean}} Part */

/** @type {chrome.runtime.Port | undefined} */
let host;
let connecting = false;
let retryMs = FIRST_RETRY_MS;

/**
 * @param {chrome.runtime.Port} port
 * @param {object} message
 */
function send(port, message) {
  if (port !== host) return; // A reply meant for an earlier host would answer the wrong call.
  try {
    port.postMessage(message);
  } catch {
    // The browser refuses a message over its limit.
    const text = JSON.stringify(message);
    for (let start = 0, end; start < text.length; start = end) {
      end = start + PART_LENGTH;
      if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
      port.postMessage({ part: text.slice(start, end), last: end >= text.length });
    }
  }
}

/**
 * @param {string} event
 * @param {unknown[]} args
 */
function tellHost(event, ...args) {
  if (host) send(host, { event, args });
}

/**
 * @param {chrome.runtime.Port} port
 * @param {Call} request
 */
async function answer(port, { id, call, args }) {
  try {
    if (!Object.hasOwn(CALLS, call)) throw new Error(`the extension does not forward ${call}`);
    const forward = CALLS[call];
    if (!forward) throw new Error(/group/i.test(call) ? NO_GROUPS : `this browser has no ${call}`);
    send(port, { id, result: await forward(...args) });
  } catch (error) {
    send(port, { id, error: error instanceof Error ? error.message : String(error) });
  }
}

/**
 * One call, so that a host that is killed leaves no group without its title.
 * @param {[number, ...number[]]} tabIds
 * @param {number} windowId
 * @param {chrome.tabGroups.UpdateProperties} looks
 */
async function createGroup(tabIds, windowId, looks) {
  return chrome.tabGroups.update(await chrome.tabs.group({ tabIds, createProperties: { windowId } }), looks);
}

const GROUPS_PATIENCE_MS = 5000;

/** @type {"unknown" | "answered" | "silent"} */
let groupQueries = "unknown";

/**
 * A browser may have this call and never answer it. Only one that has never answered is given a limit.
 * @param {chrome.tabGroups.QueryInfo} query
 */
function queryGroups(query) {
  const groups = chrome.tabGroups.query(query).finally(() => (groupQueries = "answered"));
  if (groupQueries === "answered") return groups;
  const patience = new Promise((resolve) => setTimeout(resolve, groupQueries === "silent" ? 0 : GROUPS_PATIENCE_MS));
  const refusal = patience.then(() => {
    if (groupQueries === "unknown") groupQueries = "silent";
    throw new Error(NO_GROUPS);
  });
  return Promise.race([groups, refusal]);
}

// Events and replies of all tabs share one queue, so a page that floods its console would hold every tab up. Only
// detaching stops them at their source. That is done once this many in a row have come this late, and the last one this
// much later than the first. Lines that a busy moment has held up come all together, and do not fall further behind.
const FLOOD_LINES = 10;
const FLOOD_LATE_MS = 20;
const FLOOD_GROWTH_MS = 10;
// Detaching cuts a click or a navigation short, so for a while after one, a page that is merely talkative is let be.
const FLOOD_LINES_AFTER_ACTION = 1200;
const ACTION_MS = 2000;

/** @typedef {{late: number, firstDelay: number, awaited: number, actedAt: number, cutOff: boolean}} ConsoleState */

/** @type {Map<number | undefined, ConsoleState>} */
const consoles = new Map();

/** @param {number | undefined} tabId */
function consoleOf(tabId) {
  if (!consoles.has(tabId)) consoles.set(tabId, { late: 0, firstDelay: 0, awaited: 0, actedAt: 0, cutOff: false });
  return /** @type {ConsoleState} */ (consoles.get(tabId));
}

/**
 * @param {chrome.debugger.DebuggerSession} target
 * @param {string} method
 * @param {Record<string, unknown> | undefined} params
 */
async function sendCommand(target, method, params) {
  // Detaching would lose the value of a client's own script, and the old lines that a page repeats are always late.
  const awaited = Number(method === "Runtime.enable" || !!params?.replMode);
  const state = consoleOf(target.tabId);
  state.awaited += awaited;
  if (/^Input\.|^Page\.(navigate|reload)/.test(method)) state.actedAt = Date.now();
  else if (params?.replMode) state.actedAt = 0; // a later call shows that the action is over
  try {
    return await chrome.debugger.sendCommand(target, method, params);
  } finally {
    state.awaited -= awaited;
    if (method === "Runtime.enable") Object.assign(state, { late: 0, cutOff: false });
  }
}

/**
 * @param {chrome.debugger.DebuggerSession} source
 * @param {string} method
 * @param {object} [params]
 */
function passDebuggerEvent(source, method, params = {}) {
  const state = method === "Runtime.consoleAPICalled" ? consoleOf(source.tabId) : undefined;
  // Many of a flood's lines are still queued when it is cut off. Passing them on would hold the other tabs up.
  if (!host || (state?.cutOff && !state.awaited)) return;
  send(host, { event: "debugger.onEvent", args: [source, method, params] });
  if (!state || !isFlood(state, Reflect.get(params, "timestamp"))) return;
  state.cutOff = true;
  const { tabId } = source;
  void chrome.debugger.detach({ tabId }).catch(() => {}); // it may have been detached since
  send(host, { event: "debugger.onDetach", args: [{ tabId }, "console_flood"] });
}

/**
 * Counts a line of the console, and reports whether it is one too many.
 * @param {ConsoleState} state
 * @param {number} writtenAt
 */
function isFlood(state, writtenAt) {
  const delay = Date.now() - writtenAt;
  state.late = !state.awaited && delay > FLOOD_LATE_MS ? state.late + 1 : 0;
  if (state.late === 1) state.firstDelay = delay;
  const allowed = writtenAt - state.actedAt < ACTION_MS ? FLOOD_LINES_AFTER_ACTION : FLOOD_LINES;
  return state.late >= allowed && delay - state.firstDelay > FLOOD_GROWTH_MS;
}

/** No tab stays under control once the host that asked for it is gone. */
async function letGo() {
  const attached = (await chrome.debugger.getTargets()).filter((target) => target.attached && target.tabId);
  await Promise.allSettled(attached.map(({ tabId }) => chrome.debugger.detach({ tabId })));
  await chrome.action.setBadgeText({ text: "" });
  chrome.notifications?.getAll((shown) => Object.keys(shown).forEach((id) => void chrome.notifications.clear(id)));
}

async function describe() {
  const stored = await chrome.storage.local.get(null);
  if (!stored.deviceId) {
    stored.deviceId = crypto.randomUUID().slice(0, 8);
    await chrome.storage.local.set({ deviceId: stored.deviceId });
  }
  const session = await chrome.storage.session.get(null);
  if (!session.run) {
    session.run = crypto.randomUUID();
    await chrome.storage.session.set({ run: session.run });
  }
  const { userAgent, userAgentData } = /** @type {{userAgent: string, userAgentData?: {brands: object[]}}} */ (navigator);
  return { build: BUILD, stored, session, userAgent, brands: userAgentData?.brands };
}

/** @param {string} refusal The browser's. */
function whyNoHost(refusal) {
  if (/administrator|policy/i.test(refusal)) return `A company policy keeps this browser from starting cic. Only its administrator can allow that. ${refusal}`;
  return `cic is not connected. Run "cic setup". ${refusal}`;
}

async function connect() {
  if (host || connecting) return;
  connecting = true;
  const [hello] = await Promise.all([describe(), letGo()]).finally(() => (connecting = false));
  const port = (host = chrome.runtime.connectNative(HOST));
  let parts = "";
  port.onMessage.addListener((/** @type {Call | Part} */ message) => {
    retryMs = FIRST_RETRY_MS;
    if (!("part" in message)) return void answer(port, message);
    parts += message.part;
    if (!message.last) return;
    void answer(port, JSON.parse(parts));
    parts = "";
  });
  port.onDisconnect.addListener(() => {
    host = undefined;
    const title = whyNoHost(chrome.runtime.lastError?.message ?? "");
    void chrome.action.setTitle({ title });
    showInPanels({ problem: title });
    void letGo();
    setTimeout(connect, retryMs);
    retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
  });
  send(port, hello);
  if (panels.size > 0) tellHost("panel.onOpen", true);
}

for (const [event, source] of Object.entries(EVENTS)) {
  source?.addListener((...args) => tellHost(event, ...args));
}

chrome.debugger.onEvent.addListener(passDebuggerEvent);
chrome.tabs.onRemoved.addListener((tabId) => consoles.delete(tabId));

// The open port keeps the worker alive. Without one the browser stops it, and only these start it again.
chrome.runtime.onStartup.addListener(connect);
chrome.alarms.onAlarm.addListener(connect);
void chrome.alarms.create("reconnect", { periodInMinutes: 0.5 });

void chrome.action.setBadgeBackgroundColor({ color: "#d93025" });
void connect();
