// Turns a cell of a reader's screen into a place in the page.

import { attribute, isFrame, parentNodeOf, queryDeep, Refusal, renderedChildren, rootOf, tagOf } from "./dom.js";
import { rectOf } from "./geometry.js";
import { elementOf, hasId, refOf } from "./refs.js";

/** @import { Point } from "./geometry.js" */

/**
 * @typedef {object} Pointed
 * @property {number} ref
 * @property {string} selector Finds the element again another day.
 * @property {boolean} draggable
 * @property {Point} [offset] From the element's corner, if the place is in its text.
 */

/**
 * @param {number} id An element's, as in a tree.
 * @param {string} text A piece of its own text as a reader shows it, or nothing.
 * @param {number} index How many of that piece's characters, spaces apart, come before the place.
 * @returns {Pointed}
 */
export function pointIn(id, text, index) {
  const element = queryDeep("*").find((candidate) => hasId(candidate, id));
  if (!element) throw new Refusal("that is no longer on the page");
  const character = characterBox(element, [...text.replace(/\s/g, "")], index);
  const { left, top } = rectOf(element);
  // Near a character's start, a click puts the caret before it.
  const offset = character && { x: Math.round(character.left + character.width / 4 - left), y: Math.round(character.top + character.height / 2 - top) };
  return { ref: refOf(element), selector: fullSelector(element), draggable: isDraggable(element), offset };
}

/** @param {Element} element */
function isDraggable(element) {
  const drawn = element instanceof SVGElement || element instanceof HTMLCanvasElement;
  return drawn || ["move", "grab", "all-scroll"].includes(getComputedStyle(element).cursor) || !!Element.prototype.closest.call(element, "[draggable=true]");
}

/** @param {number} ref */
export function pathOf(ref) {
  return fullSelector(elementOf(ref));
}

/**
 * A selector as selectAll reads it.
 * @param {Element} element
 * @returns {string}
 */
function fullSelector(element) {
  const root = rootOf(element);
  if (root instanceof ShadowRoot) return `${fullSelector(root.host)} >>> ${selectorOf(element)}`;
  const selector = selectorOf(element);
  const ambiguous = queryDeep(selector).length > 1 || queryDeep("iframe, frame").length > 0;
  return ambiguous ? ">>> " + selector : selector;
}

/**
 * @param {Element} element
 * @param {string[]} piece
 * @param {number} index
 */
function characterBox(element, piece, index) {
  for (const node of piece.length > 0 ? renderedChildren(element) : []) {
    const characters = node instanceof Text ? [...node.data.matchAll(/[^\s\u00ad\u200b]/gu)] : [];
    const start = characters.findIndex((_, at) => piece.every((character, i) => characters[at + i]?.[0] === character));
    if (start < 0) continue;
    const found = characters[start + Math.min(index, piece.length - 1)];
    const range = new Range();
    range.setStart(node, found.index);
    range.setEnd(node, found.index + found[0].length);
    return [...range.getClientRects()].at(-1);
  }
  return undefined;
}

/**
 * The path from the nearest id that looks made by hand.
 * @param {Element} element
 * @returns {string}
 */
function selectorOf(element) {
  const id = attribute(element, "id") ?? "";
  const tag = CSS.escape(tagOf(element));
  // A script for another program has to know a frame when it meets one.
  if (/^[a-z][a-z_-]*\d{0,2}$/i.test(id) && rootOf(element).querySelectorAll("#" + id).length === 1) return (isFrame(element) ? tag : "") + "#" + id;
  const parent = parentNodeOf(element);
  if (element === document.body || !(parent instanceof Element || parent instanceof ShadowRoot)) return tag;
  const alike = [...parent.childNodes].filter((node) => node instanceof Element && tagOf(node) === tagOf(element));
  const around = parent instanceof Element ? selectorOf(parent) : ":host";
  return `${around} > ${tag}${alike.length > 1 ? `:nth-of-type(${alike.indexOf(element) + 1})` : ""}`;
}
