// Knows ARIA's roles, and what an element states of itself.

import { attribute } from "./dom.js";

/** @param {string} list */
export function words(list) {
  return new Set(list.split(" "));
}

export const INTERACTIVE = words(
  "button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab treeitem " +
    "menuitem menuitemcheckbox menuitemradio",
);

export const STRUCTURAL = words(
  "alert alertdialog application article banner cell columnheader complementary contentinfo dialog figure form grid " +
    "gridcell group heading image list listitem log main menu menubar meter navigation progressbar radiogroup region " +
    "row rowheader search status table tablist tabpanel toolbar tooltip tree treegrid feed marquee note scrollbar timer",
);

/** Roles that say too little to have a line, unless the page names the element. */
export const LISTED_IF_NAMED = words("blockquote definition document math region rowgroup separator term");

/** Roles that never have a line. They still hide the role that the tag would give. */
const SILENT = words("none generic paragraph caption code deletion emphasis insertion mark strong subscript superscript time");

const ROLE_SYNONYMS = new Map([["img", "image"], ["presentation", "none"], ["directory", "list"]]);

export const NAMED_BY_CONTENT = words("button link checkbox radio switch option tab menuitem menuitemcheckbox menuitemradio heading treeitem");

/** @param {Record<string, string>} tagsByRole */
export const invert = (tagsByRole) =>
  new Map(Object.entries(tagsByRole).flatMap(([role, tags]) => tags.split(" ").map((tag) => [tag, role])));
export const INPUT_ROLES = invert({
  button: "button submit reset image file",
  checkbox: "checkbox",
  radio: "radio",
  searchbox: "search",
  slider: "range",
  spinbutton: "number",
});

/** @type {WeakMap<Element, Record<string, string>>} As the attributes that would say the same. */
export const internals = new WeakMap();

/**
 * An ARIA attribute, or what the element has stated in its place.
 * @param {Element} element
 * @param {string} name
 */
export function ariaOf(element, name) {
  return attribute(element, name) ?? internals.get(element)?.[name] ?? null;
}

/**
 * The first role that is known, of those that an element states.
 * @param {Element} element
 */
export function statedRole(element) {
  const stated = ariaOf(element, "role");
  if (!stated) return undefined;
  const roles = stated.toLowerCase().split(/\s+/).map((role) => ROLE_SYNONYMS.get(role) ?? role);
  return roles.find((role) => [INTERACTIVE, STRUCTURAL, LISTED_IF_NAMED, SILENT].some((known) => known.has(role)));
}
