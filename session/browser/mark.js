/**
 * Begins the name of each visible match with the mark and a number, until the global function of that name is called.
 * @param {string} selector
 * @param {string} mark
 * @returns {string} The mark, and how many matches are visible and hidden.
 */
function markMatches(selector, mark) {
  /** @type {(root: Document | ShadowRoot) => Element[]} */
  const search = (root) => [
    ...root.querySelectorAll(selector),
    ...[...root.querySelectorAll("*")].flatMap((element) => {
      const inner = element.shadowRoot ?? /** @type {HTMLIFrameElement} */ (element).contentDocument;
      return inner ? search(inner) : [];
    }),
  ];
  let matches;
  try {
    matches = search(document);
  } catch {
    return "invalid";
  }
  const shown = matches.filter((element) => element.checkVisibility({ visibilityProperty: true }) || element.matches("input[type=file]"));
  const undo = shown.slice(0, 1000).flatMap((element, i) => {
    const name = element.ariaLabel ?? /** @type {HTMLInputElement} */ (element).labels?.[0]?.textContent ?? element.textContent ?? "";
    const attributes = ["aria-label", "aria-labelledby"].map((key) => ({ key, value: element.getAttribute(key) }));
    element.removeAttribute("aria-labelledby");
    element.ariaLabel = `${mark}-${i} ${name.trim().slice(0, 60)}`;
    return attributes.map(({ key, value }) => () => (value === null ? element.removeAttribute(key) : element.setAttribute(key, value)));
  });
  const restore = () => Reflect.deleteProperty(globalThis, mark) && undo.splice(0).forEach((step) => step());
  if (undo.length > 0) {
    Reflect.set(globalThis, mark, restore);
    setTimeout(restore, 30_000); // in case cic is stopped first
  }
  return `${mark}=${shown.length},${matches.length - shown.length}`;
}
