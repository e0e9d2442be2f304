// What an element is.

import { INPUT_ROLES, INTERACTIVE, invert, LISTED_IF_NAMED, statedRole, STRUCTURAL } from "./aria.js";
import { attribute, firstChildOf, isFrame, nextElementOf, previousElementOf, tagOf } from "./dom.js";
import { nameOf } from "./names.js";
import { isEditor } from "./values.js";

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

/**
 * @param {Element} element
 * @returns {string | undefined}
 */
export function roleOf(element) {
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
