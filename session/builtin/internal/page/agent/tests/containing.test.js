import { clippersOf, holderOf } from "../containing.js";
import { same, show, test } from "./harness.js";

test("the holder of a positioned element is the one that the browser places it in", () => {
  const styles = ["", "position: relative", "transform: scale(1)", "filter: blur(0)", "contain: paint", "will-change: translate", "display: contents; position: relative", "opacity: 0.5"];
  for (const style of styles) {
    for (const position of ["absolute", "fixed"]) {
      const byId = show(`<div id=box style="margin-left: 50px; ${style}"><p id=held style="position: ${position}; left: 0">a</p></div>`);
      same([style, position, holderOf(byId("held"), position) === byId("box")], [style, position, byId("held").getBoundingClientRect().left > 0]);
    }
  }
});

test("a box clips only what is laid out in it", () => {
  const byId = show('<div id=far style="overflow: auto; position: relative"><div id=near style="overflow: hidden"><p id=flows></p><p id=held style="position: absolute"></p></div></div>');
  const clippers = (/** @type {string} */ id) => [...clippersOf(byId(id))].map((box) => box.id);
  same([clippers("flows"), clippers("held")], [["near", "far"], ["far"]]);
});
