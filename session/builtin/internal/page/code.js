// Runs among the page's own scripts, where a code editor's model can be reached from its element.

/** @typedef {{offset: number, line: number, column: number}} Position Each counts from 0. */
/** @typedef {{read(): string, readOnly: boolean, replace(from: Position, to: Position, text: string): void}} CodeModel */

/**
 * @param {Element} input
 * @returns {CodeModel | undefined}
 */
function codeModelOf(input) {
  const own = (/** @type {Element | null} */ element, /** @type {string} */ name) => element && Reflect.get(element, name);

  const view = own(input, "cmTile")?.root?.view ?? own(input, "cmView")?.rootView?.view;
  if (view) {
    return {
      read: () => view.state.doc.toString(),
      readOnly: view.state.readOnly,
      replace: (from, to, insert) => view.dispatch({ changes: { from: from.offset, to: to.offset, insert } }),
    };
  }

  const mirror = own(input.closest(".CodeMirror"), "CodeMirror");
  if (mirror) {
    const place = (/** @type {Position} */ { line, column }) => ({ line, ch: column });
    return {
      read: () => mirror.getValue("\n"),
      readOnly: !!mirror.getOption("readOnly"),
      replace: (from, to, text) => mirror.replaceRange(text, place(from), place(to)),
    };
  }

  const ace = own(input.closest(".ace_editor"), "env")?.editor;
  if (ace) {
    const place = (/** @type {Position} */ { line, column }) => ({ row: line, column });
    return {
      read: () => ace.session.doc.getAllLines().join("\n"),
      readOnly: ace.getReadOnly(),
      replace: (from, to, text) => ace.session.replace({ start: place(from), end: place(to) }, text),
    };
  }
  return undefined;
}

/**
 * @param {Element} input
 * @param {{start: number, end: number, text: string} | null} change
 * @returns {{text: string, readOnly: boolean} | null} What the editor then holds, or null if its model is out of reach.
 */
function useCodeModel(input, change) {
  const model = codeModelOf(input);
  if (!model) return null;
  if (change && !model.readOnly) {
    const text = model.read();
    const position = (/** @type {number} */ offset) => {
      const lines = text.slice(0, offset).split("\n");
      return { offset, line: lines.length - 1, column: lines[lines.length - 1].length };
    };
    model.replace(position(change.start), position(change.end), change.text);
  }
  return { text: model.read(), readOnly: model.readOnly };
}
