// Walks the page as it is rendered.

/**
 * A form shows its fields as properties, so a field named "firstChild" would hide the real one.
 * @template {object} T
 * @template {keyof T} K
 * @param {T} prototype
 * @param {K} name
 * @returns {(target: T) => T[K]}
 */
export function getter(prototype, name) {
  return Function.prototype.call.bind(/** @type {() => T[K]} */ (Object.getOwnPropertyDescriptor(prototype, name)?.get));
}

export const firstChildOf = getter(Node.prototype, "firstChild");
export const nextSiblingOf = getter(Node.prototype, "nextSibling");
export const parentNodeOf = getter(Node.prototype, "parentNode");
export const parentElementOf = getter(Node.prototype, "parentElement");
export const previousElementOf = getter(Element.prototype, "previousElementSibling");
export const nextElementOf = getter(Element.prototype, "nextElementSibling");
export const tagOf = getter(Element.prototype, "localName");
const openRootOf = getter(Element.prototype, "shadowRoot");

/** @type {(element: Element, name: string) => string | null} */
export const attribute = Function.prototype.call.bind(Element.prototype.getAttribute);

/** @type {(element: Element) => string[]} */
export const attributeNamesOf = Function.prototype.call.bind(Element.prototype.getAttributeNames);

/** A reason, meant for the user, why a command cannot be carried out. */
export class Refusal extends Error {}

const MAX_SUSPECTS = 1000;

export const closedShadows = {
  /** @type {WeakMap<Element, ShadowRoot>} */
  roots: new WeakMap(),
  /** @type {WeakMap<Element, number>} The height of each element when it was last suspected. */
  heights: new WeakMap(),
  /** @type {Element[]} */
  suspects: [],
};

/** @param {Element} element */
export function shadowOf(element) {
  return openRootOf(element) ?? closedShadows.roots.get(element);
}

/**
 * No script can see a closed shadow root. This notes the likely hosts, for the debugger to look at: custom elements,
 * and boxes that take up room with nothing in them.
 * @param {Element} element
 */
export function suspect(element) {
  const tag = tagOf(element);
  const isEmptyBox = (tag === "div" || tag === "span") && !firstChildOf(element);
  const likely = tag.includes("-") || isEmptyBox;
  if (!likely || shadowOf(element) || closedShadows.suspects.length >= MAX_SUSPECTS) return;
  const { height } = element.getBoundingClientRect();
  if (closedShadows.heights.get(element) === height || (height === 0 && !tag.includes("-"))) return;
  closedShadows.heights.set(element, height);
  closedShadows.suspects.push(element);
}

/**
 * @param {Element} element
 * @returns {Node[]}
 */
export function renderedChildren(element) {
  const tag = tagOf(element);
  const children = tag === "slot" && element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (children.length > 0) return children;
  for (let node = firstChildOf(shadowOf(element) ?? element); node; node = nextSiblingOf(node)) children.push(node);
  const folded = tag === "details" && element instanceof HTMLDetailsElement && !element.open;
  return folded ? children.filter((node) => node instanceof Element && tagOf(node) === "summary") : children;
}

/** @param {Element} element */
export function renderedParent(element) {
  const parent = element.assignedSlot ?? parentNodeOf(element);
  return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
}

export const UNRENDERED = new Set(["script", "style", "noscript", "template", "head", "title", "desc", "defs", "metadata"]);

/** @param {{display: string}} style */
export function isInline({ display }) {
  return display.startsWith("inline") || display === "contents" || display.startsWith("ruby");
}

/** @param {{whiteSpace: string}} style */
export function keepsSpaces({ whiteSpace }) {
  return whiteSpace.startsWith("pre") || whiteSpace === "break-spaces";
}

/**
 * Whether a link or a list's item is drawn apart from the one before it, though no white space lies between them.
 * Other inline elements are not asked, since those of highlighted code are many, and a padded one may be part of a word.
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 */
export function standsApart(element, tag, style) {
  const before = tag === "a" || tag === "li" ? element.previousSibling : null;
  if (!(before instanceof Element) || tagOf(before) !== tag) return false;
  return tag === "li" || hasSideGap(style) || hasSideGap(getComputedStyle(before));
}

/** @param {CSSStyleDeclaration} style */
export function hasSideGap(style) {
  const padded = parseFloat(style.paddingLeft) > 0 || parseFloat(style.paddingRight) > 0;
  return padded || parseFloat(style.marginLeft) > 0 || parseFloat(style.marginRight) > 0;
}

/** @param {Element} element */
export function isFrame(element) {
  const tag = tagOf(element);
  return tag === "frame" || (tag === "iframe" && element instanceof HTMLIFrameElement);
}

/**
 * The shadow roots of an element and of those in it, but not those inside these.
 * @param {Element | Document | ShadowRoot} top
 */
export function shadowsIn(top) {
  const shadows = [];
  const walker = document.createTreeWalker(top, NodeFilter.SHOW_ELEMENT);
  for (let node = top instanceof Element ? top : walker.nextNode(); node; node = walker.nextNode()) {
    const shadow = shadowOf(/** @type {Element} */ (node));
    if (shadow) shadows.push(shadow);
  }
  return shadows;
}

/**
 * A node, and all the shadow roots in it.
 * @param {Element | Document | ShadowRoot} root
 * @returns {(Element | Document | ShadowRoot)[]}
 */
export function allRoots(root) {
  return [root, ...shadowsIn(root).flatMap(allRoots)];
}

/**
 * Finds matches in the document and in all its shadow roots.
 * @param {string} selector
 */
export function queryDeep(selector) {
  try {
    return allRoots(document).flatMap((root) => [...root.querySelectorAll(selector)]);
  } catch {
    throw new Refusal(`${quote(selector)} is no valid CSS selector`);
  }
}

/** @param {string} text */
export function squeeze(text) {
  return (/[^\S ]| {2}/.test(text) ? text.replace(/\s+/g, " ") : text).trim();
}

/**
 * Quotes page text so that it can pass for neither a line nor a ref.
 * @param {string} text
 * @param {number} limit
 */
export function quote(text, limit = Infinity) {
  const cut = text.length > limit ? text.slice(0, limit) + "…" : text;
  const escape = (/** @type {string} */ match) => "\\u" + match.charCodeAt(0).toString(16).padStart(4, "0");
  return JSON.stringify(cut.toWellFormed()).replace(/\[(?=ref_)|[\u007f-\u009f\u2028\u2029]/g, escape);
}

/**
 * @param {Element} element
 * @returns {Document | ShadowRoot}
 */
export function rootOf(element) {
  return /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(element));
}

export function focusedElement() {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement); ) element = inner;
  return element;
}

/**
 * @param {Element} element
 * @returns {boolean} Whether it took the focus, or passed it to something inside it.
 */
export function takeFocus(element) {
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll: true });
  for (let node = focusedElement(); node; node = renderedParent(node)) {
    if (node === element) return true;
  }
  return false;
}

/**
 * An element, or a text that is not blank.
 * @param {Node} node
 */
export function isContent(node) {
  return node instanceof Element || (node instanceof Text && /\S/.test(node.data));
}
