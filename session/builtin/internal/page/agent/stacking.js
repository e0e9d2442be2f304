// Works out what lies over what, by CSS's rules for stacking contexts.

import { holderOf, holdingOf, isInTopLayer } from "./containing.js";
import { renderedChildren, renderedParent } from "./dom.js";
import { rectOf } from "./geometry.js";
import { deepestAt, receives } from "./hits.js";
import { idOf } from "./refs.js";

/**
 * A stacking context, and its z-index in the one around it.
 * @typedef {{id: number, z: number}} Stacked
 */

/** Above any z-index. */
const TOP_LAYER = 2 ** 31;

/** Any value but "none" in one of these makes a stacking context. */
const EFFECTS = /** @type {const} */ (["clipPath", "maskImage", "viewTransitionName"]);

/**
 * Remembers the answers of a function that is slow, for as long as the page stays as it is.
 * @template T
 * @param {(element: Element) => T} ask
 * @returns {(element: Element) => T}
 */
function remembered(ask) {
  /** @type {Map<Element, T>} */
  const answers = new Map();
  return (element) => {
    if (!answers.has(element)) answers.set(element, ask(element));
    return /** @type {T} */ (answers.get(element));
  };
}

/**
 * No script can ask in which order things entered the top layer, but only the last modal one can be hit.
 * @param {Element} element
 */
function topLayerZ(element) {
  const { x, y, width, height } = rectOf(element);
  const hit = receives(element, deepestAt({ x: x + width / 2, y: y + height / 2 }));
  return TOP_LAYER + (Element.prototype.matches.call(element, ":modal") ? Number(hit) : 2);
}

/** Answers for one reading. */
export class Stacking {
  holding = remembered(holdingOf);

  /** @type {(element: Element) => Stacked[]} The contexts that an element is in or is, the outermost first. */
  contextsOf = remembered((element) => {
    const parent = renderedParent(element);
    if (!parent) return [];
    if (isInTopLayer(element)) return [{ id: idOf(element), z: topLayerZ(element) }];
    const z = this.zOf(element, parent);
    return z === undefined ? this.contextsOf(parent) : [...this.contextsOf(parent), { id: idOf(element), z }];
  });

  /**
   * @param {Element} element
   * @param {Element} parent
   * @returns {number | undefined} Nothing for what is no stacking context.
   */
  zOf(element, parent) {
    const style = getComputedStyle(element);
    const { display, position, zIndex } = style;
    if (display === "contents") return undefined;
    const takesZ = zIndex !== "auto" && (position !== "static" || /flex|grid/.test(getComputedStyle(parent).display));
    if (takesZ) return Number(zIndex);
    const translucent = style.opacity !== "1" || /opacity/.test(style.willChange);
    const blends = translucent || style.mixBlendMode !== "normal" || style.isolation === "isolate";
    const moves = position === "fixed" || position === "sticky" || this.holding(element) === "both";
    return blends || moves || EFFECTS.some((name) => style[name] !== "none") ? 0 : undefined;
  }

  /**
   * @param {Element} element
   * @param {string} position
   */
  holderOf(element, position) {
    return holderOf(element, position, this.holding);
  }

  /**
   * Whether a box has something in it that is laid out in a box around it, and so is not clipped by it.
   * @param {Element} box
   * @param {boolean} topLayerOnly For a box that hides even what is fixed, as a transparent one does.
   */
  leaks(box, topLayerOnly) {
    const inside = new Set([box]);
    for (const element of inside) {
      for (const child of renderedChildren(element)) {
        if (!(child instanceof Element)) continue;
        const { display, position } = getComputedStyle(child);
        if (display === "none") continue;
        const holder = position === "absolute" || position === "fixed" ? this.holderOf(child, position) : element;
        if (topLayerOnly ? !holder && isInTopLayer(child) : !holder || !inside.has(holder)) return true;
        inside.add(child);
      }
    }
    return false;
  }
}
