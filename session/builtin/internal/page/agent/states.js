// What state an element is in, and what it holds.

import { ariaOf, INTERACTIVE, internals } from "./aria.js";
import { attribute, attributeNamesOf, firstChildOf, parentNodeOf, squeeze, tagOf } from "./dom.js";
import { kindOf } from "./fields.js";
import { pixels, rectOf } from "./geometry.js";
import { iconHint } from "./icons.js";
import { nameOf } from "./names.js";
import { isSecret } from "./passwords.js";
import { isChecked, isDisabled, isEditor, shownValue } from "./values.js";
import { STATE } from "./wire.js";

/** @import { Details } from "./wire.js" */

export const MAX_NAME = 300;
const MAX_VALUE = 100_000;

/**
 * @param {string} text
 * @param {number} limit
 */
export function clipped(text, limit) {
  return text.length > limit ? text.slice(0, limit).toWellFormed() + "…" : text;
}

/** @param {Element} heading */
export function levelOf(heading) {
  return pixels(Number(attribute(heading, "aria-level") ?? NaN)) || Number(tagOf(heading).match(/^h(\d)$/)?.[1] ?? 2);
}

/** A relative address of these characters is resolved alike by every library. */
export const PLAIN_PATH = /^(?!\/\/)[\w\-./#?=&+~]{1,2000}$/;

/** The address against which a reader can resolve plain paths by itself, which is far quicker. */
export function plainBase() {
  const [base] = document.baseURI.split("#");
  return /^https?:\/\/[\w\-./:?=&+~]+$/.test(base) ? base : "";
}

/**
 * A link's absolute address, unless it is a whole file's worth of data.
 * @param {Element} link
 * @param {string} href
 */
export function targetOf(link, href) {
  const url = link instanceof HTMLAnchorElement ? link.href : href && (URL.parse(href, document.baseURI)?.href ?? "");
  return url.length > 32_000 ? "" : url;
}

/**
 * Returns the states that an outline tells, and fills in the details.
 * @param {Element} element
 * @param {string} role
 * @param {Details} details
 */
export function stateOf(element, role, details) {
  const tag = tagOf(element);
  const aria = attributeNamesOf(element).some((name) => name.startsWith("aria-")) || (tag !== "a" && internals.has(element));
  // Most of a long page's lines are plain links.
  if (!aria && tag === "a" && role === "link") return element.closest('[aria-disabled="true"]') ? STATE.disabled : 0;
  const more = furtherStates(element, role, aria);
  if (more.length > 0) details.states = more;
  let state = 0;
  const add = (/** @type {number} */ bit, /** @type {boolean} */ set) => (state |= set ? bit : 0);
  if (role === "progressbar" || role === "meter") details.value = clipped(shownValue(element), MAX_NAME);
  if (element instanceof HTMLSelectElement) details.options = optionsOf(element);
  add(STATE.clickable, role === "generic" || (role === "combobox" && !kindOf(element)));
  if (aria) {
    for (const name of /** @type {const} */ (["expanded", "selected", "pressed", "required", "disabled"])) add(STATE[name], ariaOf(element, "aria-" + name) === "true");
    add(STATE.readOnly, ariaOf(element, "aria-readonly") === "true");
    add(STATE.mixed, ariaOf(element, "aria-checked") === "mixed" || ariaOf(element, "aria-pressed") === "mixed");
    add(STATE.multiline, attribute(element, "aria-multiline") === "true");
  }
  if (!INTERACTIVE.has(role)) return state;
  add(STATE.disabled, isDisabled(element));
  if (tag === "a" && role === "link") return state;
  const parent = parentNodeOf(element);
  add(STATE.expanded, tag === "summary" && parent instanceof HTMLDetailsElement && parent.open);
  if (element instanceof HTMLInputElement) details.type = isSecret(element) ? "password" : element.type;
  const [value, placeholder] = [shownValue(element), attribute(element, "placeholder")];
  if (value) details.value = clipped(value, MAX_VALUE);
  if (placeholder) details.placeholder = clipped(placeholder, MAX_NAME);
  add(STATE.truncated, value.length > MAX_VALUE);
  add(STATE.multiline, tag === "textarea" || isEditor(element));
  add(STATE.checked, isChecked(element));
  add(STATE.mixed, element instanceof HTMLInputElement && element.indeterminate);
  add(STATE.required, attribute(element, "required") !== null);
  add(STATE.readOnly, attribute(element, "readonly") !== null);
  return state;
}

/** ARIA's states that are either so or not, and those that may say in which way. */
const FLAGS = ["busy", "modal", "multiselectable", "grabbed"];
const KINDS = ["current", "invalid", "haspopup", "sort"];

/**
 * The states that have no bit, each as "word" or "word=value".
 * @param {Element} element
 * @param {string} role
 * @param {boolean} aria Whether it has any ARIA attribute.
 */
function furtherStates(element, role, aria) {
  const states = [];
  if (aria) {
    if (ariaOf(element, "aria-expanded") === "false") states.push("collapsed");
    states.push(...FLAGS.filter((name) => attribute(element, "aria-" + name) === "true"));
    for (const name of KINDS) {
      const value = ariaOf(element, "aria-" + name);
      if (value && value !== "false" && value !== "none") states.push(value === "true" ? name : `${name}=${clipped(value, 20)}`);
    }
    const level = role === "heading" ? null : attribute(element, "aria-level");
    if (level) states.push(`level=${clipped(level, 20)}`);
    const active = attribute(element, "aria-activedescendant") ? element.ariaActiveDescendantElement : null;
    if (active) states.push(`active=${clipped(nameOf(active, "option"), MAX_NAME)}`);
  }
  if (role === "link") return states;
  if (element instanceof HTMLDialogElement && element.matches(":modal") && !states.includes("modal")) states.push("modal");
  if ("validity" in element && attribute(element, "aria-invalid") === null && Element.prototype.matches.call(element, ":user-invalid")) states.push("invalid");
  if (element instanceof HTMLSelectElement && element.multiple && !states.includes("multiselectable")) states.push("multiselectable");
  if (attribute(element, "draggable") === "true") states.push("draggable");
  const cell = role.endsWith("cell") || role.endsWith("header");
  for (const name of cell ? ["colspan", "rowspan"] : []) {
    const span = Number(attribute(element, name) ?? attribute(element, "aria-" + name));
    if (span > 1) states.push(`${name}=${span}`);
  }
  for (const name of role === "slider" || role === "spinbutton" ? ["min", "max"] : []) {
    const limit = attribute(element, name) ?? ariaOf(element, "aria-value" + name);
    if (limit) states.push(`${name}=${clipped(limit, 20)}`);
  }
  return states;
}

/** The browser's own list shows only some of a datalist's options at a time too. */
const MAX_SUGGESTIONS = 50;

/**
 * Adds what only the focused field shows: its caret, its selection, and what its datalist suggests for its text.
 * @param {HTMLInputElement | HTMLTextAreaElement} field
 * @param {Details} details
 */
export function describeCaret(field, details) {
  const [start, end] = [field.selectionStart, field.selectionEnd].map((offset) => [...field.value.slice(0, Math.min(offset ?? Infinity, MAX_VALUE))].length);
  const backward = field.selectionDirection === "backward";
  details.caret = backward ? start : end;
  if (start < end) details.selection = backward ? end - start : start - end;
  const list = field instanceof HTMLInputElement ? field.list : null;
  if (!list) return;
  const typed = field.value.toLowerCase();
  details.suggestions = [...list.options]
    .filter(({ value, label, disabled }) => value && !disabled && `${value}\n${label}`.toLowerCase().includes(typed))
    .slice(0, MAX_SUGGESTIONS)
    .map(({ value, label }) => ({ value, label: clipped(squeeze(label), MAX_NAME) }));
}

/** @param {HTMLSelectElement} select */
function optionsOf(select) {
  return [...select.options]
    .filter((option) => !option.hidden || option.selected)
    .map((option) => ({ label: clipped(squeeze(option.label), MAX_NAME), value: option.value, selected: option.selected, disabled: isDisabled(option) }));
}

/**
 * Returns the states that only a drawn page shows, and fills in the details.
 * @param {Element} element
 * @param {string} role
 * @param {boolean} icon Whether it is a control without text.
 * @param {Details} details
 */
export function drawnStateOf(element, role, icon, details) {
  let state = 0;
  const stated = (/** @type {string} */ name) => (attribute(element, name) ?? "false") !== "false";
  if (stated("aria-haspopup") || attribute(element, "aria-expanded") !== null) state |= STATE.expandable;
  const mayBeCurrent = !state && ["link", "generic", "button", "tab"].includes(role);
  if (stated("aria-current") || (mayBeCurrent && isClassedCurrent(element))) state |= STATE.current;
  if (icon) details.hint = clipped(iconHint(element), MAX_NAME);
  if (role === "link") return state | (stated("aria-disabled") ? STATE.disabled : 0);
  if (stated("aria-expanded")) state |= STATE.expanded;
  if (stated("aria-modal")) state |= STATE.modal;
  if (isEditor(element)) state |= STATE.editable;
  if (stated("aria-multiselectable") || ("labels" in element && attribute(element, "multiple") !== null)) state |= STATE.multiple;
  if (INTERACTIVE.has(role) && (stated("aria-invalid") || Element.prototype.matches.call(element, ":user-invalid"))) state |= STATE.invalid;
  if (element instanceof HTMLInputElement || ["slider", "spinbutton", "progressbar", "meter"].includes(role)) {
    for (const name of /** @type {const} */ (["min", "max", "step"])) {
      const limit = attribute(element, name) ?? attribute(element, "aria-value" + name);
      if (limit) details[name] = clipped(limit, MAX_NAME);
    }
  }
  return state;
}

/**
 * Most pages mark the current item of a bar by a class alone, on the control or on the list's item.
 * @param {Element} control
 */
function isClassedCurrent(control) {
  const marked = (/** @type {Element} */ element) => /(?:^| )(?:is-)?(?:active|current|selected)(?: |$)/.test(attribute(element, "class") ?? "");
  const parent = parentNodeOf(control);
  const isOnlyChild = parent instanceof HTMLLIElement && parent.childElementCount === 1;
  return marked(control) || (isOnlyChild && marked(parent));
}

/** @param {Element} icon */
export function isTick(icon) {
  return /(?:icons?|\bfa|\bbi|\bmdi|lucide)-check(?:mark|-lg|-circle)?(?: |$)/.test(attribute(icon, "class") ?? "");
}

/** @param {Element} control */
export function isIcon(control) {
  const first = firstChildOf(control);
  const startsWithText = first instanceof Text && /\S/.test(first.data);
  if (startsWithText || control instanceof HTMLInputElement || control instanceof HTMLFormElement) return false;
  return rectOf(control).width < 64 || !/\S/.test(control.textContent ?? "");
}
