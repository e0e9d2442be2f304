// Runs the tests of the agent's modules in a page, and gathers what fails.

/** @type {[string, () => void | Promise<void>][]} */
const tests = [];

/**
 * @param {string} name
 * @param {() => void | Promise<void>} run
 */
export function test(name, run) {
  tests.push([name, run]);
}

/**
 * @param {unknown} got
 * @param {unknown} want
 */
export function same(got, want) {
  if (JSON.stringify(got) !== JSON.stringify(want)) throw new Error(`got ${JSON.stringify(got)}, want ${JSON.stringify(want)}`);
}

/**
 * Replaces the page's content, and returns what finds an element of it by its id.
 * @param {string} html
 */
export function show(html) {
  document.body.innerHTML = html;
  return (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
}

export async function runAll() {
  const failures = [];
  for (const [name, run] of tests) {
    try {
      await run();
    } catch (error) {
      failures.push(`${name}: ${error instanceof Error ? error.stack : error}`);
    }
  }
  return { ran: tests.length, failures };
}
