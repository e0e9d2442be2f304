// Keeps the numbers by which the host names elements.

export class StaleRef extends Error {
  /** @param {number} ref */
  constructor(ref) {
    super();
    this.ref = ref;
  }
}

export const refs = {
  next: 0,
  /** @type {Map<number, WeakRef<Element>>} */
  elements: new Map(),
  /** @type {WeakMap<Element, number>} */
  numbers: new WeakMap(),
};

/** A ref that was taken back may name another element by now. */
const collected = new FinalizationRegistry((/** @type {number} */ ref) => refs.elements.get(ref)?.deref() ?? refs.elements.delete(ref));

/** @param {Element} element */
export function refOf(element) {
  let ref = refs.numbers.get(element);
  if (ref === undefined) {
    ref = refs.next++;
    refs.numbers.set(element, ref);
    refs.elements.set(ref, new WeakRef(element));
    collected.register(element, ref);
  }
  return ref;
}

/** @param {number} ref */
export function elementOf(ref) {
  const element = refs.elements.get(ref)?.deref();
  if (!element?.isConnected || element.ownerDocument !== document) throw new StaleRef(ref);
  return element;
}

/**
 * Takes back the refs of an answer that never reached the host, which may give those numbers to another frame.
 * @param {number} known
 * @param {number} next
 */
export function resumeRefs(known, next) {
  for (let ref = known; ref < refs.next; ref++) {
    const element = refs.elements.get(ref)?.deref();
    if (element) refs.numbers.delete(element);
    refs.elements.delete(ref);
  }
  refs.next = next;
}

const ids = { next: 1, /** @type {WeakMap<Element, number>} */ numbers: new WeakMap() };

/**
 * Every element of a tree has an id, which is its own only within its document, and which no action takes.
 * @param {Element} element
 */
export function idOf(element) {
  let id = ids.numbers.get(element);
  if (id === undefined) {
    id = ids.next++;
    ids.numbers.set(element, id);
  }
  return id;
}

/** @param {number} ref */
export function idOfRef(ref) {
  return idOf(elementOf(ref));
}

/** Tells this document from every other. */
export const documentKey = Math.random().toString(36).slice(2);

/**
 * @param {Element} element
 * @param {number} id
 */
export function hasId(element, id) {
  return ids.numbers.get(element) === id;
}
