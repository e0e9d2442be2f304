// Tells text whose place on the line is part of its meaning: a power, an index, a ruby reading or a drop cap.

import { firstChildOf, nextSiblingOf, parentElementOf } from "./dom.js";

/**
 * How such text is written on a plain line. The kinds are those of dom.Notation.
 * @typedef {{notation: "raised" | "lowered" | "reading" | "initial", opening?: string, closing?: string}} Notation
 */

/** A drop cap is at least so many times the size of its text. */
const INITIAL_SCALE = 1.5;

/** Text that is moved by less than this part of its size is only being lined up. */
const LEAST_SHIFT = 0.2;

/** Signs that mean the same on the line, and a note's number that has brackets of its own. */
const CLEAR_AS_IT_IS = /^(?:[®™℠©†‡§*°′″,]*|\[.*\])$/u;

/**
 * The text that comes right before or after an inline element, or "" at a block's edge.
 * @param {Element} element
 * @param {(node: Node) => Node | null} step
 */
function textBeside(element, step) {
  for (let /** @type {Element | null} */ at = element; at && getComputedStyle(at).display === "inline"; at = parentElementOf(at)) {
    let node = step(at);
    while (node && (node instanceof Comment || !node.textContent) && !(node instanceof HTMLBRElement)) node = step(node);
    if (node) return node.textContent ?? "";
  }
  return "";
}

/** @param {Node} node */
const previousOf = (node) => node.previousSibling;

/**
 * Asking for styles is slow, and text between two spaces stands apart already.
 * @param {Element} element
 */
function mayTouchText(element) {
  const [before, after] = [element.previousSibling, nextSiblingOf(element)];
  const spacedBefore = before instanceof Text && before.data.endsWith(" ");
  const followedBySpace = after instanceof Text && after.data.startsWith(" ");
  return !(followedBySpace && (spacedBefore || !before));
}

/**
 * How far up an element's text is set, in parts of its size.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function shiftOf(element, style) {
  const { verticalAlign, position } = style;
  if (verticalAlign === "super" || verticalAlign === "sub") return verticalAlign === "super" ? 1 : -1;
  if (verticalAlign === "middle" || (verticalAlign === "baseline" && position !== "relative")) return 0;
  const size = parseFloat(style.fontSize);
  if (size >= parseFloat(getComputedStyle(parentElementOf(element) ?? element).fontSize)) return 0;
  if (verticalAlign.endsWith("top")) return 1;
  const aligned = verticalAlign.endsWith("%") ? parseFloat(verticalAlign) / 100 : parseFloat(verticalAlign) / size || 0;
  return aligned - (position === "relative" ? parseFloat(style.top) / size || 0 : 0);
}

/**
 * @param {Element} element
 * @param {boolean} raised
 * @returns {Notation | undefined}
 */
function shifted(element, raised) {
  const text = element.textContent.trim();
  if (!text || /\p{Co}/u.test(text)) return undefined; // an icon
  const [notation, sign] = raised ? /** @type {const} */ (["raised", "^"]) : /** @type {const} */ (["lowered", "_"]);
  const isOrdinal = raised && /^(?:st|nd|rd|th)$/.test(text) && /\d$/.test(textBeside(element, previousOf));
  if (isOrdinal || CLEAR_AS_IT_IS.test(text)) return { notation };
  const isOneTerm = /^[-−+]?(?:[\p{L}\p{N}]+|\d+\.\d+)$|^\d*[-−+]$|^\([^()]*\)$/u.test(text);
  const next = nextSiblingOf(element);
  const isPaired = next instanceof Element && next.matches("sup, sub");
  const goesOn = !isPaired && /\p{L}\n\p{L}|\p{N}\n\p{N}/u.test(`${text.at(-1)}\n${textBeside(element, nextSiblingOf).slice(0, 1)}`);
  return isOneTerm && !goesOn ? { notation, opening: sign } : { notation, opening: sign + "(", closing: ")" };
}

/**
 * Whether an element is the large first letter of a paragraph.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function isInitial(element, style) {
  const next = nextSiblingOf(element);
  const blankAfter = next instanceof Text && !/\S/.test(next.data);
  if (!next || element.previousElementSibling || blankAfter) return false;
  const first = firstChildOf(element);
  if (!first || nextSiblingOf(first)) return false;
  if ((first instanceof Text && first.length > 3) || firstChildOf(first) instanceof Element) return false;
  if (!/^\p{P}?\p{Lu}\p{M}*['’]?$/u.test(element.textContent) || /\S/.test(element.previousSibling?.textContent ?? "")) return false;
  // The letter on an avatar is followed by a name, which starts anew.
  const continuesWord = /^(?:\s?\p{Ll}|\s?\p{Lu}{2}|['’])/u.test(next.textContent ?? "");
  const inLine = () => next instanceof Text || (next instanceof Element && getComputedStyle(next).display === "inline");
  const goesOn = continuesWord && inLine();
  return goesOn && parseFloat(style.fontSize) >= INITIAL_SCALE * parseFloat(getComputedStyle(parentElementOf(element) ?? element).fontSize);
}

/**
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {boolean} inCode Its elements are many, and only colour it.
 * @returns {Notation | undefined}
 */
export function notationOf(element, tag, style, display, inCode) {
  if (tag === "rt" || display === "ruby-text") return /\S/.test(element.textContent) ? { notation: "reading", opening: "(", closing: ")" } : undefined;
  if (tag === "sup" || tag === "sub") return display.startsWith("inline") ? shifted(element, tag === "sup") : undefined;
  if (inCode || !firstChildOf(element)) return undefined;
  const inline = display === "inline" || display === "inline-block";
  if (inline && !mayTouchText(element)) return undefined;
  if (isInitial(element, style)) return { notation: "initial" };
  const shift = inline ? shiftOf(element, style) : 0;
  const standsAlone = () => !textBeside(parentElementOf(element) ?? element, previousOf) && !element.previousSibling && !nextSiblingOf(element);
  if (Math.abs(shift) < LEAST_SHIFT || standsAlone()) return undefined;
  // A badge or a button is lined up at the top, and is no power.
  const isBox = display !== "inline" && (style.verticalAlign.endsWith("top") || style.backgroundColor !== "rgba(0, 0, 0, 0)");
  return isBox ? undefined : shifted(element, shift > 0);
}
