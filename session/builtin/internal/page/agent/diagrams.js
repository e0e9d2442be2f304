// Tells a diagram that is worked with the mouse from a picture, names its ports, and traces its wires.

import { squeeze } from "./dom.js";
import { listening } from "./listeners.js";

/** @import { Details } from "./wire.js" */

/** In pixels: the least size of a diagram, the most of a port and of a button, and the step along a wire. */
const [LEAST_WIDTH, LEAST_HEIGHT, PORT_SIZE, BUTTON_SIZE, WIRE_STEP] = [400, 200, 14, 40, 8];
const MOST_STEPS = 200;
const WORKING_CURSORS = ["move", "grab", "crosshair", "all-scroll"];
/** How many of its first parts are asked for their cursor. */
const PARTS_ASKED = 30;

/** @type {WeakSet<Element>} */
const diagrams = new WeakSet();

/** @param {SVGSVGElement} svg */
function isDiagram(svg) {
  const { width, height } = svg.getBoundingClientRect();
  if (width < LEAST_WIDTH || height < LEAST_HEIGHT || svg.querySelector("input, select, textarea")) return false;
  const works = (/** @type {Element} */ part) => WORKING_CURSORS.includes(getComputedStyle(part).cursor);
  return works(svg) || [...svg.querySelectorAll("rect, circle, ellipse")].slice(0, PARTS_ASKED).some(works);
}

/**
 * @param {SVGElement} element
 * @param {CSSStyleDeclaration} style
 * @param {Details} details
 */
export function describeShape(element, style, details) {
  const svg = element.ownerSVGElement;
  if (!svg && element instanceof SVGSVGElement) {
    if (isDiagram(element)) details.diagram = !!diagrams.add(element);
    else diagrams.delete(element);
  } else if (svg && diagrams.has(svg) && isWire(element, style)) {
    details.path = trace(element);
  }
}

/**
 * @param {SVGElement} element
 * @param {CSSStyleDeclaration} style
 * @returns {element is SVGGeometryElement}
 */
function isWire(element, style) {
  const isCurve = element instanceof SVGPathElement || element instanceof SVGPolylineElement;
  const isOpen = element instanceof SVGLineElement || (isCurve && style.fill === "none");
  if (!isOpen || style.stroke === "none" || style.strokeOpacity === "0") return false;
  const [own, whole] = [element, element.ownerSVGElement ?? element].map((part) => part.getBoundingClientRect());
  const isGridLine = own.width > 0.9 * whole.width || own.height > 0.9 * whole.height;
  return !isGridLine && Math.max(own.width, own.height) > PORT_SIZE;
}

/**
 * @param {SVGGeometryElement} wire
 * @returns {number[]} x and y by turns, from the corner of its box.
 */
function trace(wire) {
  const [length, toScreen, { left, top }] = [wire.getTotalLength(), wire.getScreenCTM() ?? undefined, wire.getBoundingClientRect()];
  const steps = Math.min(MOST_STEPS, Math.ceil(length / WIRE_STEP));
  return Array.from({ length: steps + 1 }, (_, step) => {
    const { x, y } = wire.getPointAtLength((length * step) / steps).matrixTransform(toScreen);
    return [Math.round(x - left), Math.round(y - top)];
  }).flat();
}

/**
 * Names a shape that listens, in a labelled group: the body by the label, and one at its edge as "right port of Timer".
 * @param {SVGElement} shape
 */
export function shapeName(shape) {
  const isShape = shape instanceof SVGRectElement || shape instanceof SVGCircleElement || shape instanceof SVGEllipseElement;
  const group = isShape && listening.has(shape) && shape.parentElement?.closest("g:has(> text, > g > text)");
  if (!group) return "";
  const bodies = [...group.querySelectorAll(":scope > :is(rect, circle, ellipse)")].map((body) => body.getBoundingClientRect());
  const body = bodies.find(({ width }) => width > BUTTON_SIZE);
  const label = [...group.querySelectorAll("text")].find((text) => text.checkVisibility() && /\S/.test(text.textContent ?? "") && liesIn(text.getBoundingClientRect(), body));
  if (!body || !label || body.width > LEAST_WIDTH) return "";
  const lines = label.parentElement === group ? label : (label.parentElement ?? label);
  const words = squeeze([...lines.childNodes].map((line) => line.textContent).join(" "));
  const own = shape.getBoundingClientRect();
  const size = Math.max(own.width, own.height);
  if (size > BUTTON_SIZE) return liesIn(label.getBoundingClientRect(), own) ? words : "";
  const [x, y] = [own.left + own.width / 2, own.top + own.height / 2];
  const edges = { left: x - body.left, right: body.right - x, top: y - body.top, bottom: body.bottom - y };
  const side = Object.entries(edges).find(([, inside]) => inside <= PORT_SIZE / 2)?.[0];
  return side ? `${side} ${size <= PORT_SIZE ? "port" : "button"} of ${words}` : "";
}

/**
 * @param {DOMRect} inner
 * @param {DOMRect | undefined} outer
 */
function liesIn(inner, outer) {
  if (!outer) return false;
  const fitsAcross = inner.left >= outer.left && inner.right <= outer.right;
  return fitsAcross && inner.top >= outer.top && inner.bottom <= outer.bottom;
}
