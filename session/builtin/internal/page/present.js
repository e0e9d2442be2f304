// Runs among the page's own scripts, on the object that a user's script ended with.

/**
 * @param {unknown} result
 * @returns {Promise<string>}
 */
async function present(result) {
  const value = await result;
  if (typeof value !== "object" || value === null) return String(value);
  /** @type {unknown[]} */
  const holders = [];
  /** @type {unknown[]} */
  const originals = [];
  return JSON.stringify(value, function (_, item) {
    if (typeof item === "bigint" || item instanceof RegExp || item instanceof Error) return String(item);
    if (typeof item !== "object" || item === null) return item;
    if (item instanceof Node) return item instanceof Element ? `<${item.localName}${item.id && "#" + item.id}>` : item.nodeName;
    holders.length = originals.length = holders.indexOf(this) + 1;
    if (originals.includes(item)) return "[circular]";
    const plain = Symbol.iterator in item && !Array.isArray(item) ? [...item] : item;
    holders.push(plain);
    originals.push(item);
    return plain;
  });
}
