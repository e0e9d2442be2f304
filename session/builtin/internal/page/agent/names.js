// What an element is called, by the W3C's rules for accessible names.

import { ariaOf, INPUT_ROLES, NAMED_BY_CONTENT, statedRole, words } from "./aria.js";
import { Counters } from "./counters.js";
import { shapeName } from "./diagrams.js";
import { attribute, attributeNamesOf, hasSideGap, renderedChildren, rootOf, squeeze, tagOf, UNRENDERED } from "./dom.js";
import { formulaOf } from "./formulas.js";
import { mayHaveGenerated, resetGenerated } from "./generated.js";
import { notationOf } from "./notation.js";
import { isSecret } from "./passwords.js";

/**
 * The work on one name.
 * @typedef {object} Naming
 * @property {Element[]} used The element itself, and those that have been referred to. None speaks twice.
 * @property {boolean} referred Inside the target of aria-labelledby, from where no further one is followed.
 * @property {boolean} hidden Inside a hidden label, all of which counts.
 */

/** @type {Map<Node, Map<Element, Element[]>>} By root. An element's own list of labels costs a search of the page. */
const labelIndex = new Map();

/** Forgets what holds only until the page changes. */
export function resetNames() {
  labelIndex.clear();
  resetGenerated();
}

/** @param {Element} control */
export function labelsOf(control) {
  if (!("labels" in control || tagOf(control).includes("-")) || control instanceof HTMLFormElement) return [];
  const root = rootOf(control);
  let index = labelIndex.get(root);
  if (!index) {
    index = Map.groupBy(root.querySelectorAll("label"), (label) => label.control ?? label);
    labelIndex.set(root, index);
  }
  return index.get(control) ?? [];
}

/**
 * @param {Element} element
 * @returns {Naming}
 */
function namingOf(element) {
  return { used: [element], referred: false, hidden: false };
}

/**
 * The name that a page gives an element in place of its content.
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
export function givenName(element, naming = namingOf(element)) {
  return referredName(element, naming) || squeeze(ariaOf(element, "aria-label") ?? "") || squeeze(nativeName(element, naming));
}

/**
 * The name of an element that has been given none.
 * @param {Element} element
 * @param {string} role
 */
export function ownName(element, role, style = getComputedStyle(element)) {
  const byContent = NAMED_BY_CONTENT.has(role) || role === "generic";
  const content = byContent ? squeeze(contentOf(element, namingOf(element), style)) : "";
  if (content) return content;
  return squeeze(attribute(element, "title") || attribute(element, "placeholder") || (attribute(element, "aria-placeholder") ?? ""));
}

/**
 * @param {Element} element
 * @param {string} role
 */
export function nameOf(element, role) {
  return givenName(element) || ownName(element, role);
}

/**
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function referredName(element, naming) {
  if (naming.referred || attribute(element, "aria-labelledby") === null) return "";
  const targets = element.ariaLabelledByElements ?? [];
  const parts = targets.map((target) => partOf(target, { used: [], referred: true, hidden: isHidden(target) }));
  naming.used.push(...targets);
  return squeeze(parts.join(" "));
}

/** @param {Element} element */
function isHidden(element) {
  const drawn = Element.prototype.checkVisibility.call(element, { visibilityProperty: true }) || getComputedStyle(element).display === "contents";
  return !drawn || !!Element.prototype.closest.call(element, '[aria-hidden="true"]');
}

/**
 * The name that HTML or SVG has its own way to give.
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function nativeName(element, naming) {
  const tag = tagOf(element);
  if (tag === "a" && element instanceof HTMLElement) return "";
  const labels = labelsOf(element).filter((label) => !naming.used.includes(label));
  if (labels.length > 0) {
    naming.used.push(element, ...labels);
    const text = labels.map((label) => partOf(label, { ...naming, hidden: isHidden(label) })).join(" ");
    if (/\S/.test(text)) return text;
  }
  if (element instanceof HTMLInputElement) return buttonText(element);
  if (tag === "img" || tag === "area") return attribute(element, "alt") ?? "";
  if (element instanceof SVGElement) return element.querySelector(":scope > title")?.textContent ?? attribute(element, "xlink:title") ?? shapeName(element);
  const caption = tag === "fieldset" || tag === "table" ? element.querySelector(":scope > legend, :scope > caption") : null;
  return caption && !isHidden(caption) ? partOf(caption, naming) : "";
}

/** @param {HTMLInputElement} input */
function buttonText(input) {
  if (input.type === "image") return input.alt || input.value || input.title || "Submit";
  if (!["button", "submit", "reset"].includes(input.type) || isSecret(input)) return "";
  return input.value || ({ submit: "Submit", reset: "Reset" }[input.type] ?? "");
}

/**
 * What a field inside a label adds to it, as in "Keep [3] days". A password adds nothing.
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string | undefined} Nothing for what is no such field.
 */
function embeddedValue(element, naming) {
  const native = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (element instanceof HTMLSelectElement) return Array.from(element.selectedOptions, ({ label }) => label).join(" ");
  if (!native && attribute(element, "role") === null) return undefined;
  if (isSecret(element)) return undefined;
  const role = statedRole(element) ?? (native ? (INPUT_ROLES.get(element.type) ?? "textbox") : "");
  if (role === "slider" || role === "spinbutton") {
    return attribute(element, "aria-valuetext") ?? attribute(element, "aria-valuenow") ?? (native ? element.value : "");
  }
  if (role === "listbox") return Array.from(Element.prototype.querySelectorAll.call(element, '[aria-selected="true"]'), (option) => partOf(option, naming)).join(" ");
  if (role !== "textbox" && role !== "searchbox" && role !== "combobox") return undefined;
  return (native ? element.value : contentOf(element, naming)) || undefined;
}

/**
 * What an element adds to the name of another. Anything but its own text stands apart, between spaces.
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
function partOf(element, naming, style = getComputedStyle(element)) {
  const visible = naming.hidden || style.visibility === "visible";
  const tag = tagOf(element);
  if (!visible || tag === "slot" || isMereText(element, tag)) return contentOf(element, naming, style, visible);
  if (tag === "img" && statedRole(element) === "none") return "";
  const given = referredName(element, naming) || (embeddedValue(element, naming) ?? givenName(element, naming));
  if (given) return ` ${given} `;
  const content = tag === "textarea" || tag === "select" ? "" : contentOf(element, naming, style);
  const title = /\S/.test(content) || attribute(element, "alt") === "" ? null : attribute(element, "title");
  return title ? ` ${title} ` : content;
}

const TEXT_TAGS = words("span div p code b i em strong small");

/**
 * A short cut for most of what is in a name.
 * @param {Element} element
 * @param {string} tag
 */
function isMereText(element, tag) {
  return TEXT_TAGS.has(tag) && attributeNamesOf(element).every((name) => name === "class");
}

/**
 * The text of what is in an element.
 * @param {Element} element
 * @param {Naming} naming
 * @returns {string}
 */
export function contentOf(element, naming = namingOf(element), style = getComputedStyle(element), visible = true) {
  let text = "";
  for (const node of renderedChildren(element)) {
    if (node instanceof Text) text += visible ? transformed(node, style) : "";
    else if (node instanceof Element) text += childText(node, naming, /\S/.test(text));
  }
  const shown = visible && !naming.hidden;
  const generates = shown && element instanceof HTMLElement && mayHaveGenerated(element);
  return generates ? generatedText(element, "::before") + text + generatedText(element, "::after") : text;
}

/**
 * @param {Element} child
 * @param {Naming} naming
 * @param {boolean} follows Whether text comes before it.
 */
function childText(child, naming, follows) {
  const tag = tagOf(child);
  if (naming.used.includes(child) || UNRENDERED.has(tag) || isBranch(child)) return "";
  const formula = formulaOf(child, tag);
  if (formula && !attribute(child, "aria-label")) return formula.text;
  if (!naming.hidden && (attribute(child, "aria-hidden") === "true" || attribute(child, "hidden") === "until-found")) return "";
  const style = getComputedStyle(child);
  const { display } = style;
  if (display === "none" && !naming.hidden) return "";
  const text = partOf(child, naming, style);
  const notation = notationOf(child, tag, style, display, false);
  if (notation) return follows ? (notation.opening ?? "") + text + (notation.closing ?? "") : text;
  if (display === "inline" || display === "contents" || display === "ruby") return tag === "br" ? " " : text;
  // An inline box with one letter in it, and no gap beside it, is most likely part of a word that is being animated.
  return display.startsWith("inline") && text.length <= 1 && !hasSideGap(style) ? text : ` ${text} `;
}

/**
 * Whether an element holds the items below an item of a tree or a menu, which are no part of that item's name.
 * @param {Element} element
 */
export function isBranch(element) {
  const role = attribute(element, "role");
  return role === "menu" || (role === "group" && !!Element.prototype.closest.call(element, '[role="treeitem"]'));
}

/**
 * @param {Text} node
 * @param {CSSStyleDeclaration} style
 */
function transformed(node, style) {
  const { data } = node;
  const transform = /\p{L}/u.test(data) ? style.textTransform : "none";
  if (transform === "uppercase") return data.toUpperCase();
  if (transform === "lowercase") return data.toLowerCase();
  if (transform !== "capitalize") return data;
  const before = node.previousSibling ?? node.parentElement?.previousSibling;
  const midWord = before instanceof Text && /\p{L}$/u.test(before.data);
  return data.replace(/(?<!\S)\p{L}/gu, (letter, at) => (at === 0 && midWord ? letter : letter.toUpperCase()));
}

/**
 * @param {Element} element
 * @param {"::before" | "::after"} pseudo
 */
function generatedText(element, pseudo) {
  const style = getComputedStyle(element, pseudo);
  const { content } = style;
  const isEmpty = content === "none" || content === "normal";
  if (isEmpty || style.display === "none" || style.visibility !== "visible") return "";
  // After a slash comes what is said in place of what is drawn.
  const spoken = /^(?:"(?:[^"\\]|\\.)*"|[^"/])*\/(.*)$/s.exec(content)?.[1];
  // As in the browser, a counter is said only there. The private letters of an icon font say nothing.
  const said = spoken ?? content.replace(/("(?:[^"\\]|\\.)*")|counters?\([^)]*\)/g, "$1");
  const counters = /counters?\(/.test(spoken ?? "") ? countersAt(element, pseudo) : new Counters();
  const text = counters.text(element, said).replace(/\p{Co}/gu, "");
  return text && (spoken !== undefined || style.display !== "inline") ? ` ${text} ` : text;
}

/**
 * Counts from the page's start up to a pseudo-element.
 * @param {Element} target
 * @param {"::before" | "::after"} pseudo
 */
function countersAt(target, pseudo) {
  const counters = new Counters();
  /** @type {(element: Element, part: string) => boolean} */
  const endsAt = (element, part) => {
    const style = getComputedStyle(element, part);
    if (style.content !== "none") counters.count(element, style);
    return element === target && part === pseudo;
  };
  /** @type {(node: Node) => boolean} */
  const endsIn = (node) => {
    if (!(node instanceof Element)) return false;
    const style = getComputedStyle(node);
    if (style.display === "none") return false;
    counters.count(node, style);
    return endsAt(node, "::before") || renderedChildren(node).some(endsIn) || endsAt(node, "::after");
  };
  endsIn(document.documentElement);
  return counters;
}

/**
 * Whether a name leaves out words that can be read on an element.
 * @param {string} name
 * @param {Element} element
 */
export function hidesWords(name, element) {
  const text = element instanceof HTMLElement ? squeeze(element.innerText) : "";
  return /[\p{L}\p{N}]/u.test(text) && !name.toLowerCase().includes(text.toLowerCase());
}
