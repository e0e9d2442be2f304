// Moves the focus, and follows it while keys are typed.

import { focusedElement, Refusal, renderedParent, takeFocus } from "./dom.js";
import { editorKind } from "./editors.js";
import { controlOf, isTucked } from "./fields.js";
import { refOf, refs } from "./refs.js";
import { isDisabled } from "./values.js";
import { afterFrames, afterQueuedTasks } from "./waiting.js";

/**
 * Whether the browser has a place for the caret in the element, from an earlier visit.
 * @param {Element} element
 */
function hasCaret(element) {
  if (element === focusedElement() || editorKind(element) === "code" || isTucked(element)) return true;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return !!element.selectionEnd;
  return editorKind(element) !== "rich" || element.contains(getSelection()?.anchorNode ?? null);
}

/**
 * Focuses an element, or the nearest around it that can be, with no click. A caret stays, or goes to the end.
 * @param {number} ref
 */
export async function focusOn(ref) {
  const named = controlOf(ref);
  if (isDisabled(named)) throw new Refusal("the element is disabled");
  for (let element = /** @type {Element | null} */ (named); element; element = renderedParent(element)) {
    const placed = hasCaret(element);
    const canFocus = element === named || element.matches("a[href], button, summary") || !!editorKind(element);
    if (!canFocus || !takeFocus(element)) continue;
    if (!placed) getSelection()?.modify("move", "forward", "documentboundary");
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    return afterQueuedTasks();
  }
  throw new Refusal("the element does not take the focus");
}

/** How long a page may take to move the focus on from a field that is full. */
const MOVE_ON_MS = 300;

/**
 * Lets the page react to a key, as a row of boxes for a PIN does by moving the focus.
 * @param {number} ref What had the focus before the key.
 * @param {boolean} patient Whether to wait for a frame too.
 * @returns {Promise<{ref: number, full: boolean}>} What has the focus now, and whether that is the same field, and full.
 */
export async function afterKey(ref, patient) {
  const before = refs.elements.get(ref)?.deref();
  const isFull = () => before instanceof HTMLInputElement && before.maxLength > 0 && before.value.length >= before.maxLength;
  const stuck = () => before === focusedElement() && isFull();
  await afterQueuedTasks();
  if (patient && before === focusedElement()) await afterFrames(1, 50);
  for (const deadline = performance.now() + MOVE_ON_MS; stuck() && performance.now() < deadline; ) {
    await afterFrames(1, 1000);
    await afterQueuedTasks();
  }
  const now = focusedElement();
  return { ref: now ? refOf(now) : 0, full: stuck() };
}
