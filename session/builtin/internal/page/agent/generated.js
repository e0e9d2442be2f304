// Spares a page that has no rule for ::before or ::after two questions about each element.

import { parentElementOf, rootOf, shadowOf, tagOf } from "./dom.js";

/** Searching the style sheets is worth it only from this many questions on. */
const MANY_QUESTIONS = 100;

const questions = { count: 0, mayGenerate: true };

/** Forgets what holds only until the page changes. */
export function resetGenerated() {
  [questions.count, questions.mayGenerate] = [0, true];
}

/**
 * @param {CSSStyleSheet | null} sheet
 * @returns {boolean}
 */
function hasPseudoRule(sheet) {
  try {
    for (const rule of sheet?.cssRules ?? []) {
      if (rule instanceof CSSImportRule ? hasPseudoRule(rule.styleSheet) : /:(before|after)|\\/i.test(rule.cssText)) return true;
    }
    return false;
  } catch {
    return true; // it is from another origin
  }
}

/**
 * Whether an element has to be asked. The rules of a shadow tree are not searched, so all that they can reach is.
 * @param {Element} element
 */
export function mayHaveGenerated(element) {
  if (++questions.count === MANY_QUESTIONS) questions.mayGenerate = [...document.styleSheets, ...document.adoptedStyleSheets].some(hasPseudoRule);
  if (questions.mayGenerate) return true;
  const parent = parentElementOf(element);
  const tag = tagOf(element);
  const isSpecial = tag === "q" || tag.includes("-");
  if (isSpecial || !parent) return true;
  return !!shadowOf(element) || !!shadowOf(parent) || rootOf(element) !== document;
}
