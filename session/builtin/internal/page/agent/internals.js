// A custom element can state its role and states through ElementInternals, which only the debugger can read.

import { INTERACTIVE, internals, STRUCTURAL } from "./aria.js";
import { refs } from "./refs.js";
import { noteLearned } from "./watch.js";

export const MAX_CUSTOM = 100;

/**
 * Whether to ask the debugger about an element: it is a custom one that takes the focus or belongs to a form, and is
 * not known to state nothing.
 * @param {Element} element
 */
export function mayHaveInternals(element) {
  const known = internals.get(element);
  return known ? !!known.role : element.matches(":defined:not([role]):is([tabindex], :enabled, :disabled)");
}

/**
 * Reports whether anything is new.
 * @param {Record<string, Record<string, string>>} byRef
 */
export function noteInternals(byRef) {
  let changed = false;
  for (const [ref, stated] of Object.entries(byRef)) {
    const element = refs.elements.get(Number(ref))?.deref();
    if (!element) continue;
    const known = INTERACTIVE.has(stated.role) || STRUCTURAL.has(stated.role) ? stated : {};
    const news = JSON.stringify(known) !== JSON.stringify(internals.get(element) ?? {});
    if (news) noteLearned(element);
    changed ||= news;
    internals.set(element, known);
  }
  return changed;
}
