// Copies the pixels of an image, a canvas or a video.

import { elementOf } from "./refs.js";

/** @param {Element} element */
function naturalSize(element) {
  if (element instanceof HTMLImageElement) return { source: element, width: element.naturalWidth, height: element.naturalHeight };
  if (element instanceof HTMLVideoElement) return { source: element, width: element.videoWidth, height: element.videoHeight };
  return element instanceof HTMLCanvasElement ? { source: element, width: element.width, height: element.height } : undefined;
}

/**
 * @param {number} ref
 * @param {{png: boolean, maxWidth: number, maxHeight: number}} options
 * @param {string} file The image's own file in base64, for one from another origin. It may be empty.
 * @returns {Promise<{data?: string, url?: string, isCanvas?: boolean}>} The picture in base64, or else the URL of a file that would help.
 */
export async function drawImage(ref, { png, maxWidth, maxHeight }, file) {
  const element = elementOf(ref);
  const natural = naturalSize(element);
  if (!natural?.width || !natural.height) return {};
  const scale = Math.min(1, maxWidth / natural.width, maxHeight / natural.height);
  const canvas = new OffscreenCanvas(Math.max(1, Math.round(natural.width * scale)), Math.max(1, Math.round(natural.height * scale)));
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
  if (!png) {
    context.fillStyle = "white"; // JPEG would make what is clear black
    context.fillRect(0, 0, canvas.width, canvas.height);
  }
  try {
    const bytes = Uint8Array.from(atob(file), (character) => character.charCodeAt(0));
    context.imageSmoothingQuality = "high";
    context.drawImage(file ? await createImageBitmap(new Blob([bytes])) : natural.source, 0, 0, canvas.width, canvas.height);
    const blob = await canvas.convertToBlob({ type: png ? "image/png" : "image/jpeg", quality: 0.85 });
    const data = btoa(Array.from(new Uint8Array(await blob.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""));
    return { data, isCanvas: element instanceof HTMLCanvasElement };
  } catch {
    return element instanceof HTMLImageElement ? { url: element.currentSrc } : {};
  }
}
