// Gets the file of a PDF, since the browser's viewer gives its text to no extension.

/** How long it may take to come, in milliseconds. */
const FETCHING_MS = 20_000;

/**
 * The file is the cache's, unless the site has forbidden to keep it.
 * @param {number} most How many bytes are enough.
 * @returns {Promise<{data?: string, failure?: string}>} The file in base64.
 */
export async function pdfFile(most) {
  try {
    const response = await fetch(location.href, { cache: "force-cache", mode: "same-origin", signal: AbortSignal.timeout(FETCHING_MS) });
    if (!response.ok || !response.body) return { failure: `the site does not send it again (HTTP ${response.status})` };
    const stream = response.body.getReader();
    /** @type {BlobPart[]} */
    const parts = [];
    for (let size = 0; size < most; ) {
      const { value } = await stream.read();
      if (!value) break;
      size += value.length;
      parts.push(value);
    }
    await stream.cancel();
    const reader = new FileReader();
    await new Promise((resolve) => Object.assign(reader, { onloadend: resolve }).readAsDataURL(new Blob(parts).slice(0, most)));
    return { data: /** @type {string} */ (reader.result).split(",")[1] };
  } catch {
    return { failure: "the site does not send it again" };
  }
}
