import { nameOf, resetNames } from "../names.js";
import { roleOf } from "../roles.js";
import { same, show, test } from "./harness.js";

test("roles and names come from tags, labels and content", () => {
  for (const [html, role, name] of [
    ["<button id=it>Save <b>all</b></button>", "button", "Save all"],
    ["<label>Keep <input type=number value=3> days <input id=other></label><label for=it>Age</label><input id=it type=range>", "slider", "Age"],
    ["<p id=first>One</p><p id=second hidden>two</p><nav id=it aria-labelledby='first second'></nav>", "navigation", "One two"],
    ["<label><input id=it type=checkbox> Use <input type=password value=hidden></label>", "checkbox", "Use"],
    ["<style>a::after { content: ' (new)' }</style><a id=it href=#>Notes</a>", "link", "Notes (new)"],
  ]) {
    const element = show(html)("it");
    resetNames();
    same([roleOf(element), nameOf(element, role)], [role, name]);
  }
});
