// Tells what a person can click or drag, where no role says so.

import { shapeName } from "./diagrams.js";
import { attribute, firstChildOf, renderedParent, rootOf, tagOf } from "./dom.js";
import { rectOf } from "./geometry.js";
import { listening } from "./listeners.js";
import { labelsOf, nameOf } from "./names.js";

const CONTROLS = "a[href], button, input, select, textarea, [role], [contenteditable]";

/** No row or button is taller, in pixels. */
const ROW_HEIGHT = 80;

/** @param {Element} element */
export function listens(element) {
  return listening.has(element) || attribute(element, "onmousedown") !== null;
}

/** @param {Element} element */
function holdsControls(element) {
  return !!Element.prototype.querySelector.call(element, CONTROLS);
}

/**
 * Whether an element that has no other sign of it is worth drawing as a control.
 * @param {Element} element
 * @param {string | undefined} role
 */
export function hasHandler(element, role) {
  if (listens(element) && speaksForItself(element)) return true;
  if (attribute(element, "tabindex") !== "0") return false;
  return role === "menu" || (!role && attribute(element, "aria-haspopup") !== null);
}

/**
 * A large box, or one with controls in it, most likely listens on behalf of what it holds. An empty one, or a part of
 * a chart, would be a control that says nothing.
 * @param {Element} listener
 */
function speaksForItself(listener) {
  if (listener instanceof SVGElement) return !!shapeName(listener);
  if (!(listener instanceof HTMLElement)) return false;
  const showsSomething = firstChildOf(listener) || hasTip(listener) || /^(img|i)$/.test(tagOf(listener));
  if (!showsSomething) return false;
  return rectOf(listener).height <= ROW_HEIGHT && !holdsControls(listener);
}

/** @param {Element} element */
function hasTip(element) {
  return !!(attribute(element, "title") || attribute(element, "aria-label"));
}

/**
 * Whether an outline lists an element for its listener, for being a stop of the Tab key, or because it can be dragged.
 * @param {Element} element
 * @param {string} tag
 * @param {string | undefined} role
 */
export function takesInput(element, tag, role) {
  if (attribute(element, "draggable") === "true") return true;
  const listener = listens(element);
  if (!listener) {
    const stop = attribute(element, "tabindex");
    if (stop === null || (role ? role !== "gridcell" : stop !== "0" || tag === "pre")) return false;
  }
  // A chart has hundreds of marks, whose lines would all be alike.
  if (element instanceof SVGElement && tag !== "svg" && !nameOf(element, "generic")) return false;
  const { width, height } = rectOf(element);
  if (width === 0 || height === 0) return false;
  const isRow = role === "row" || role === "listitem";
  if (holdsControls(element)) return listener && isRow && height <= ROW_HEIGHT;
  return height <= (listener ? 4 * ROW_HEIGHT : ROW_HEIGHT) || tag === "canvas" || tag === "img";
}

/**
 * A row often listens for the icons in it too. Those that do something have a tip that says what.
 * @param {Element} element
 */
export function isRowIcon(element) {
  const isWordless = hasTip(element) && !/\S/.test(element.textContent ?? "");
  return isWordless && rectOf(element).width < 64 && !holdsControls(element);
}

/**
 * Whether an input is a checkbox or a radio button whose label can be clicked, whatever has become of the input.
 * @param {Element | null} input
 */
export function hasStandIn(input) {
  if (!(input instanceof HTMLInputElement) || (input.type !== "checkbox" && input.type !== "radio")) return false;
  return labelsOf(input).some((label) => label.checkVisibility({ visibilityProperty: true, opacityProperty: true }));
}

/**
 * Whether a label's field has a line of its own.
 * @param {HTMLLabelElement} label
 */
export function hasListedField({ control }) {
  if (!control) return false;
  return control.checkVisibility({ visibilityProperty: true }) || (hasStandIn(control) && !!renderedParent(control)?.checkVisibility());
}

/**
 * Pages hide a link from screen readers when another leads to the same place. A person still sees it, and clicks it.
 * @param {Element} element
 */
export function isWordedControl(element) {
  return Element.prototype.matches.call(element, "a[href], button") && /[\p{L}\p{N}]/u.test(element.textContent ?? "");
}

/**
 * The visible picture that an area of an image map lies on.
 * @param {Element} area
 */
export function pictureOf(area) {
  const map = area.closest("map");
  const pictures = map ? [...rootOf(area).querySelectorAll("img[usemap]")] : [];
  return pictures.find((picture) => [`#${map?.name}`, `#${map?.id}`].includes(attribute(picture, "usemap") ?? "") && picture.checkVisibility({ visibilityProperty: true }));
}

/**
 * Boxes whose middles are likely to lie in an area. A polygon has one for each corner, since it may be hollow.
 * @param {HTMLAreaElement} area
 * @returns {DOMRect[]}
 */
export function areaBoxes(area) {
  const picture = pictureOf(area)?.getBoundingClientRect();
  if (!picture) return [];
  const at = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const shape = area.shape.toLowerCase();
  const around = (/** @type {number} */ x, /** @type {number} */ y, /** @type {number} */ r) => new DOMRect(picture.x + x - r, picture.y + y - r, 2 * r, 2 * r);
  if (shape === "default" || at.length < 3) return [picture];
  if (shape.startsWith("circ")) return [around(at[0], at[1], at[2])];
  if (!shape.startsWith("poly")) return [new DOMRect(picture.x + at[0], picture.y + at[1], at[2] - at[0], at[3] - at[1])];
  const mean = (/** @type {number} */ i) => (at[i] + at[(i + 2) % at.length] + at[(i + 4) % at.length]) / 3;
  return Array.from({ length: at.length >> 1 }, (_, corner) => around(mean(2 * corner), mean(2 * corner + 1), 1));
}
