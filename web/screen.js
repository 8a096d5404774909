// The canvas, its size, and the sentences that cover it.

import { element } from "./environment.js";

export const canvas = /** @type {HTMLCanvasElement} */ (element("screen"));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
let hasFailed = false;

/**
 * @param {Uint32Array<ArrayBuffer>} rgba A view of the game's memory.
 * @param {number} width
 * @param {number} height
 */
export function present(rgba, width, height) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const bytes = new Uint8ClampedArray(rgba.buffer, rgba.byteOffset, rgba.byteLength);
  context.putImageData(new ImageData(bytes, width, height), 0, 0);
}

/** @param {(width: number, height: number, insets: Float32Array) => void} handler Also called at once. */
export function onResize(handler) {
  function report() {
    const style = getComputedStyle(element("insets"));
    const insets = [style.paddingTop, style.paddingRight, style.paddingBottom, style.paddingLeft];
    handler(canvas.clientWidth, canvas.clientHeight, Float32Array.from(insets, parseFloat));
  }
  const observer = new ResizeObserver(report);
  observer.observe(canvas);
  observer.observe(element("insets"), { box: "border-box" });
  // A zoom, or a move to another screen, changes only the pixel ratio.
  addEventListener("resize", report);
  report();
}

export function isFullScreen() {
  return Boolean(document.fullscreenElement);
}

export function toggleFullScreen() {
  // An iPhone has no full screen.
  const change = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen?.();
  change?.catch(() => {});
}

export function saveScreenshot() {
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: "cubrace.png" }).click();
}

/** @param {string} text */
export function showMessage(text) {
  element("message").textContent = text;
  element("cover").hidden = false;
}

export function hideMessage() {
  element("cover").hidden = !hasFailed;
}

/** @param {string} text A sentence that says what to do, shown with a button to reload. */
export function showFailure(text) {
  hasFailed = true;
  showMessage(text);
  element("reload").hidden = false;
  document.exitPointerLock?.();
}
