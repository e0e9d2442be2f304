// A secret may be spread over blocks, of which a patch brings only one. So the text at the edges of what is kept goes
// along with it, for the guard to search. No reader shows it.

import { firstChildOf, getter, nextSiblingOf, renderedChildren, shadowOf, tagOf, UNRENDERED } from "./dom.js";

const EDGE_LENGTH = 200;
const LONGEST_EDGE = 2000;

const lastChildOf = getter(Node.prototype, "lastChild");
const previousSiblingOf = getter(Node.prototype, "previousSibling");

/**
 * Yields the text that is drawn in a node, from its start or from its end. It does not list the children of a long list.
 * @param {Node} node
 * @param {boolean} backwards
 * @returns {Generator<string>}
 */
function* textsIn(node, backwards) {
  if (node instanceof Text) yield node.data;
  if (!(node instanceof Element) || !isDrawn(node)) return;
  if (node instanceof HTMLSlotElement || node instanceof HTMLDetailsElement) {
    for (const child of backwards ? renderedChildren(node).reverse() : renderedChildren(node)) yield* textsIn(child, backwards);
    return;
  }
  const [first, next] = backwards ? [lastChildOf, previousSiblingOf] : [firstChildOf, nextSiblingOf];
  for (let child = first(shadowOf(node) ?? node); child; child = next(child)) yield* textsIn(child, backwards);
}

/** @param {Element} element */
function isDrawn(element) {
  const { display, visibility } = getComputedStyle(element);
  return display !== "none" && visibility === "visible" && !UNRENDERED.has(tagOf(element));
}

/**
 * @param {Element[]} elements
 * @param {boolean} backwards
 */
function edgeOf(elements, backwards) {
  let edge = "";
  for (let i = 0; i < elements.length && edge.length <= EDGE_LENGTH; i++) {
    for (const text of textsIn(elements[backwards ? elements.length - 1 - i : i], backwards)) {
      edge = (backwards ? text + edge : edge + text).replace(/\s+/g, " ");
      if (edge.length > EDGE_LENGTH) break;
    }
  }
  if (edge.length <= LONGEST_EDGE) return edge;
  return backwards ? edge.slice(-LONGEST_EDGE).replace(/^\S+/, "…") : edge.slice(0, LONGEST_EDGE).replace(/(?<!\S)\S+$/, "…");
}

/**
 * The first and the last text of some elements, or all of it if it is short. Neither is cut within a word, since half of
 * a secret would not be known for one.
 * @param {Element[]} elements
 */
export function edgesOf(elements) {
  const start = edgeOf(elements, false);
  return start.length > EDGE_LENGTH ? [start, "(kept)", edgeOf(elements, true)] : [start];
}
