// Follows CSS's rules for which box holds a positioned element, and so can clip it.

import { renderedParent } from "./dom.js";

/** Any value but "none" in one of these makes a box hold even what is fixed, and makes it a stacking context. */
const HOLDING = /** @type {const} */ (["transform", "translate", "rotate", "scale", "perspective", "filter", "backdropFilter"]);

/** @param {CSSStyleDeclaration} style */
function holdsFixed(style) {
  if (style.display === "inline") return style.filter !== "none" || style.backdropFilter !== "none";
  if (style.display === "contents") return false;
  const contained = /layout|paint|strict|content/.test(style.contain) || style.contentVisibility !== "visible";
  const announced = /transform|translate|rotate|scale|perspective|filter/.test(style.willChange) || style.transformStyle === "preserve-3d";
  return contained || announced || HOLDING.some((name) => style[name] !== "none");
}

/** @param {Element} element */
export function isInTopLayer(element) {
  return Element.prototype.matches.call(element, ":modal, :popover-open");
}

/**
 * Which positions a box holds.
 * @param {Element} element
 * @returns {"both" | "absolute" | ""}
 */
export function holdingOf(element) {
  const style = getComputedStyle(element);
  if (holdsFixed(style)) return "both";
  return style.position !== "static" && style.display !== "contents" ? "absolute" : "";
}

/**
 * The nearest element around a positioned one whose box it is laid out in, or null for the page or the window.
 * @param {Element} element
 * @param {string} position
 */
export function holderOf(element, position, holding = holdingOf) {
  let parent = renderedParent(element);
  if (position !== "absolute" && position !== "fixed") return parent;
  for (let inner = element; parent && !isInTopLayer(inner); [inner, parent] = [parent, renderedParent(parent)]) {
    const holds = holding(parent);
    if (holds === "both" || holds === position) return parent;
  }
  return null;
}

/**
 * Whether a box cuts off what overflows it. The overflow of the body and the root is the window's.
 * @param {Element} element
 */
export function clips(element) {
  const { overflow, display } = getComputedStyle(element);
  const boxed = display !== "inline" && display !== "contents";
  const isRoot = element === document.body || element === document.documentElement;
  return boxed && overflow !== "visible" && !isRoot;
}

/**
 * The boxes that may cut an element off, the innermost first.
 * @param {Element} element
 */
export function* clippersOf(element) {
  for (let box = /** @type {Element | null} */ (element); (box &&= holderOf(box, getComputedStyle(box).position)); ) {
    if (clips(box)) yield box;
  }
}
