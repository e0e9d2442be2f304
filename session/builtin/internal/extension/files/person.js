// What a person does in the browser: the panel, the shortcut, and typing in a tab that they have from a client.

const PANEL = chrome.runtime.getURL("panel.html");

/** @type {Set<chrome.runtime.Port>} */
const panels = new Set();

/** @param {object} state */
function showInPanels(state) {
  for (const panel of panels) panel.postMessage(state);
}

async function openPanel() {
  const { id = chrome.windows.WINDOW_ID_CURRENT } = await chrome.windows.getLastFocused();
  await chrome.windows.update(id, { focused: true });
  await chrome.action.openPopup?.({ windowId: id });
}

chrome.runtime.onConnect.addListener((panel) => {
  if (panel.sender?.url !== PANEL) return panel.disconnect(); // a script of ours in a page could connect too
  panels.add(panel);
  panel.onMessage.addListener((/** @type {object} */ choice) => tellHost("panel.onChoice", choice));
  panel.onDisconnect.addListener(() => {
    panels.delete(panel);
    if (panels.size === 0) tellHost("panel.onOpen", false);
  });
  tellHost("panel.onOpen", true);
  void connect();
});

chrome.commands?.onCommand.addListener((command, tab) => {
  if (command !== "hand-over" || !tab) return;
  if (host) tellHost("panel.onChoice", { do: "hand", tabId: tab.id });
  else void openPanel(); // which says why
});

chrome.notifications?.onClicked.addListener(() => void openPanel());

/** @type {Set<number>} The tabs whose fields are told to the host, so that it can hide what they hold. */
const typingWatched = new Set();

/**
 * @param {number} tabId
 * @param {boolean} on
 */
function watchTyping(tabId, on) {
  if (!on) return void typingWatched.delete(tabId);
  typingWatched.add(tabId);
  return inFrames(tabId, reportTyping);
}

/** @param {{tabId: number, frameId: number}} frame */
function watchNewDocument({ tabId, frameId }) {
  if (!typingWatched.has(tabId)) return;
  // No script may run in some pages, and no client could read those.
  chrome.scripting.executeScript({ target: { tabId, frameIds: [frameId] }, func: reportTyping, injectImmediately: true }).catch(() => {});
}

chrome.webNavigation.onCommitted.addListener(watchNewDocument);

chrome.runtime.onMessage.addListener((/** @type {{field: string, value: string, password: boolean}} */ typed, { tab }, reply) => {
  const tabId = tab?.id ?? 0;
  if (typingWatched.has(tabId)) tellHost("frames.onTyped", { ...typed, tabId });
  reply(typingWatched.has(tabId));
});
