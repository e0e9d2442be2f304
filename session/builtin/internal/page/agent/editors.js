// Reads the text of editors, and selects a part of it for the host to type over.

import { Refusal, takeFocus } from "./dom.js";
import { isSecret } from "./passwords.js";
import { elementOf } from "./refs.js";
import { afterFrames, afterQueuedTasks } from "./waiting.js";

const CODE_EDITORS = ".cm-editor, .CodeMirror, .monaco-editor, .ace_editor";
const CODE_INPUTS = ".cm-content, .CodeMirror textarea, .CodeMirror-code[contenteditable], .native-edit-context, textarea.inputarea, .ace_text-input";

/**
 * Code editors draw only the lines in sight, and take keys through one element of their own.
 * @param {Element} element
 */
export function codeInputOf(element) {
  if (Element.prototype.matches.call(element, CODE_INPUTS)) return element;
  // An editor's own controls, such as its search box, stand for themselves.
  if (Element.prototype.closest.call(element, "input, textarea, select, button, a[href]")) return null;
  return Element.prototype.closest.call(element, CODE_EDITORS)?.querySelector(CODE_INPUTS) ?? null;
}

/** @typedef {{text: string, updateSelection(start: number, end: number): void}} TextContext An EditContext. */

/**
 * @param {Element} element
 * @returns {TextContext | null | undefined}
 */
function editContextOf(element) {
  return element instanceof HTMLFormElement ? null : Reflect.get(element, "editContext");
}

/**
 * @param {Element} element
 * @returns {"code" | "context" | "rich" | ""} Empty for a plain field, and for what is no editor.
 */
export function editorKind(element) {
  if (Element.prototype.matches.call(element, CODE_INPUTS)) return "code";
  if (editContextOf(element)) return "context";
  const native = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  return !native && element instanceof HTMLElement && element.isContentEditable === true ? "rich" : "";
}

/** @typedef {[node: Node, offset: number]} CaretPlace */
/** @typedef {{text: string, places: CaretPlace[], start: CaretPlace}} RichLine Each character has the place just before it. */

/**
 * Lists the lines of rich text as they are shown, so that an offset in the text leads back to a place in the DOM.
 * @param {Element} root
 */
function richLines(root) {
  /** @type {RichLine[]} */
  const lines = [];
  let text = "";
  /** @type {CaretPlace[]} */
  let places = [];
  /** @type {CaretPlace | undefined} White space that collapses to one space, if anything follows it on the line. */
  let space;

  /** @param {CaretPlace} [lineBreak] Without one, as at the edge of a block, there is no empty line. */
  function endLine(lineBreak) {
    const start = places[0] ?? lineBreak;
    if (start) lines.push({ text, places, start });
    [text, places, space] = ["", [], undefined];
  }

  /**
   * @param {Text} node
   * @param {string} collapse The value of white-space-collapse.
   */
  function addText(node, collapse) {
    for (let i = 0; i < node.length; i++) {
      const character = node.data[i];
      if (character === "\n" && collapse !== "collapse") endLine([node, i]);
      else if (" \t\n".includes(character) && (collapse === "collapse" || collapse === "preserve-breaks")) space ??= [node, i];
      else if (character !== "\ufeff") {
        if (space && text) [text, places[places.length]] = [text + " ", space];
        space = undefined;
        text += character === "\u00a0" ? " " : character; // the browser types a space as either
        places.push([node, i]);
      }
    }
  }

  /** @param {Element} element */
  function addElement(element) {
    const style = getComputedStyle(element);
    if (style.display === "none") return;
    const block = !style.display.startsWith("inline") && style.display !== "contents";
    if (block) endLine();
    element.childNodes.forEach((node, index) => {
      if (node instanceof Text) addText(node, style.getPropertyValue("white-space-collapse"));
      else if (node instanceof HTMLBRElement) endLine([element, index]);
      else if (node instanceof Element) addElement(node);
    });
    if (block) endLine();
  }

  addElement(root);
  endLine();
  return lines;
}

/**
 * @param {RichLine[]} lines
 * @param {number} offset
 * @param {boolean} forward Whether to take the side of the character that follows, where formatting changes.
 * @returns {CaretPlace}
 */
function placeAt(lines, offset, forward) {
  for (const { text, places, start } of lines) {
    if (offset === 0) return start;
    if (offset < text.length && forward) return places[offset];
    if (offset <= text.length) return [places[offset - 1][0], places[offset - 1][1] + 1];
    offset -= text.length + 1;
  }
  throw new Refusal("the text has changed since it was read");
}

/**
 * @param {number} ref
 * @returns {string} The whole text of a field or editor that keeps it in the DOM.
 */
export function editorText(ref) {
  const element = elementOf(ref);
  if (isSecret(element)) throw new Refusal("a password is never read");
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) return element.value;
  return editContextOf(element)?.text ?? richLines(element).map(({ text }) => text).join("\n");
}

/**
 * Focuses a field or editor, and selects a range of its editorText.
 * @param {number} ref
 * @param {number} start
 * @param {number} end
 */
export async function selectRange(ref, start, end) {
  const element = elementOf(ref);
  const focusable = editorKind(element) === "rich" && document.designMode !== "on" ? element.closest("[contenteditable]") : element;
  if (!takeFocus(focusable ?? element)) throw new Refusal("the field would not take the focus");
  await afterQueuedTasks(); // an editor puts its own selection back on being focused
  const context = editContextOf(element);
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.setSelectionRange(start, end);
  else if (context) context.updateSelection(start, end);
  else await selectRich(element, start, end);
}

/**
 * An editor learns of a selection from an event, and may undo one that comes just after the focus.
 * @param {Element} element
 * @param {number} start
 * @param {number} end
 */
async function selectRich(element, start, end) {
  const selection = /** @type {Selection} */ (getSelection());
  for (const deadline = performance.now() + 2000; performance.now() < deadline; ) {
    const lines = richLines(element);
    /** @type {CaretPlace[]} */
    const [from, to] = lines.length > 0 ? [placeAt(lines, start, start < end), placeAt(lines, end, false)] : [[element, 0], [element, 0]];
    selection.setBaseAndExtent(...from, ...to);
    await afterFrames(1, 100);
    await afterQueuedTasks();
    const range = selection.rangeCount > 0 ? selection.getRangeAt(0) : undefined;
    if (range && adjoin(from, [range.startContainer, range.startOffset]) && adjoin(to, [range.endContainer, range.endOffset])) return;
  }
  throw new Refusal("the editor would not let the text be selected");
}

/**
 * Whether no text lies between two places.
 * @param {CaretPlace} one
 * @param {CaretPlace} other
 */
function adjoin(one, other) {
  const range = new Range();
  range.setStart(...one);
  range.collapse(true);
  if (range.comparePoint(...other) < 0) range.setStart(...other);
  else range.setEnd(...other);
  return range.toString().replaceAll("\ufeff", "") === "";
}

/**
 * Has an editor give up its selected text, by an event that the system's clipboard never sees.
 * @param {number} ref
 */
export function copyText(ref) {
  const clipboardData = new DataTransfer();
  const event = new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true, composed: true });
  elementOf(ref).dispatchEvent(event);
  if (!event.defaultPrevented && clipboardData.types.length === 0) throw new Refusal("the editor does not give up its text");
  return clipboardData.getData("text/plain").replaceAll("\r\n", "\n");
}

/**
 * Pastes over an editor's selection. Unlike typing, that is neither indented nor given closing brackets.
 * @param {number} ref
 * @param {string} text
 */
export function pasteText(ref, text) {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  elementOf(ref).dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true, composed: true }));
}
