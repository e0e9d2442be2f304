// Answers questions about elements, storage and timing.

import { hasStandIn } from "./clickable.js";
import { allRoots, attribute, isFrame, queryDeep, Refusal, shadowOf } from "./dom.js";
import { kindOf } from "./fields.js";
import { boxesOf } from "./hits.js";
import { nameOf } from "./names.js";
import { isSecret } from "./passwords.js";
import { elementOf, refOf } from "./refs.js";
import { roleOf } from "./roles.js";
import { clipped, MAX_NAME } from "./states.js";

/**
 * @param {string} selector
 * @returns {number} The ref of the first match, or 0.
 */
export function firstMatch(selector) {
  const [element] = queryDeep(selector);
  return element ? refOf(element) : 0;
}

/** So many of a selector's matches are named, which is more than are ever listed. */
const MAX_NAMED_MATCHES = 25;

/** @param {string} selector */
function isSelector(selector) {
  try {
    document.createDocumentFragment().querySelector(selector);
    return true;
  } catch {
    return false;
  }
}

/**
 * Finds a selector's matches, and the frames that may hold more. In it, ">>>" steps into a shadow root or a frame, and
 * at the start it keeps out of them.
 * @param {string} selector
 */
export function selectAll(selector) {
  const steps = isSelector(selector) ? [selector] : selector.split(">>>").map((step) => step.trim());
  const anchored = steps[0] === "" && steps.length > 1;
  if (anchored) steps.shift();
  if (!steps.every(isSelector)) return { invalid: true };
  let roots = anchored ? [document] : allRoots(document);
  const within = (/** @type {string} */ query) => roots.flatMap((root) => [...root.querySelectorAll(query)]);
  const isSeen = (/** @type {Element} */ element) => boxesOf(element).length > 0;
  const framesFor = (/** @type {Element[]} */ elements, /** @type {string} */ rest) => elements.filter(isFrame).filter(isSeen).map((frame) => ({ ref: refOf(frame), selector: rest }));
  const frames = anchored ? [] : framesFor(within("iframe, frame"), selector);
  while (steps.length > 1) {
    const hosts = within(/** @type {string} */ (steps.shift()));
    frames.push(...framesFor(hosts, ">>> " + steps.join(" >>> ")));
    roots = hosts.flatMap((host) => shadowOf(host) ?? []);
  }
  const matches = within(steps[0]);
  // Pages hide these inputs behind a button or a label of their own.
  const usable = matches.filter((element) => isSeen(element) || hasStandIn(element) || kindOf(element) === "file");
  const shown = usable.map((element, i) => {
    const role = roleOf(element) ?? "generic";
    return { ref: refOf(element), role, name: i < MAX_NAMED_MATCHES ? clipped(nameOf(element, role), MAX_NAME) : "" };
  });
  return { shown, hidden: matches.length - shown.length, frames };
}

/** @param {string} selector */
export function isShown(selector) {
  return queryDeep(selector).some((element) => boxesOf(element).length > 0);
}

/** @param {number} ref Or 0, for the whole page. */
export function box(ref) {
  if (ref) {
    const { x, y, width, height } = elementOf(ref).getBoundingClientRect();
    return { x, y, width, height };
  }
  const { scrollWidth, scrollHeight } = document.scrollingElement ?? document.documentElement;
  return { x: -scrollX, y: -scrollY, width: scrollWidth, height: scrollHeight };
}

/**
 * The copy is made in a document without a window, where it loads nothing and runs no constructor.
 * @param {Element} element
 */
function markupOf(element) {
  const copy = document.implementation.createHTMLDocument().importNode(element, true);
  const copies = [copy, ...copy.querySelectorAll("input")];
  [element, ...element.querySelectorAll("input")].forEach((original, i) => {
    if (isSecret(original) && attribute(original, "value")) copies[i].setAttribute("value", "[redacted]");
  });
  return copy.outerHTML;
}

/**
 * @param {number} ref
 * @param {string[]} properties
 */
export function inspect(ref, properties) {
  const element = elementOf(ref);
  const style = getComputedStyle(element);
  const styles = Object.fromEntries(properties.map((name) => [name, style.getPropertyValue(name)]));
  return { html: markupOf(element), visible: boxesOf(element).length > 0, styles };
}

/**
 * @template T
 * @param {"local" | "session"} area
 * @param {(storage: Storage) => T} use
 */
function withStorage(area, use) {
  try {
    return use(area === "local" ? localStorage : sessionStorage);
  } catch (error) {
    throw new Refusal(error instanceof Error ? error.message : String(error));
  }
}

/** @param {"local" | "session"} area */
export function readStorage(area) {
  return withStorage(area, (storage) =>
    Array.from({ length: storage.length }, (_, i) => storage.key(i) ?? "")
      .sort()
      .map((name) => ({ name, value: storage.getItem(name) })),
  );
}

/**
 * @param {"local" | "session"} area
 * @param {"set" | "delete" | "clear"} action
 * @param {string} name
 * @param {string} value
 */
export function writeStorage(area, action, name, value) {
  withStorage(area, (storage) => {
    if (action === "set") storage.setItem(name, value);
    else if (action === "delete") storage.removeItem(name);
    else storage.clear();
  });
}

/** @param {string} type An entry type that only an observer is told of. */
function buffered(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

export function timings() {
  const [load] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const resources = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  const shifts = /** @type {(PerformanceEntry & {value: number, hadRecentInput: boolean})[]} */ (buffered("layout-shift"));
  const { memory } = /** @type {{memory?: {usedJSHeapSize: number}}} */ (performance);
  const ms = (/** @type {number | undefined} */ time) => (time ? Math.round(time * 10) / 10 : undefined);
  return {
    firstByteMs: ms(load?.responseStart),
    domContentLoadedMs: ms(load?.domContentLoadedEventEnd),
    loadMs: ms(load?.loadEventEnd),
    firstContentfulPaintMs: ms(performance.getEntriesByName("first-contentful-paint")[0]?.startTime),
    largestContentfulPaintMs: ms(buffered("largest-contentful-paint").at(-1)?.startTime),
    layoutShift: shifts.reduce((sum, shift) => sum + (shift.hadRecentInput ? 0 : shift.value), 0),
    longTasks: buffered("longtask").length,
    resources: resources.length,
    transferredBytes: resources.reduce((sum, { transferSize }) => sum + transferSize, load?.transferSize ?? 0),
    elements: document.getElementsByTagName("*").length,
    heapBytes: memory?.usedJSHeapSize,
  };
}
