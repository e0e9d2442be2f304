// Turns a cell of a reader's screen into a place in the page.

import { attribute, parentElementOf, queryDeep, Refusal, renderedChildren, rootOf, tagOf } from "./dom.js";
import { rectOf } from "./geometry.js";
import { hasId, refOf } from "./refs.js";

/** @import { Point } from "./geometry.js" */

/**
 * @typedef {object} Pointed
 * @property {number} ref
 * @property {string} selector Finds the element again another day. It is empty inside a shadow root.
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
  return { ref: refOf(element), selector: rootOf(element) === document ? selectorOf(element) : "", offset };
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
  if (/^[a-z][a-z_-]*\d{0,2}$/i.test(id) && document.querySelectorAll("#" + id).length === 1) return "#" + id;
  const parent = parentElementOf(element);
  const tag = CSS.escape(tagOf(element));
  if (!parent || element === document.body) return tag;
  const alike = Element.prototype.querySelectorAll.call(parent, ":scope > " + tag);
  return `${selectorOf(parent)} > ${tag}${alike.length > 1 ? `:nth-of-type(${[...alike].indexOf(element) + 1})` : ""}`;
}
