// Prepares a field for a person who types in it key by key. The keys themselves come from the host.

import { focusedElement, Refusal } from "./dom.js";
import { isSecret } from "./passwords.js";
import { elementOf } from "./refs.js";
import { afterQueuedTasks } from "./waiting.js";

/** @type {WeakMap<Element, string>} What a swap would put in each field. */
const otherText = new WeakMap();

/** @param {number} ref */
function textField(ref) {
  const element = elementOf(ref);
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element;
  if (element instanceof HTMLElement && element.isContentEditable) throw new Refusal("the page has moved on to an editor");
  throw new Refusal("that is no text field");
}

/**
 * The offset of the character that so many others precede, white space apart.
 * @param {string} text
 * @param {number} count
 */
function offsetAfter(text, count) {
  for (const { index } of text.matchAll(/\S/gu)) if (count-- === 0) return index;
  return text.length;
}

/**
 * @param {number} ref
 * @param {number} at As in offsetAfter, or negative.
 */
export async function enterField(ref, at) {
  const field = textField(ref);
  const hadCaret = field === focusedElement() && !!field.selectionEnd;
  otherText.set(field, field.value);
  // The page may place the caret as it hears of the focus, so ours goes first.
  if (!hadCaret && field.selectionEnd !== null) field.setSelectionRange(field.value.length, field.value.length);
  field.focus({ preventScroll: true });
  if (field === focusedElement()) {
    // Nobody can see what a password holds, so typing replaces it.
    if (isSecret(field)) field.select();
    else if (field.selectionEnd === null) getSelection()?.modify("move", "forward", "documentboundary");
    else if (at >= 0) field.setSelectionRange(offsetAfter(field.value, at), offsetAfter(field.value, at));
  }
  await afterQueuedTasks();
}

/** @param {number} ref */
export function refocusField(ref) {
  const field = textField(ref);
  field.focus({ preventScroll: true });
  if (field !== focusedElement()) throw new Refusal("the field no longer takes keys");
}

/**
 * Selects from the caret to an end, or everything if a part is selected. Reports whether that is any text.
 * @param {number} ref
 * @param {"backward" | "forward"} direction
 */
export function selectToEnd(ref, direction) {
  const field = textField(ref);
  if (field.selectionStart !== field.selectionEnd) field.select();
  else getSelection()?.modify("extend", direction, "documentboundary");
  return field.selectionEnd === null ? String(getSelection()) !== "" : field.selectionStart !== field.selectionEnd;
}

/**
 * Selects the field's text, and returns the one to type over it, or null if that would change nothing.
 * @param {number} ref
 */
export function swapText(ref) {
  const field = textField(ref);
  const other = otherText.get(field) ?? field.value;
  if (other === field.value) return null;
  otherText.set(field, field.value);
  field.select();
  return other;
}

/** @type {{field: HTMLInputElement | HTMLTextAreaElement, value: string, events: Event[], stop: AbortController} | undefined} */
let offer;

/**
 * Begins to watch what the page does with a key.
 * @param {number} ref
 */
export function offerKey(ref) {
  offer?.stop.abort();
  const field = textField(ref);
  const { events, stop } = (offer = { field, value: field.value, events: /** @type {Event[]} */ ([]), stop: new AbortController() });
  addEventListener("keydown", (event) => events.push(event), { capture: true, signal: stop.signal });
}

export async function wasKeyTaken() {
  await afterQueuedTasks();
  if (!offer) return false;
  const { field, value, events, stop } = offer;
  stop.abort();
  offer = undefined;
  return events.some((event) => event.defaultPrevented) || field.value !== value || field !== focusedElement();
}
