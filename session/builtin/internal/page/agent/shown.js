// Collects all the text that a document could show in a picture. The host decides what of it must be covered, so no secret
// is ever handed to a page.

import { words } from "./aria.js";
import { attribute, attributeNamesOf, closedShadows, isFrame, renderedChildren, shadowOf, suspect, tagOf, UNRENDERED } from "./dom.js";

/**
 * A run of a text node, or with no offset all that an element draws. Without a node it only parts two others.
 * @typedef {{text: string, node?: Text | Element, offset?: number, pseudo?: string}} Piece
 */

/** @type {Piece} */
const SPACE = { text: " " };

const INLINE = words("a abbr b bdi bdo cite code data del dfn em font i ins kbd label mark q s samp slot small span strong sub sup time tspan tt u var wbr");
const SHADOW_HOSTS = words("article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span");
const NO_TEXT = words("hidden checkbox radio range color image");

/** So many elements of a page are asked what no script can see: a closed shadow root, and text from a style sheet. */
const MOST_ASKED = 2000;

/** @type {WeakSet<Element>} */
const askedForRoot = new WeakSet();

/** @param {Element} element */
export function fieldText(element) {
  if (element instanceof HTMLSelectElement) return Array.from(element.size > 1 || element.multiple ? element.options : element.selectedOptions, ({ label }) => label).join("\n");
  const { value, files } = /** @type {HTMLInputElement} */ (element);
  return files?.[0]?.name ?? (value || (attribute(element, "placeholder") ?? ""));
}

export class Shown {
  /** @type {Piece[]} */
  pieces = [];
  /** @type {Map<Element, string>} Each field, and its text. */
  fields = new Map();
  /** @type {Element[]} */
  frames = [];
  /** @type {Element[]} What is drawn with no text to tell: canvases, and plug-ins such as a PDF's. */
  drawings = [];
  /** @type {ShadowRoot[]} */
  roots = [];
  elements = 0;

  /** @param {boolean} thorough */
  constructor(thorough) {
    this.thorough = thorough;
    if (document.documentElement) this.addElement(document.documentElement);
  }

  part() {
    if (this.pieces.at(-1)?.text !== "\n") this.pieces.push({ text: "\n" });
  }

  /**
   * White space counts as it is drawn, and not as the source has it.
   * @param {Text} node
   */
  addText(node) {
    const { data } = node;
    if (data && !/^\s|[^\S ]| {2}/.test(data)) return void this.pieces.push({ text: data, node, offset: 0 });
    if (!data.trim()) return data ? this.space() : undefined;
    for (const { 0: text, index } of data.matchAll(/\S+(?: \S+)*|\s+/g)) {
      if (text.trim()) this.pieces.push({ text, node, offset: index });
      else this.space();
    }
  }

  space() {
    const last = this.pieces.at(-1);
    if (last?.node && !last.text.endsWith(" ")) this.pieces.push(SPACE);
  }

  /**
   * @param {Element} node
   * @param {string} text
   */
  addWhole(node, text) {
    this.part();
    this.pieces.push({ text, node });
    this.part();
  }

  /**
   * @param {Element} node
   * @param {string} pseudo
   */
  addGenerated(node, pseudo) {
    const strings = getComputedStyle(node, pseudo).content.match(/"(?:[^"\\]|\\.)*"/g);
    if (strings) this.pieces.push({ text: strings.map((quoted) => quoted.slice(1, -1).replace(/\\(["\\])/g, "$1")).join(""), node, pseudo });
  }

  /**
   * @param {Element} element
   * @param {string} tag
   * @returns {boolean} Whether the element draws something of its own in place of its children.
   */
  addReplaced(element, tag) {
    if (isFrame(element)) this.frames.push(element);
    else if (tag === "canvas" || tag === "embed" || tag === "object") this.drawings.push(element);
    else if (element instanceof HTMLImageElement) {
      if (!element.naturalWidth && element.alt) this.addWhole(element, element.alt);
      else if (this.thorough && element.currentSrc.startsWith("data:image/svg")) this.addWhole(element, element.currentSrc);
    } else if (tag === "input" || tag === "textarea" || tag === "select") {
      if (NO_TEXT.has(/** @type {HTMLInputElement} */ (element).type)) return true;
      this.fields.set(element, fieldText(element));
      // The mark of a cut has the start of a secret found too, while it is being typed.
      this.addWhole(element, fieldText(element) + "…");
    } else return false;
    return tag !== "object";
  }

  /** @param {Element} element */
  addElement(element) {
    const tag = tagOf(element);
    if (UNRENDERED.has(tag) || this.addReplaced(element, tag)) return;
    const asked = ++this.elements <= MOST_ASKED;
    const root = shadowOf(element);
    if (root) this.roots.push(root);
    else if (asked && this.thorough && SHADOW_HOSTS.has(tag) && !askedForRoot.has(element)) {
      askedForRoot.add(element);
      closedShadows.suspects.push(element);
    } else suspect(element);
    const generates = asked && (this.thorough || attributeNamesOf(element).some((name) => name.startsWith("data-")));
    const inline = INLINE.has(tag) || tag.includes("-");
    if (!inline) this.part();
    if (generates) this.addGenerated(element, "::before");
    for (const child of renderedChildren(element)) {
      if (child instanceof Text) this.addText(child);
      else if (child instanceof Element) this.addElement(child);
    }
    if (generates) this.addGenerated(element, "::after");
    if (!inline) this.part();
  }
}
