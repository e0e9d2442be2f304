// Observes a document. It marks what has changed for each mirror, and tells the host once, until that asks again.

import { nextElementOf, nextSiblingOf, parentNodeOf, shadowsIn } from "./dom.js";

/** What can change how an element reads without changing its DOM. */
const CHANGE_EVENTS = ["input", "change", "reset", "focusin", "focusout", "toggle", "slotchange", "load", "error", "transitionend", "animationend", "fullscreenchange"];

/** A script can set a field, or define a custom element, with no event. Those are looked at this often. */
const SILENT_ELEMENTS = "input:not([type=hidden]), select, textarea, :not(:defined)";
const SILENT_CHANGE_MS = 200;

/** A host that has not asked again for this long has gone. */
const ABANDONED_MS = 600_000;

/**
 * What is told of each change.
 * @typedef {object} Observer
 * @property {(node: Node | null) => void} edited Its own text or children have changed.
 * @property {(element: Element) => void} changed Anything in it may have.
 * @property {(element: Element) => void} added
 * @property {(host: Element) => void} revealed Its shadow root has just become known.
 * @property {(element: Element | null) => void} neighboured A rule such as :last-child or + may now apply to it.
 * @property {() => void} scrolled
 * @property {() => void} restyled Anything in the document may have.
 * @property {() => void} end
 */

/** @param {Element} element */
function silentState(element) {
  if (element instanceof HTMLInputElement) return `${element.checked} ${element.indeterminate} ${element.value}`;
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, ({ index }) => index).join();
  return element instanceof HTMLTextAreaElement ? element.value : element.matches(":defined");
}

/** @param {Node | null} node */
function isStyleSheet(node) {
  return node instanceof HTMLStyleElement || node instanceof HTMLLinkElement || node instanceof SVGStyleElement;
}

/**
 * @param {Node | null} node
 * @param {(node: Node) => Node | null} step
 */
function nearestElement(node, step) {
  while (node && !(node instanceof Element)) node = step(node);
  return node;
}

class Watch {
  /** @type {Set<Observer>} */
  observers = new Set();
  /** Whether the host waits to hear of a change. */
  armed = false;
  announcedAt = performance.now();
  keyAt = -Infinity;
  stop = new AbortController();
  mutations = new MutationObserver((records) => this.takeIn(records));
  /** @type {WeakSet<Node>} */
  roots = new WeakSet();
  /** @type {Map<Element, string | boolean>} */
  silent = new Map();
  timer = setInterval(() => (!this.armed && performance.now() - this.announcedAt > ABANDONED_MS ? stopObserving() : this.checkSilent()), SILENT_CHANGE_MS);

  constructor() {
    const { signal } = this.stop;
    const restyled = () => this.tell((observer) => observer.restyled());
    addEventListener("keydown", () => (this.keyAt = performance.now()), { capture: true, passive: true, signal });
    addEventListener("resize", restyled, { signal });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyled, { signal });
    document.fonts.addEventListener("loadingdone", restyled, { signal });
    this.observe(document);
  }

  end() {
    this.stop.abort();
    this.mutations.disconnect();
    clearInterval(this.timer);
    for (const observer of this.observers) observer.end();
  }

  announce() {
    if (!this.armed) return;
    [this.armed, this.announcedAt] = [false, performance.now()];
    Reflect.get(globalThis, "cicChanged")?.("");
  }

  /** @param {(observer: Observer) => void} change */
  tell(change) {
    this.observers.forEach(change);
    this.announce();
  }

  /** @param {Element} element */
  changed(element) {
    this.tell((observer) => {
      if (isStyleSheet(element)) observer.restyled();
      observer.changed(element);
      observer.neighboured(nextElementOf(element));
    });
  }

  /** Takes in what has happened up to now. */
  catchUp() {
    this.takeIn(this.mutations.takeRecords());
    this.checkSilent();
  }

  /** @param {MutationRecord[]} records */
  takeIn(records) {
    for (const { type, target, addedNodes, removedNodes, previousSibling, nextSibling } of records) {
      if (type === "attributes") {
        this.changed(/** @type {Element} */ (target));
        continue;
      }
      const parent = type === "childList" ? target : parentNodeOf(target);
      const added = [...addedNodes].filter((node) => node instanceof Element);
      const elements = [...added, ...[...removedNodes].filter((node) => node instanceof Element)];
      for (const element of added) this.enter(element);
      this.tell((observer) => {
        if (isStyleSheet(parent) || elements.some(isStyleSheet)) observer.restyled();
        observer.edited(parent);
        for (const element of added) observer.added(element);
        if (elements.length === 0) return;
        observer.neighboured(nearestElement(previousSibling, (node) => node.previousSibling));
        observer.neighboured(nearestElement(nextSibling, nextSiblingOf));
      });
    }
  }

  checkSilent() {
    for (const [element, before] of this.silent) {
      const now = element.isConnected && silentState(element);
      if (!element.isConnected) this.silent.delete(element);
      else if (now !== before) {
        this.enter(element); // once defined, it may have a shadow root
        this.silent.set(element, now);
        if (now === true) this.silent.delete(element);
        this.changed(element);
      }
    }
  }

  /**
   * Observes a tree and the shadow trees in it, which neither mutations nor most events leave.
   * @param {Document | ShadowRoot} root
   */
  observe(root) {
    if (this.roots.has(root)) return;
    this.roots.add(root);
    const options = { capture: true, passive: true, signal: this.stop.signal };
    this.mutations.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
    for (const type of CHANGE_EVENTS) root.addEventListener(type, ({ target }) => (target instanceof Element ? this.changed(target) : this.announce()), options);
    root.addEventListener("selectionchange", () => this.announce(), options);
    root.addEventListener("scroll", ({ target }) => this.tell((observer) => (observer.scrolled(), observer.edited(/** @type {Node} */ (target)))), options);
    for (let child = root.firstElementChild; child; child = nextElementOf(child)) this.enter(child);
  }

  /**
   * Looks for fields and shadow roots in an element that is new to the watch.
   * @param {Element} top
   */
  enter(top) {
    const fields = [...Element.prototype.querySelectorAll.call(top, SILENT_ELEMENTS)];
    if (Element.prototype.matches.call(top, SILENT_ELEMENTS)) fields.push(top);
    for (const field of fields) if (!this.silent.has(field)) this.silent.set(field, silentState(field));
    for (const shadow of shadowsIn(top)) this.observe(shadow);
  }
}

/** @type {Watch | undefined} */
let watch;

export function watching() {
  return (watch ??= new Watch());
}

export function observeChanges() {
  watching().catchUp(); // the reading that follows has all this, so it is no news
  watching().armed = true;
}

export function stopObserving() {
  watch?.end();
  watch = undefined;
}

/**
 * Notes what only the debugger could see of an element: a listener or a role.
 * @param {Element} element
 */
export function noteLearned(element) {
  for (const observer of watch?.observers ?? []) observer.changed(element);
}

/** @param {ShadowRoot} root One that a script may have attached at any time, or that only the debugger could see. */
export function observeRoot(root) {
  if (!watch || watch.roots.has(root)) return;
  watch.observe(root);
  for (const observer of watch.observers) observer.revealed(root.host);
}
