// A secret may be spread over blocks, of which a patch brings only one. So the text at the edges of what is kept goes
// along with it, for the guard to search. No reader shows it.

import { renderedChildren, tagOf, UNRENDERED } from "./dom.js";

const EDGE_LENGTH = 200;
const LONGEST_EDGE = 2000;

/**
 * Yields the text that is drawn in some nodes, from their start or from their end.
 * @param {Node[]} nodes
 * @param {boolean} backwards
 * @returns {Generator<string>}
 */
function* textsIn(nodes, backwards) {
  for (let i = 0; i < nodes.length; i++) {
    const node = nodes[backwards ? nodes.length - 1 - i : i];
    if (node instanceof Text) yield node.data;
    else if (node instanceof Element && isDrawn(node)) yield* textsIn(renderedChildren(node), backwards);
  }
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
  for (const text of textsIn(elements, backwards)) {
    edge = (backwards ? text + edge : edge + text).replace(/\s+/g, " ");
    if (edge.length > EDGE_LENGTH) break;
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
