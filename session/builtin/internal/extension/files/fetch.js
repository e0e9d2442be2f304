// The page's end of `cic fetch`. It runs as a content script, which neither the page's scripts nor its security policy reach.

/** @typedef {{url: string, method: string, origin: string, cookies: boolean}} FetchStart */
/** @typedef {{data?: string, done?: boolean, failure?: string}} FetchPart */

/**
 * @param {number} tabId
 * @param {string} id
 * @param {FetchStart | "check" | "read" | "end"} step
 */
async function fetchInPage(tabId, id, step) {
  const [top] = await chrome.scripting.executeScript({ target: { tabId }, func: fetchStep, args: [id, step], injectImmediately: true });
  return top?.result ?? { failure: "the tab has left the page" };
}

/**
 * It is sent to the page alone. The host knows the request by its Accept header, and makes the real one of it.
 * @param {string} id
 * @param {FetchStart | "check" | "read" | "end"} step
 * @returns {Promise<FetchPart>}
 */
async function fetchStep(id, step) {
  const partBytes = 1 << 20;
  const patienceMs = 500;
  const gatherMs = 5;
  /** @typedef {ReadableStreamReadResult<Uint8Array<ArrayBuffer>>} Read */
  /** @typedef {{abort: AbortController, read: () => Promise<Read>, next?: Promise<Read>, failure?: string}} Open */
  /** @type {Map<string, Open>} */
  const fetches = Reflect.get(globalThis, "fetches") ?? new Map();
  Reflect.set(globalThis, "fetches", fetches);

  if (typeof step === "object") {
    if (location.origin !== step.origin) return { failure: "the tab has left the page" };
    const abort = new AbortController();
    const credentials = step.cookies ? "include" : "omit";
    const response = fetch(step.url, { method: step.method, headers: { accept: id }, credentials, cache: "no-store", redirect: "manual", signal: abort.signal });
    const reader = response.then(({ body }) => (body ?? new Blob().stream()).getReader());
    /** @type {Open} */
    const begun = { abort, read: async () => (await reader).read() };
    reader.catch((error) => (begun.failure = error.message));
    fetches.set(id, begun);
    return {};
  }
  const open = fetches.get(id);
  if (!open) return { failure: "the tab has left the page" };
  if (step === "check") return { failure: open.failure };
  if (step === "end") {
    open.abort.abort();
    fetches.delete(id);
    return {};
  }

  /** @type {BlobPart[]} */
  const parts = [];
  let done = false;
  for (let size = 0; size < partBytes && !done; ) {
    const pause = new Promise((resolve) => setTimeout(resolve, size > 0 ? gatherMs : patienceMs));
    /** @type {Read | Error | undefined} */
    const read = await Promise.race([(open.next ??= open.read()), pause]).catch((error) => new Error(error.message));
    if (read instanceof Error && size === 0) return { failure: read.message };
    if (!read || read instanceof Error) break;
    open.next = undefined;
    done = read.done;
    if (read.value) parts.push(read.value);
    size += read.value?.length ?? 0;
  }
  const encoder = new FileReader();
  await new Promise((resolve) => Object.assign(encoder, { onloadend: resolve }).readAsDataURL(new Blob(parts)));
  return encoder.error ? { failure: encoder.error.message } : { data: String(encoder.result).split(",")[1], done };
}
