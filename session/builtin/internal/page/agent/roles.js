// What an element is, what it is called, and what state it is in.

/** @param {string} list */
function words(list) {
  return new Set(list.split(" "));
}

const INTERACTIVE = words(
  "button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab treeitem " +
    "menuitem menuitemcheckbox menuitemradio",
);
const STRUCTURAL = words(
  "alert alertdialog application article banner cell columnheader complementary contentinfo dialog figure form grid " +
    "gridcell group heading image list listitem log main menu menubar meter navigation progressbar radiogroup region " +
    "row rowheader search status table tablist tabpanel toolbar tooltip tree treegrid",
);
const NAMED_BY_CONTENT = words("button link checkbox radio switch option tab menuitem menuitemcheckbox menuitemradio heading");

/** @param {Record<string, string>} tagsByRole */
const invert = (tagsByRole) =>
  new Map(Object.entries(tagsByRole).flatMap(([role, tags]) => tags.split(" ").map((tag) => [tag, role])));

const TAG_ROLES = invert({
  article: "article",
  banner: "header",
  button: "button summary",
  canvas: "canvas",
  cell: "td",
  columnheader: "th",
  complementary: "aside",
  contentinfo: "footer",
  dialog: "dialog",
  figure: "figure",
  form: "form",
  group: "fieldset details",
  heading: "h1 h2 h3 h4 h5 h6",
  iframe: "iframe frame",
  list: "ul ol menu",
  listitem: "li",
  main: "main",
  media: "video audio",
  meter: "meter",
  navigation: "nav",
  progressbar: "progress",
  row: "tr",
  search: "search",
  status: "output",
  table: "table",
  textbox: "textarea",
});
const INPUT_ROLES = invert({
  button: "button submit reset image file",
  checkbox: "checkbox",
  radio: "radio",
  searchbox: "search",
  slider: "range",
  spinbutton: "number",
});

/** @param {Element} element */
function isEditor(element) {
  const editable = attribute(element, "contenteditable");
  if (editable !== null && editable !== "false") return true;
  return tagOf(element) === "body" ? document.designMode === "on" : /** @type {{editContext?: object}} */ (element).editContext?.constructor.name === "EditContext";
}

/**
 * @param {Element} element
 * @returns {string | undefined}
 */
function roleOf(element) {
  const tag = tagOf(element);
  const stated = attribute(element, "role")?.trim().split(" ")[0];
  if (tag.endsWith("frame") && isFrame(element)) return "iframe";
  if (stated && (INTERACTIVE.has(stated) || STRUCTURAL.has(stated))) return stated;
  if (tag === "input" && element instanceof HTMLInputElement) return INPUT_ROLES.get(element.type) ?? "textbox";
  if (tag === "select" && element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (tag === "a") return attribute(element, "href") === null ? undefined : "link";
  if (tag === "img" || tag === "svg" || stated === "img") return nameOf(element, "image") ? "image" : undefined;
  if (isEditor(element)) return "textbox";
  const role = TAG_ROLES.get(tag);
  return (stated === "presentation" || stated === "none") && role !== "button" ? undefined : role;
}

/** @type {Map<Node, Map<Element, Element[]>>} By root. An element's own list of labels costs a search of the page. */
const labelIndex = new Map();

/** @param {Element} control */
function labelsOf(control) {
  if (!("labels" in control) || control instanceof HTMLFormElement) return [];
  const root = /** @type {Document | ShadowRoot} */ (control.getRootNode());
  let index = labelIndex.get(root);
  if (!index) {
    index = Map.groupBy(root.querySelectorAll("label"), (label) => label.control ?? label);
    labelIndex.set(root, index);
  }
  return index.get(control) ?? [];
}

/**
 * The text that an element contributes to a name. Fields give none, so that no value ends up in one.
 * @param {Element} element
 * @returns {string}
 */
function contentOf(element) {
  const only = firstChildOf(element);
  if (only instanceof Text && element instanceof HTMLAnchorElement && !nextSiblingOf(only)) return only.data;
  let text = "";
  for (const node of renderedChildren(element)) {
    if (node instanceof Text) text += node.data;
    if (!(node instanceof Element) || node instanceof HTMLSelectElement || node instanceof HTMLTextAreaElement) continue;
    const style = attribute(node, "aria-hidden") === "true" ? undefined : renderedStyle(node);
    if (!style) continue;
    const own = attribute(node, "aria-label") ?? attribute(node, "alt");
    const inner = node instanceof HTMLInputElement ? "" : (own ?? (contentOf(node) || svgTitle(node)));
    text += own === null && isInline(style) && tagOf(node) !== "br" && !gapBeside(style) ? inner : ` ${inner} `;
  }
  return text;
}

/** @param {Element} element */
function svgTitle(element) {
  return element instanceof SVGElement ? (element.querySelector(":scope > title")?.textContent ?? "") : "";
}

/** @param {Element} element */
function nativeName(element) {
  if (element instanceof HTMLInputElement && ["button", "submit", "reset"].includes(element.type)) {
    return element.value || { submit: "Submit", reset: "Reset" }[element.type];
  }
  const caption =
    element instanceof HTMLFieldSetElement || element instanceof HTMLTableElement
      ? element.querySelector(":scope > legend, :scope > caption")
      : null;
  return caption ? contentOf(caption) : (attribute(element, "alt") ?? svgTitle(element));
}

/**
 * @param {Element} element
 * @param {string} role
 */
function nameOf(element, role) {
  const root = /** @type {Document | ShadowRoot} */ (Node.prototype.getRootNode.call(element));
  const labelling = attribute(element, "aria-labelledby")?.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
  return (
    squeeze(labelling?.map(contentOf).join(" ") ?? "") ||
    squeeze(attribute(element, "aria-label") ?? "") ||
    squeeze(labelsOf(element).map(contentOf).join(" ")) ||
    squeeze(nativeName(element) ?? "") ||
    (NAMED_BY_CONTENT.has(role) || role === "generic" ? squeeze(contentOf(element)) : "") ||
    squeeze(attribute(element, "title") ?? attribute(element, "placeholder") ?? "")
  );
}

/** @type {WeakSet<Element>} A "show password" button changes the type, and not what the field holds. */
const passwords = new WeakSet();

/** @param {Element} element */
function isSecret(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.type === "password" || /password/.test(attribute(element, "autocomplete") ?? "")) passwords.add(element);
  return passwords.has(element);
}

/** @param {Element} element */
function shownValue(element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "file") return Array.from(element.files ?? [], (file) => file.name).join(", ");
    if (["checkbox", "radio", "button", "submit", "reset", "image"].includes(element.type)) return "";
    return element.value && isSecret(element) ? "[redacted]" : element.value;
  }
  if (element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement) return element.value;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) return String(element.value);
  if (element instanceof HTMLElement && isEditor(element)) return element.innerText.trim();
  return attribute(element, "aria-valuetext") ?? attribute(element, "aria-valuenow") ?? "";
}

/** @param {Element} element */
function isChecked(element) {
  const native = element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
  return native ? element.checked : attribute(element, "aria-checked") === "true";
}

/** @param {Element} element */
function isDisabled(element) {
  return Element.prototype.matches.call(element, ':disabled, [aria-disabled="true"]');
}

function focusedElement() {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement); ) element = inner;
  return element;
}
