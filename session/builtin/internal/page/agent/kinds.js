// Spares a reading most of its questions about style, by noticing elements that the same rules must apply to.

import { attribute, attributeNamesOf, nextElementOf, previousElementOf } from "./dom.js";

/** @import { Look } from "./looks.js" */

/** How many elements of a kind must have given the same answer before the others are no longer asked. */
export const ENOUGH_ALIKE = 3;

/** Attributes that style sheets hardly ever tell apart by their values. */
const INCIDENTAL = new Set(["href", "title", "src", "alt"]);

/** The id of one of these is there to be linked to, and not for a style sheet. */
const LINKED_TO = new Set(["section", "article", "dt", "li", "tr", "td", "h1", "h2", "h3", "h4", "h5", "h6"]);

/**
 * Elements with the same tag and attributes, at the same end of their siblings, whose parents are of one kind. Only
 * rules such as :nth-child tell them apart, so what can be seen is never decided by kind.
 */
export class Kind {
  /** @type {Map<string, Kind> | undefined} */
  children;
  /** @type {Look | undefined} */
  look;
  /** How many have had that look, or -Infinity once two have differed. */
  alike = 0;
  /** How many have had no generated text, or -Infinity once one has had some. */
  plain = 0;

  /**
   * @param {Element} element
   * @param {string} tag
   */
  of(element, tag) {
    const before = previousElementOf(element);
    // The state of an input often styles what follows it.
    if (before instanceof HTMLInputElement) return new Kind();
    let key = (before ? "" : "^") + (nextElementOf(element) ? "" : "$") + tag;
    for (const name of attributeNamesOf(element)) {
      const incidental = INCIDENTAL.has(name) || (name === "id" && LINKED_TO.has(tag));
      key += incidental ? ` ${name}` : ` ${name}=${attribute(element, name)}`;
    }
    this.children ??= new Map();
    let kind = this.children.get(key);
    if (!kind) {
      kind = new Kind();
      this.children.set(key, kind);
    }
    return kind;
  }

  /** @param {Look} look */
  saw(look) {
    this.alike = look === this.look ? this.alike + 1 : this.look ? -Infinity : 1;
    this.look = look;
  }
}
