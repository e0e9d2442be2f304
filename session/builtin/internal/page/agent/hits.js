// Finds what the mouse would hit at a point, and a point at which it would hit an element.

import { areaBoxes } from "./clickable.js";
import { holderOf } from "./containing.js";
import { attribute, quote, renderedChildren, renderedParent, shadowOf, squeeze, tagOf } from "./dom.js";
import { contentOf, labelsOf } from "./names.js";

/** @import { Point } from "./geometry.js" */

/** @typedef {Partial<Point> & {problem?: string, scrolled?: boolean, onFrame?: boolean}} Aim */

/** @param {Element} element */
export function brief(element) {
  const id = attribute(element, "id");
  const firstClass = attribute(element, "class")?.trim().split(/\s+/)[0];
  const text = squeeze(contentOf(element));
  return quote(`<${tagOf(element)}${id ? "#" + id : firstClass ? "." + firstClass : ""}>${text && " " + text}`, 80);
}

/** @param {Point} point */
export function deepestAt({ x, y }) {
  let hit = document.elementFromPoint(x, y);
  for (let inner; hit && (inner = shadowOf(hit)?.elementFromPoint(x, y)) && inner !== hit; ) hit = inner;
  return hit;
}

/**
 * @param {Element} element
 * @param {Element | null} hit
 */
export function receives(element, hit) {
  for (let node = hit; node; node = renderedParent(node)) {
    // The mouse goes through a label in a drawing, to the shape that it is written on.
    const inOneDrawing = element instanceof SVGElement && hit instanceof SVGElement && node === hit;
    if (inOneDrawing && getComputedStyle(element).pointerEvents === "none") return true;
    if (node === element || (node instanceof HTMLLabelElement && node.control === element)) return true;
    // What is slotted into an element counts, to a hit test, as part of the element's host.
    if (shadowOf(node)?.contains(element) && element.querySelector("slot") && node.contains(hit)) return true;
  }
  return false;
}

/**
 * @param {Element} element
 * @returns {DOMRect[]}
 */
export function boxesOf(element) {
  if (element instanceof HTMLAreaElement) return areaBoxes(element);
  const contents = getComputedStyle(element).display === "contents";
  if (!contents && !element.checkVisibility({ visibilityProperty: true })) return [];
  const own = [...element.getClientRects()].filter((box) => box.width > 0 && box.height > 0);
  if (own.length > 0) return own;
  const stretched = stretchedBox(element);
  return stretched ? [stretched] : renderedChildren(element).flatMap((node) => (node instanceof Element ? boxesOf(node) : []));
}

/**
 * A link with no size of its own may cover a whole card with its ::before or ::after. This is the card's box.
 * @param {Element} element
 */
export function stretchedBox(element) {
  const tag = tagOf(element);
  const covers = (/** @type {string} */ pseudo) => {
    const { content, position, width, height } = getComputedStyle(element, pseudo);
    const hasArea = parseFloat(width) > 0 && parseFloat(height) > 0;
    return content !== "none" && position === "absolute" && hasArea;
  };
  const isControl = tag === "a" || tag === "button";
  const stretched = isControl && (covers("::after") || covers("::before"));
  const card = stretched && holderOf(element, "absolute");
  return card ? card.getBoundingClientRect() : undefined;
}

/** The elements that can hold another document. */
export const EMBEDDERS = new Set(["iframe", "frame", "object", "embed"]);

/** @type {[number, number][]} Where in a box to try, as fractions of its sides. */
const SPOTS = [[0.5, 0.5], [0.1, 0.5], [0.9, 0.5], [0.5, 0.1], [0.5, 0.9]];

/**
 * @param {Element} element
 * @param {boolean} orLabel Whether a point on its label will do.
 * @returns {Aim}
 */
export function freePoint(element, orLabel) {
  const boxes = [element, ...(orLabel ? labelsOf(element) : [])].flatMap(boxesOf);
  let problem = boxes.length > 0 ? "is outside the viewport" : "is not visible";
  let cover;
  for (const box of boxes.slice(0, 20)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    for (const [across, down] of width > 0 && height > 0 ? SPOTS : []) {
      const point = { x: left + width * across, y: top + height * down };
      const hit = deepestAt(point);
      if (hit && receives(element, hit)) return { ...point, onFrame: EMBEDDERS.has(tagOf(hit)) };
      cover ??= hit;
    }
  }
  if (cover) problem = `is covered by ${brief(cover)}`;
  return { problem };
}
