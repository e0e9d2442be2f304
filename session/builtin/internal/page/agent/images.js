// Copies the pixels of an image, a canvas or a video.

import { attribute } from "./dom.js";
import { elementOf } from "./refs.js";
import { mixText } from "./wire.js";

/** What is smaller, in pixels, is an icon. */
const LARGE = 48;

/** How long an image that the page has put off may take to come, in milliseconds. */
const LOADING_MS = 2000;

/** @param {Element} element */
export function isLargePicture(element) {
  const picture = element instanceof HTMLImageElement || element instanceof HTMLCanvasElement || element instanceof HTMLVideoElement;
  return picture && element.offsetWidth >= LARGE && element.offsetHeight >= LARGE;
}

/**
 * The address of an image that the page will load only when it is scrolled to, or else "".
 * @param {HTMLImageElement} image
 */
function postponedSource(image) {
  const later = attribute(image, "data-src");
  const standsIn = !image.currentSrc || image.currentSrc.startsWith("data:") || image.naturalWidth === 1;
  if (later && standsIn) return URL.parse(later, document.baseURI)?.href ?? "";
  return image.complete ? "" : image.currentSrc || image.src;
}

/**
 * A word that changes with an image's file. It is empty for one that is broken, or that the page calls mere decoration.
 * @param {Element} element
 */
export function pictureVersion(element) {
  if (element instanceof HTMLVideoElement) return element.videoWidth ? "video" : "";
  if (!(element instanceof HTMLImageElement)) return "canvas";
  const decorates = (attribute(element, "alt") === "" || attribute(element, "role") === "presentation") && !element.closest("figure");
  const source = postponedSource(element) || (element.naturalWidth > 1 && element.currentSrc);
  return source && !decorates ? `${mixText(source.length, source.slice(-200))} ${element.complete}` : "";
}

/**
 * The address that an element's pixels come from, for the guard to judge before any is loaded or copied.
 * @param {number} ref
 */
export function imageSource(ref) {
  const element = elementOf(ref);
  const source = element instanceof HTMLImageElement ? postponedSource(element) || element.currentSrc : "";
  return source.startsWith("data:") ? "" : source;
}

/**
 * Loads a copy of an image that the page has put off, and leaves the page's own as it is.
 * @param {Element} element
 */
async function loaded(element) {
  const source = element instanceof HTMLImageElement && postponedSource(element);
  if (!source) return element;
  const copy = Object.assign(new Image(), { crossOrigin: element.crossOrigin, referrerPolicy: element.referrerPolicy });
  await new Promise((resolve) => {
    Object.assign(copy, { onload: resolve, onerror: resolve, src: source });
    setTimeout(resolve, LOADING_MS);
  });
  return copy;
}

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
  const element = await loaded(elementOf(ref));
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
