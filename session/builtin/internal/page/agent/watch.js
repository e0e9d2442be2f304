// Tells the host of the document's next change, once. The host asks again each time that the page is read.

import { shadowOf } from "./dom.js";

/** What can change how a page reads without changing its DOM. */
const CHANGE_EVENTS = [
  ...["input", "change", "reset", "focusin", "focusout", "selectionchange", "scroll", "toggle"],
  ...["load", "error", "transitionend", "animationend", "fullscreenchange"],
];

/** A script can set a field, or define a custom element, with no event. Those are looked at this often. */
const SILENT_CHANGE_MS = 200;

/** @type {{stop: AbortController, mutations: MutationObserver} | undefined} */
let observing;

export function stopObserving() {
  observing?.stop.abort();
  observing?.mutations.disconnect();
  observing = undefined;
}

function announceChange() {
  if (!observing) return;
  stopObserving();
  Reflect.get(globalThis, "cicChanged")?.("");
}

export function observeChanges() {
  if (observing) return;
  observing = { stop: new AbortController(), mutations: new MutationObserver(announceChange) };
  const { signal } = observing.stop;
  addEventListener("resize", announceChange, { signal });
  document.fonts.addEventListener("loadingdone", announceChange, { signal });
  observeTree(document);
}

/** @param {Element} element */
function silentState(element) {
  if (element instanceof HTMLInputElement) return `${element.checked} ${element.indeterminate} ${element.value}`;
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, ({ index }) => index).join();
  return element instanceof HTMLTextAreaElement ? element.value : element.matches(":defined");
}

/**
 * Observes a tree and the shadow trees in it, which neither mutations nor most events leave.
 * @param {Document | ShadowRoot} root
 */
export function observeTree(root) {
  if (!observing) return;
  const { signal } = observing.stop;
  observing.mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  for (const type of CHANGE_EVENTS) root.addEventListener(type, announceChange, { capture: true, passive: true, signal });

  const silent = [...root.querySelectorAll("input:not([type=hidden]), select, textarea, :not(:defined)")];
  if (silent.length > 0) {
    const states = silent.map(silentState);
    const timer = setInterval(() => silent.some((element, i) => silentState(element) !== states[i]) && announceChange(), SILENT_CHANGE_MS);
    signal.addEventListener("abort", () => clearInterval(timer));
  }

  const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
  while (walker.nextNode()) {
    const shadow = shadowOf(/** @type {Element} */ (walker.currentNode));
    if (shadow) observeTree(shadow);
  }
}
