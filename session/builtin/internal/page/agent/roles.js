// What an element is, and what it holds.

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
    "row rowheader search status table tablist tabpanel toolbar tooltip tree treegrid feed marquee note scrollbar timer",
);
/** Roles that say too little to have a line, unless the page names the element. */
const LISTED_IF_NAMED = words("blockquote definition document math region rowgroup separator term");
/** Roles that never have a line. They still hide the role that the tag would give. */
const SILENT = words("none generic paragraph caption code deletion emphasis insertion mark strong subscript superscript time");
const ROLE_SYNONYMS = new Map([["img", "image"], ["presentation", "none"], ["directory", "list"]]);
const NAMED_BY_CONTENT = words("button link checkbox radio switch option tab menuitem menuitemcheckbox menuitemradio heading treeitem");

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
const NAMED_TAG_ROLES = invert({
  blockquote: "blockquote",
  group: "address hgroup",
  list: "dl",
  math: "math",
  region: "section",
  rowgroup: "thead tbody tfoot",
  separator: "hr",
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
 * The first role that is known, of those that an element states.
 * @param {Element} element
 */
function statedRole(element) {
  const stated = ariaOf(element, "role");
  if (!stated) return undefined;
  const roles = stated.toLowerCase().split(/\s+/).map((role) => ROLE_SYNONYMS.get(role) ?? role);
  return roles.find((role) => INTERACTIVE.has(role) || STRUCTURAL.has(role) || LISTED_IF_NAMED.has(role) || SILENT.has(role));
}

/**
 * @param {Element} element
 * @returns {string | undefined}
 */
function roleOf(element) {
  const tag = tagOf(element);
  const stated = statedRole(element);
  if (tag.endsWith("frame") && isFrame(element)) return "iframe";
  if (stated && (INTERACTIVE.has(stated) || STRUCTURAL.has(stated))) return stated;
  if (tag === "input" && element instanceof HTMLInputElement) return INPUT_ROLES.get(element.type) ?? "textbox";
  if (tag === "select" && element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? "listbox" : "combobox";
  if (tag === "a" || tag === "area") return (attribute(element, "href") ?? attribute(element, "xlink:href")) === null ? undefined : "link";
  if (tag === "img" || tag === "svg") return nameOf(element, "image") ? "image" : undefined;
  if (isEditor(element)) return "textbox";
  const role = TAG_ROLES.get(tag);
  if (role === "button" || role === "textbox") return role;
  if (role && !stated) return roleInPlace(element, role);
  const named = stated ? (LISTED_IF_NAMED.has(stated) ? stated : undefined) : NAMED_TAG_ROLES.get(tag);
  return named && nameOf(element, named) ? named : undefined;
}

/**
 * Some tags mean one thing or another by what is around them.
 * @param {Element} element
 * @param {string} role
 */
function roleInPlace(element, role) {
  if (role === "banner" || role === "contentinfo") {
    return element.closest("article, aside, main, nav, section, [role=article], [role=main]") && !nameOf(element, role) ? undefined : role;
  }
  if (role !== "cell" && role !== "columnheader" && role !== "row") return role;
  const table = element.closest("table");
  const kind = table && statedRole(table);
  if (kind === "none") return undefined;
  if (role === "cell") return kind === "grid" || kind === "treegrid" ? "gridcell" : role;
  if (role === "row") return role;
  const scope = attribute(element, "scope")?.toLowerCase();
  const besideData = [previousElementOf(element), nextElementOf(element)].some((cell) => cell && tagOf(cell) === "td" && firstChildOf(cell));
  return (scope ? scope.startsWith("row") : besideData) ? "rowheader" : role;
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
  return attribute(element, "aria-valuetext") ?? ariaOf(element, "aria-valuenow") ?? "";
}

/** @param {Element} element */
function isChecked(element) {
  const native = element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio");
  return native ? element.checked : ariaOf(element, "aria-checked") === "true";
}

/** @param {Element} element */
function isDisabled(element) {
  return Element.prototype.matches.call(element, ':disabled, [aria-disabled="true"], [aria-disabled="true"] *') || internals.get(element)?.["aria-disabled"] === "true";
}

function focusedElement() {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowOf(element)?.activeElement); ) element = inner;
  return element;
}
