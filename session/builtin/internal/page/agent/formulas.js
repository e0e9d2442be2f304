// Finds formulas. A library draws one for the eye, and most often keeps a twin in MathML beside it for screen readers.

import { words } from "./aria.js";
import { attribute, isContent, nextSiblingOf, parentElementOf, squeeze, tagOf } from "./dom.js";
import { termOfKaTeX, termsOfMathJax } from "./drawnmath.js";
import { mathText, MAX_DEPTH, TOKENS } from "./mathtext.js";

/** @import { Term } from "./mathtext.js" */

/** @typedef {{text: string, tex: string}} Formula The text is empty for a twin, which its drawing speaks for. */

const DRAWING_TAGS = words("span svg img nobr div");

/**
 * @param {Element} element
 * @returns {Term}
 */
function termOfMathML(element, depth = 0) {
  const kind = tagOf(element);
  const term = { kind, parts: [], attribute: (/** @type {string} */ name) => attribute(element, name) };
  if (TOKENS.has(kind) || depth > MAX_DEPTH) return { ...term, text: kind === "mtext" ? element.textContent : element.textContent.trim() };
  return { ...term, parts: Array.from(element.children, (child) => termOfMathML(child, depth + 1)) };
}

/**
 * The MathML element that an element is, or holds and nothing else.
 * @param {Element | undefined} element
 */
function onlyMath(element) {
  while (element && tagOf(element) !== "math") element = element.childElementCount === 1 ? (element.firstElementChild ?? undefined) : undefined;
  return element;
}

/**
 * The elements that touch one, with nothing but white space between.
 * @param {Element} element
 */
function neighboursOf(element) {
  const nearest = (/** @type {(node: Node) => Node | null} */ step) => {
    let node = step(element);
    while (node && !isContent(node)) node = step(node);
    return node instanceof Element ? [node] : [];
  };
  return [...nearest(nextSiblingOf), ...nearest((node) => node.previousSibling)];
}

/** @param {Element} element */
function isKeptFromSight(element) {
  const { display, position, opacity } = getComputedStyle(element);
  return display === "none" || position === "absolute" || opacity === "0";
}

/** @param {Element} element */
function mayBeDrawing(element, tag = tagOf(element)) {
  const isPicture = tag === "svg" || tag === "img";
  return DRAWING_TAGS.has(tag) && (isPicture || attribute(element, "aria-hidden") === "true");
}

/** @param {Element} drawing */
function twinOf(drawing) {
  return onlyMath(neighboursOf(drawing).find((other) => onlyMath(other) && isKeptFromSight(other)));
}

/** @param {Element} math */
function isTwin(math) {
  for (let /** @type {Element | null} */ outer = math; outer && onlyMath(outer) === math; outer = parentElementOf(outer)) {
    if (neighboursOf(outer).some((other) => mayBeDrawing(other) && twinOf(other) === math)) return true;
  }
  return false;
}

/**
 * The TeX that a formula was made from, if the page has kept it.
 * @param {Element} drawing
 * @param {Element} source
 */
function texOf(drawing, source) {
  const annotation = source.querySelector(":scope > semantics > annotation[encoding*='tex' i]:not([encoding^='text' i])")?.textContent;
  const stated = attribute(source, "data-latex") ?? attribute(source, "alttext")?.match(/.*[\\^_].*/s)?.[0];
  const script = drawing.closest(".MathJax_Display, .MathJax_SVG_Display, .MJXc-display") ?? parentElementOf(drawing);
  const scripted = script?.nextElementSibling?.matches("script[type^='math/tex']") ? script.nextElementSibling.textContent : "";
  return squeeze((annotation ?? stated ?? scripted).replace(/(?<!\\)%.*/g, "")).replace(/^\{\\(?:display|text)style (.*)\}$/, "$1");
}

/**
 * The formula that an element is or draws.
 * @param {Element} element
 * @param {string} tag
 * @returns {Formula | undefined}
 */
export function formulaOf(element, tag) {
  const held = tag === "span" ? element.firstElementChild : element;
  const isMath = held instanceof MathMLElement && tagOf(held) === "math";
  if (isMath && onlyMath(element) && isTwin(held)) return { text: "", tex: "" };
  const drawing = tag === "mjx-container" || mayBeDrawing(element, tag);
  const math = tag === "math" ? element : drawing && (tag === "mjx-container" ? element.querySelector("math") : twinOf(element));
  // The fields of an exercise have to stay within reach.
  if (math) return math.querySelector("input, select, textarea, button") ? undefined : { text: mathText(termOfMathML(math)), tex: texOf(element, math) };
  if (!drawing) return undefined;
  if (element.classList.contains("katex-html")) return { text: mathText(termOfKaTeX(element)), tex: "" };
  const drawn = tag === "mjx-container" && element.querySelector("mjx-math, [data-mml-node=math]");
  return drawn ? { text: mathText({ kind: "mrow", parts: termsOfMathJax(element) }), tex: texOf(element, drawn) } : undefined;
}

/**
 * Whether a formula has a line of its own.
 * @param {Element} element
 * @param {string} display
 */
export function isDisplayed(element, display) {
  return display.startsWith("block") || !!element.closest(".MathJax_Display, .MathJax_SVG_Display, .MJXc-display");
}
