// What a field holds.

import { ariaOf, internals } from "./aria.js";
import { attribute, tagOf } from "./dom.js";
import { isSecret } from "./passwords.js";

/** @param {Element} element */
export function isEditor(element) {
  const editable = attribute(element, "contenteditable");
  if (editable !== null && editable !== "false") return true;
  return tagOf(element) === "body" ? document.designMode === "on" : /** @type {{editContext?: object}} */ (element).editContext?.constructor.name === "EditContext";
}

/** @param {Element} element */
export function shownValue(element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return Array.from(element.files ?? [], (file) => file.name).join(", ");
    if (["checkbox", "radio", "button", "submit", "reset", "image"].includes(element.type)) return "";
    return element.value && isSecret(element) ? "[redacted]" : element.value;
  }
  if (element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement) return element.value;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof HTMLElement && isEditor(element)) return element.innerText.trim();
  return attribute(element, "aria-valuetext") ?? ariaOf(element, "aria-valuenow") ?? "";
}

/** @param {Element} element */
export function isChecked(element) {
  const native = element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
  return native ? element.checked : ariaOf(element, "aria-checked") === "true";
}

/** @param {Element} element */
export function isDisabled(element) {
  return Element.prototype.matches.call(element, ':disabled, [aria-disabled="true"], [aria-disabled="true"] *') || internals.get(element)?.["aria-disabled"] === "true";
}
