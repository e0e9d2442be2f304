// Tells a password field, by the rule that session/internal/password has in Go, and tells the host what is typed into one.

import { words } from "./aria.js";
import { attribute, focusedElement, rootOf } from "./dom.js";

const STEMS = /passw|passphrase|passcode|kennwort|contraseña|wachtwoord|lösenord|hasło|пароль|密码|密碼|パスワード|비밀번호/;
const WORDS = words("pass passe pwd pw pin senha");
const OTHERS = words("hint length search find filter forgot forgotten email username policy strength question manager passwords boarding season guest ticket map location postal");
const MOST_WORDS = 8;
const TAKES_TEXT = words("text tel number");

/** @param {string | null | undefined} name */
function namesPassword(name) {
  if (!name) return false;
  const all = name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").toLowerCase().split(/\P{L}+/u);
  if (all.filter(Boolean).length > MOST_WORDS) return false;
  const isPostcode = (/** @type {number} */ i) => all[i] === "pin" && all[i + 1] === "code";
  return all.some((word, i) => STEMS.test(word) || (WORDS.has(word) && !isPostcode(i))) && !all.some((word) => OTHERS.has(word));
}

/** @type {Map<Node, Map<Element | null, Element[]>>} By root, for one task. An input's own list costs a search of the page. */
const labelIndex = new Map();

/** @param {HTMLInputElement} input */
function labelsOf(input) {
  const root = rootOf(input);
  if (!labelIndex.has(root)) {
    labelIndex.set(root, Map.groupBy(root.querySelectorAll("label"), (label) => label.control));
    queueMicrotask(() => labelIndex.clear());
  }
  return labelIndex.get(root)?.get(input) ?? [];
}

/** @param {HTMLInputElement} input */
function namesOf(input) {
  const labelledBy = (attribute(input, "aria-labelledby") ?? "").split(/\s+/).map((id) => (id && input.isConnected ? rootOf(input).getElementById(id) : null));
  const labels = [...labelsOf(input), ...labelledBy].map((label) => label?.textContent);
  return [...["name", "id", "placeholder", "aria-label"].map((name) => attribute(input, name)), ...labels];
}

/** @type {WeakSet<Element>} A "show password" button changes the type, and not what the field holds. */
const passwords = new WeakSet();

/** @param {HTMLInputElement} input */
export function showsDots(input) {
  return input.type === "password" || !["", "none"].includes(getComputedStyle(input).getPropertyValue("-webkit-text-security"));
}

/** @param {Element} element */
export function isSecret(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  if (passwords.has(element)) return true;
  const declared = element.type === "password" || /password/i.test(attribute(element, "autocomplete") ?? "");
  const seemsOne = () => TAKES_TEXT.has(element.type) && (showsDots(element) || namesOf(element).some(namesPassword));
  if (declared || seemsOne()) passwords.add(element);
  return passwords.has(element);
}

/** @type {WeakMap<Element, string>} */
const fieldKeys = new WeakMap();

/**
 * @param {HTMLInputElement} field
 * @param {boolean} done Whether the value may now be sent.
 */
function report(field, done) {
  if (!fieldKeys.has(field)) fieldKeys.set(field, String(Math.random()));
  Reflect.get(globalThis, "cicChanged")?.(JSON.stringify({ field: fieldKeys.get(field), value: field.value, done }));
}

/** @param {Event} event */
function reportTyped(event) {
  if (!event.isTrusted || (event instanceof KeyboardEvent && event.key !== "Enter")) return;
  // A closed shadow root keeps its field out of the event's path.
  const field = [event.composedPath()[0], focusedElement()].find((node) => node instanceof HTMLInputElement);
  if (field && isSecret(field)) report(field, event.type !== "input");
}

export function reportPasswords() {
  for (const type of ["input", "keydown", "focusout"]) addEventListener(type, reportTyped, { capture: true, passive: true });
  // A tab may be adopted with a password already typed.
  for (const field of document.querySelectorAll("input")) {
    if (field.type === "password" && field.value !== field.defaultValue) report(field, true);
  }
}
