// Knows listings of code: their language, and the numbers beside their lines.

import { attribute, keepsSpaces, nextSiblingOf, parentElementOf, tagOf } from "./dom.js";

/** Highlighters wrap a line's number, and a listing, in up to so many elements. */
const WRAPPERS = 4;
const LISTING_WRAPPERS = 8;

const LANGUAGE_CLASS = /(?:^|\s)(?:language-|lang-|highlight-(?:source-|text-)?|brush: ?|sourceCode (?!sourceCode))([a-z][\w+#-]{0,30})/i;
const NO_LANGUAGE = /^(?:none|default|plain(?:text)?|text|undefined|wrap(?:per)?)$/;
const GUTTER_CLASS = /gutter|line-?n(?:o|um)|lines-num|(?:^|\s)lnt?(?:\s|$)/i;

/** @param {Element} pre */
export function languageOf(pre) {
  const holders = [pre.querySelector(":scope > code") ?? pre];
  for (let /** @type {Element | null} */ outer = pre; outer && holders.length <= LISTING_WRAPPERS && tagOf(outer) !== "body"; outer = parentElementOf(outer)) holders.push(outer);
  for (const holder of holders) {
    // Around prose, such a class tells the language that people speak.
    if (!holder.matches("pre, code") && holder.querySelector(":scope > :is(p, h1, h2, h3, main, article)")) break;
    const named = attribute(holder, "data-language") ?? attribute(holder, "data-lang") ?? LANGUAGE_CLASS.exec(attribute(holder, "class") ?? "")?.[1];
    if (named && /^[\w+#.-]{1,30}$/.test(named)) return NO_LANGUAGE.test(named) ? "" : named.toLowerCase();
  }
  return "";
}

/**
 * The element that tells the style of what follows another, if that is code.
 * @param {Element} element
 */
function codeAfter(element) {
  let next = nextSiblingOf(element);
  while (next instanceof Text && !/\S/.test(next.data) && nextSiblingOf(next)) next = nextSiblingOf(next);
  const holder = next instanceof Element ? next : next && parentElementOf(element);
  const candidates = holder ? [holder, holder.firstElementChild, holder.querySelector("pre, code")] : [];
  return candidates.find((candidate) => candidate && keepsSpaces(getComputedStyle(candidate)));
}

/**
 * Whether a text only numbers the lines of the code beside it. The page says so by keeping it out of what is copied or
 * spoken, or by a class.
 * @param {string} text
 * @param {Element} parent
 */
export function isLineNumber(text, parent) {
  if (!/^\s*\d[\d\s]*$/.test(text)) return false;
  let /** @type {Element | null} */ holder = parent;
  for (let i = 0; holder && i < WRAPPERS; i++, holder = parentElementOf(holder)) {
    const declared = GUTTER_CLASS.test(attribute(holder, "class") ?? "") || attribute(holder, "aria-hidden") === "true";
    const unselectable = (declared || tagOf(holder) !== "a") && getComputedStyle(holder).userSelect === "none";
    if (!declared && !unselectable) continue;
    if (!/^[\d\s]+$/.test(holder.textContent)) return false;
    const code = codeAfter(holder);
    const holdsCode = code && !/^[\d\s]*\d[\d\s]*$/.test(code.textContent);
    if (holdsCode && (declared || getComputedStyle(code).userSelect !== "none")) return true;
  }
  return false;
}
