// A custom element can state its role and states through ElementInternals, which only the debugger can read.

const MAX_CUSTOM = 100;

/** @type {WeakMap<Element, Record<string, string>>} As the attributes that would say the same. */
const internals = new WeakMap();

/**
 * An ARIA attribute, or what the element has stated in its place.
 * @param {Element} element
 * @param {string} name
 */
function ariaOf(element, name) {
  return attribute(element, name) ?? internals.get(element)?.[name] ?? null;
}

/**
 * Whether to ask the debugger about an element: it is a custom one that takes the focus or belongs to a form, and is
 * not known to state nothing.
 * @param {Element} element
 */
function mayHaveInternals(element) {
  const known = internals.get(element);
  return known ? !!known.role : element.matches(":defined:not([role]):is([tabindex], :enabled, :disabled)");
}

/**
 * Reports whether anything is new.
 * @param {Record<string, Record<string, string>>} byRef
 */
function noteInternals(byRef) {
  let changed = false;
  for (const [ref, stated] of Object.entries(byRef)) {
    const element = refs.elements.get(Number(ref))?.deref();
    if (!element) continue;
    const known = INTERACTIVE.has(stated.role) || STRUCTURAL.has(stated.role) ? stated : {};
    changed ||= JSON.stringify(known) !== JSON.stringify(internals.get(element) ?? {});
    internals.set(element, known);
  }
  return changed;
}
