// Holds what the debugger has found out about listeners for clicks, which no script can see.

import { allRoots, queryDeep } from "./dom.js";
import { noteLearned } from "./watch.js";

/** These take a click whether or not they have a listener. */
const NATIVE_CONTROLS = "a[href], button, input, select, textarea";

/** A search of the whole document, unasked, takes at most one part in so many of the time. */
const SEARCH_SHARE = 50;

/** @type {WeakSet<Element>} */
export const listening = new WeakSet();

export const search = {
  /** @type {Element[] | undefined} Where the next one is to look, or nothing for the whole document. */
  scopes: undefined,
  /** Whether the last has left some for the next. */
  unfinished: false,
  /** When the last of the whole document began, and how long it took. */
  started: 0,
  took: 0,

  restLeft: () => (search.unfinished ? 0 : Math.max(0, search.started + SEARCH_SHARE * search.took - performance.now())),
};

/**
 * Begins a search, and returns the nodes to look in. A search does not enter shadow roots by itself.
 * @returns {Node[]} The document comes first, if it is among them.
 */
export function takeScopes() {
  const scopes = search.scopes ?? [document];
  if (!search.scopes) search.started = performance.now();
  search.scopes = undefined;
  return scopes.flatMap(allRoots);
}

export function nativeControls() {
  return queryDeep(NATIVE_CONTROLS);
}

/**
 * @param {boolean} whole
 * @param {boolean} unfinished
 */
export function endSearch(whole, unfinished) {
  if (whole) search.took = performance.now() - search.started;
  search.unfinished = unfinished || (search.unfinished && !whole);
}

/**
 * @param {number} gained The first so many nodes have gained a listener, and the rest have lost theirs.
 * @param {Node[]} nodes
 */
export function noteListeners(gained, nodes) {
  nodes.forEach((node, i) => {
    if (!(node instanceof Element) || Element.prototype.matches.call(node, NATIVE_CONTROLS)) return;
    if (i < gained) listening.add(node);
    else listening.delete(node);
    noteLearned(node);
  });
}
