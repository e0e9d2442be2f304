// Passes refs on to the next agent in this document. The debugger gives each attachment a world of its own, and worlds
// share only the DOM, so this goes by events. Their name is a secret, which keeps the page from hearing or forging them.

import { pressCheck } from "./press.js";
import { refs } from "./refs.js";
import { stopObserving } from "./watch.js";

/**
 * @param {Element} element
 * @returns {boolean}
 */
function isBehindClosedRoot(element) {
  const root = Node.prototype.getRootNode.call(element);
  return root instanceof ShadowRoot && (root.mode === "closed" || isBehindClosedRoot(root.host));
}

/**
 * Takes over the refs of an earlier agent, if there is one, and then stands ready to pass them on.
 * @param {string} secret
 */
export function takeOver(secret) {
  /** @param {Event} event */
  function inherit(event) {
    const [element] = /** @type {Element[]} */ (event.composedPath());
    const ref = /** @type {CustomEvent<number>} */ (event).detail;
    refs.numbers.set(element, ref);
    refs.elements.set(ref, new WeakRef(element));
    refs.next = Math.max(refs.next, ref + 1);
  }
  addEventListener(secret + "ref", inherit, { capture: true });
  dispatchEvent(new Event(secret));
  removeEventListener(secret + "ref", inherit, { capture: true });

  function passOn() {
    stopObserving();
    pressCheck();
    for (const [ref, held] of refs.elements) {
      const element = held.deref();
      if (element && !isBehindClosedRoot(element)) element.dispatchEvent(new CustomEvent(secret + "ref", { detail: ref, composed: true }));
    }
  }
  addEventListener(secret, passOn, { once: true });
}
