import { Counters, numeral, sameCounts } from "../counters.js";
import { same, show, test } from "./harness.js";

test("numerals follow the list's type", () => {
  same([numeral(28, "lower-alpha"), numeral(1994, "upper-roman"), numeral(7, "decimal-leading-zero"), numeral(0, "lower-roman")], ["ab", "MCMXCIV", "07", "0"]);
});

test("a reversed list counts down, and goes on from a value", () => {
  const byId = show("<ol id=list reversed><li>a<li value=9>b<li>c</ol>");
  const counters = new Counters();
  same([...byId("list").children].map((item) => counters.marker(item, "decimal")), ["3.", "9.", "8."]);
});

test("counting leaves an earlier state of the counters as it was", () => {
  const byId = show('<div id=outer style="counter-reset: n 4"><p id=inner style="counter-increment: n 2"></div>');
  const counters = new Counters();
  counters.count(byId("outer"), getComputedStyle(byId("outer")));
  const before = counters.named;
  counters.count(byId("inner"), getComputedStyle(byId("inner")));
  same([counters.text(byId("inner"), 'counter(n) "."'), before.get("n")?.[0].value, sameCounts(before, counters.named)], ["6.", 4, false]);
});
