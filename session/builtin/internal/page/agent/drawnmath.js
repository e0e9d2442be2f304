// Reads a formula back from what MathJax or KaTeX has drawn, for a page that keeps no MathML of it.

import { words } from "./aria.js";
import { attribute, tagOf } from "./dom.js";
import { MAX_DEPTH, TOKENS } from "./mathtext.js";

/** @import { Term } from "./mathtext.js" */

/** @typedef {Term & {box: DOMRect}} DrawnTerm */

const DRAWN_KINDS = words("mrow texatom mstyle mfrac msqrt mroot msub msup msubsup munder mover munderover mtable mtr mtd mphantom");

/**
 * MathJax draws each character as an outline or by a style sheet, and names it by its code.
 * @param {Element} token
 */
function drawnCharacters(token) {
  const parts = [...token.querySelectorAll("[data-c], [class*=mjx-c]")].filter((part) => !part.parentElement?.closest("mjx-stretchy-v, mjx-stretchy-h"));
  const codes = parts.map((part) => parseInt(attribute(part, "data-c") ?? /mjx-c([\dA-F]{2,5})\b/.exec(attribute(part, "class") ?? "")?.[1] ?? "", 16));
  const drawn = String.fromCodePoint(...codes.filter((code) => code <= 0x10ffff));
  // A tall bracket is drawn in pieces, of which the top one tells which it is.
  return drawn.replace(/^[⎛⎞⎡⎤⎧⎫].*/u, (pieces) => "()[]{}"["⎛⎞⎡⎤⎧⎫".indexOf(pieces[0])]) || token.textContent;
}

/**
 * Puts the parts of a term in MathML's order, by where they lie.
 * @param {string} kind
 * @param {DrawnTerm[]} parts
 * @param {boolean} baseFirst Whether the base is known to come first.
 */
function inOrder(kind, parts, baseFirst) {
  const upwards = (/** @type {DrawnTerm[]} */ terms) => terms.toSorted((a, b) => b.box.top + b.box.bottom - a.box.top - a.box.bottom);
  if (kind === "msqrt") return parts.filter(({ text }) => text !== "√");
  if (kind === "mroot") return parts.filter(({ text }) => text !== "√").toSorted((a, b) => b.box.right - a.box.right);
  if (kind === "mover") return baseFirst ? parts : parts.toReversed();
  if (parts.length !== 3 || (kind !== "msubsup" && kind !== "munderover")) return parts;
  const base = parts[baseFirst ? 0 : 1];
  return [base, ...upwards(parts.filter((part) => part !== base))];
}

/**
 * @param {Element} element
 * @returns {DrawnTerm[]}
 */
export function termsOfMathJax(element, depth = 0) {
  const kind = (attribute(element, "data-mml-node") ?? tagOf(element).replace(/^mjx-/, "")).toLowerCase();
  if (TOKENS.has(kind) || depth > MAX_DEPTH) return [{ kind, parts: [], text: drawnCharacters(element), box: element.getBoundingClientRect() }];
  const parts = [...element.children].flatMap((child) => termsOfMathJax(child, depth + 1));
  if (!DRAWN_KINDS.has(kind) || element.matches("mjx-munderover > mjx-box > mjx-munder")) return parts;
  const inSVG = element instanceof SVGElement;
  const barless = kind === "mfrac" && !element.querySelector(inSVG ? ":scope > rect" : "mjx-line");
  const baseFirst = inSVG || !!element.querySelector(":scope > mjx-script");
  return [{ kind, parts: inOrder(kind, parts, baseFirst), box: element.getBoundingClientRect(), attribute: lineOf(barless) }];
}

/** @param {boolean} barless */
function lineOf(barless) {
  return (/** @type {string} */ name) => (barless && name === "linethickness" ? "0" : null);
}

/**
 * The rows that KaTeX has stacked in an element: from the bottom up, but for those of a table.
 * @param {Element} element
 */
function rowsOf(element) {
  return [...element.querySelectorAll(":scope > .vlist-t > .vlist-r:first-child > .vlist > span")];
}

/**
 * @param {Element} element
 * @returns {Term}
 */
export function termOfKaTeX(element, depth = 0) {
  const is = (/** @type {string} */ selector) => element.matches(selector);
  const inner = (/** @type {Element} */ child) => termOfKaTeX(child, depth + 1);
  const rows = rowsOf(element);
  if (element.childElementCount === 0 || is(".text") || depth > MAX_DEPTH) {
    const text = is(".mspace") ? "" : element.textContent;
    return { kind: is(".text") ? "mtext" : /^[\d.]+$/.test(text) ? "mn" : "mi", parts: [], text, attribute: () => (is(".mathbb") ? "double-struck" : null) };
  }
  if (is(".mop:not(:has(.vlist))")) return { kind: "mi", parts: [], text: element.textContent };
  if (is(".mfrac") && rows.length > 1) return { kind: "mfrac", parts: [inner(rows[rows.length - 1]), inner(rows[0])], attribute: lineOf(rows.length === 2) };
  if (is("[class*=accent]") && rows.length === 2) return { kind: "mover", parts: [inner(rows[0]), rows[1].querySelector("svg") ? { kind: "mo", parts: [], text: "→" } : inner(rows[1])] };
  if (is(".sqrt") && rows.length > 0) {
    const index = element.querySelector(":scope > [class*=root]");
    return index ? { kind: "mroot", parts: [inner(rows[0]), inner(index)] } : { kind: "msqrt", parts: [inner(rows[0])] };
  }
  if (is(".mtable")) {
    const columns = [...element.children].map(rowsOf).filter((cells) => cells.length > 0);
    return { kind: "mtable", parts: (columns[0] ?? []).map((_, i) => ({ kind: "mtr", parts: columns.flatMap((cells) => (cells[i] ? [inner(cells[i])] : [])) })) };
  }
  const nothing = { kind: "mrow", parts: [] };
  const base = is(".op-limits") ? rows.findIndex((row) => !row.querySelector(":scope > [class*=sizing]")) : -1;
  if (base >= 0) return { kind: "munderover", parts: [rows[base], rows[base - 1], rows[base + 1]].map((row) => (row ? inner(row) : nothing)) };
  const scripts = element.querySelector(":scope > .msupsub");
  // A formula is cut into chunks at which a line may break.
  const children = depth === 0 ? [...element.querySelectorAll(":scope > * > *")] : [...element.children];
  const row = { kind: "mrow", parts: children.filter((child) => child !== scripts).map(inner).filter(({ text }) => text !== "") };
  if (!scripts) return row;
  const lowered = !!scripts.querySelector(":scope > .vlist-t2");
  return { kind: "msubsup", parts: [row, ...(lowered ? [] : [nothing]), ...rowsOf(scripts).map(inner)] };
}
