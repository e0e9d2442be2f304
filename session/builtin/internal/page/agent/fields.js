// Prepares form fields for the host, which fills them with real input where the browser allows it.

import { words } from "./aria.js";
import { attribute, closedShadows, focusedElement, isFrame, quote, Refusal, shadowOf, squeeze } from "./dom.js";
import { codeInputOf, editorKind } from "./editors.js";
import { nameOf } from "./names.js";
import { isSecret } from "./passwords.js";
import { elementOf, refOf, refs } from "./refs.js";
import { roleOf } from "./roles.js";
import { isChecked, isDisabled, shownValue } from "./values.js";
import { afterQueuedTasks } from "./waiting.js";

const PICKED = words("date datetime-local month week time color range");

/** @param {number} ref */
export function controlOf(ref) {
  const element = elementOf(ref);
  const labelled = element instanceof HTMLLabelElement && element.control;
  return labelled || codeInputOf(element) || element;
}

/** @param {Element} element */
export function kindOf(element) {
  if (element instanceof HTMLSelectElement) return "select";
  const role = roleOf(element) ?? "";
  if (element instanceof HTMLInputElement && element.type === "file") return "file";
  if (["checkbox", "switch", "menuitemcheckbox"].includes(role)) return "checkbox";
  if (["radio", "menuitemradio"].includes(role)) return "radio";
  if (element instanceof HTMLInputElement && role !== "button") return PICKED.has(element.type) ? "picked" : "text";
  return element instanceof HTMLTextAreaElement || editorKind(element) ? "text" : "";
}

/**
 * An editor may take its keys through a field that is too small or too clear to see, under what it draws.
 * @param {Element} element
 */
export function isTucked(element) {
  const { width, height } = element.getBoundingClientRect();
  return element.checkVisibility() && (Math.min(width, height) <= 2 || getComputedStyle(element).opacity === "0");
}

/**
 * @param {Element} element
 * @returns {number} The ref of the one file input that the element wraps, or 0.
 */
function fileInputIn(element) {
  const inputs = Element.prototype.querySelectorAll.call(element, "input[type=file]");
  return inputs.length === 1 ? refOf(inputs[0]) : 0;
}

/** @param {number} ref Or 0, for whatever has the focus. */
export function field(ref) {
  const element = ref ? controlOf(ref) : focusedElement();
  if (!element || (element === document.body && !editorKind(element))) return { url: location.href };
  // The focus shows as being on the host of a closed shadow root.
  const explained = ref || roleOf(element) || shadowOf(element);
  const unexplained = !explained && attribute(element, "tabindex") === null;
  if (unexplained) closedShadows.suspects.push(element);
  const secret = isSecret(element);
  const typed = element instanceof HTMLInputElement || element instanceof HTMLSelectElement || element instanceof HTMLTextAreaElement;
  return {
    ref: refOf(element),
    unexplained,
    isFrame: isFrame(element),
    kind: kindOf(element),
    editor: editorKind(element),
    tucked: isTucked(element),
    fileInput: fileInputIn(element),
    type: secret ? "password" : typed ? element.type : "",
    autocomplete: attribute(element, "autocomplete") ?? "",
    name: attribute(element, "name") ?? "",
    labels: kindOf(element) === "text" ? [nameOf(element, "textbox"), attribute(element, "placeholder"), attribute(element, "id")].join("\n") : "",
    url: location.href,
    value: shownValue(element),
    checked: isChecked(element),
    multiple: attribute(element, "multiple") !== null,
    readOnly: attribute(element, "readonly") !== null,
  };
}

/**
 * @param {HTMLInputElement} input
 * @param {string} value
 */
function checkFormat(input, value) {
  const trial = /** @type {HTMLInputElement} */ (input.cloneNode());
  trial.value = value;
  const kept = input.type === "range" ? Number(trial.value) === Number(value) : input.type === "color" ? /^#[\da-f]{6}$/i.test(value) : trial.value;
  if (value && !kept) throw new Refusal(`${quote(value, 80)} is no value for this ${input.type} field`);
}

/**
 * Focuses a text field and selects what it holds, so that typing replaces that.
 * @param {number} ref
 * @param {string} value
 */
export function selectContents(ref, value) {
  const element = /** @type {HTMLElement} */ (elementOf(ref));
  if (element instanceof HTMLInputElement && element.type === "number") checkFormat(element, value);
  element.focus({ preventScroll: true });
  if (!focusedElement()?.contains(element)) throw new Refusal("the field would not take the focus");
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select();
  else getSelection()?.selectAllChildren(element);
}

/**
 * Makes the browser fire the change event, as it does when a person moves on, and returns what the field now holds.
 * @param {number} ref
 */
export function commit(ref) {
  const element = refs.elements.get(ref)?.deref();
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return undefined;
  // Leaving a field with suggestions would close them.
  if (element === focusedElement() && !element.matches("[role=combobox], [aria-autocomplete], [list]")) {
    element.blur();
    element.focus({ preventScroll: true });
  }
  return shownValue(element);
}

/** @param {Element} element */
function announce(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * Sets a field whose keys differ from one locale to the next.
 * @param {number} ref
 * @param {string} value
 */
export function pick(ref, value) {
  const input = /** @type {HTMLInputElement} */ (elementOf(ref));
  checkFormat(input, value);
  input.focus({ preventScroll: true });
  input.value = value;
  announce(input);
}

/** @param {HTMLSelectElement} select */
function choosableOptions(select) {
  return [...select.options].filter((option) => !isDisabled(option) && getComputedStyle(option).display !== "none");
}

/**
 * @param {HTMLOptionElement[]} options
 * @param {string} wanted A label, or else a value.
 */
function findOption(options, wanted) {
  const option =
    options.find(({ label }) => squeeze(label) === wanted) ??
    options.find(({ value }) => value === wanted) ??
    options.find(({ label }) => squeeze(label).toLowerCase() === squeeze(wanted).toLowerCase());
  if (option) return option;
  const choices = options.slice(0, 20).map(({ label }) => quote(squeeze(label), 40));
  throw new Refusal(`there is no option ${quote(wanted, 80)} to choose; there are ${choices.join(", ")}`);
}

/**
 * Selects these options of a multiple select and no others, and returns their labels.
 * @param {number} ref
 * @param {string[]} wanted
 */
export function chooseOptions(ref, wanted) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(ref));
  const options = choosableOptions(select);
  const chosen = wanted.map((name) => findOption(options, name));
  select.focus({ preventScroll: true });
  for (const option of options) option.selected = chosen.includes(option);
  const labels = chosenLabels(select);
  announce(select);
  return labels;
}

/** @param {HTMLSelectElement} select */
function chosenLabels(select) {
  return Array.from(select.selectedOptions, ({ label }) => squeeze(label));
}

/**
 * What is chosen once the page has reacted.
 * @param {number} ref
 */
export async function settledChoice(ref) {
  await afterQueuedTasks();
  return chosenLabels(/** @type {HTMLSelectElement} */ (elementOf(ref)));
}

/** Whether the arrow key got through. A page may swallow it, or react to it by choosing something else. */
let keyChose = false;

/**
 * Finds an option. If an arrow key can choose it, this moves next to it in silence and names the key.
 * @param {number} ref
 * @param {string} wanted
 */
export function approachOption(ref, wanted) {
  const select = /** @type {HTMLSelectElement} */ (elementOf(ref));
  const options = choosableOptions(select);
  const option = findOption(options, wanted);
  const place = options.indexOf(option);
  const neighbour = options[place - 1] ?? options[place + 1];
  select.focus({ preventScroll: true });
  // On macOS, an arrow key opens the menu instead.
  const oneStepAway = neighbour && !option.selected && !select.multiple;
  const byKey = oneStepAway && focusedElement() === select && !navigator.userAgent.includes("Macintosh");
  keyChose = false;
  if (byKey) {
    neighbour.selected = true;
    select.addEventListener("input", () => (keyChose = true), { once: true });
  }
  return { index: option.index, label: squeeze(option.label), key: !byKey ? "" : place > 0 ? "ArrowDown" : "ArrowUp" };
}

/**
 * Chooses the option by script, unless a key has done it.
 * @param {number} ref
 * @param {number} index
 */
export function chooseOption(ref, index) {
  const select = refs.elements.get(ref)?.deref();
  if (!(select instanceof HTMLSelectElement) || keyChose) return;
  if (select.selectedIndex === index && select.selectedOptions.length === 1) return;
  select.selectedIndex = index;
  announce(select);
}
