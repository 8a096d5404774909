// Helpers for the page and its requests. Racers choose their names, so text reaches the page only as
// text nodes.

/** A request that takes longer than this has failed. */
const REQUEST_TIMEOUT_MS = 3000;

/** The layout for a phone, as in page.css. */
export const phone = matchMedia("(max-width: 900px), (orientation: portrait)");

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * A racer's name. A long one is set smaller, rather than cut.
 * @param {string} name
 */
export function nameElement(name) {
  const size = name.length > 19 ? "longest" : name.length > 14 ? "long" : "";
  return make("span", "name", make("span", size, name));
}

/**
 * A time as `1:02.345`.
 * @param {number} ms
 * @param {number} decimals
 */
export function formatTime(ms, decimals) {
  const seconds = String(Math.floor(ms / 1000) % 60).padStart(2, "0");
  const fraction = String(Math.floor(ms) % 1000).padStart(3, "0").slice(0, decimals);
  return `${Math.floor(ms / 60000)}:${seconds}${decimals ? "." : ""}${fraction}`;
}

/**
 * Asks the server for one of a room's files.
 * @param {string} path
 * @param {string | null} room With null, the server chooses.
 * @param {Record<string, string>} parameters
 */
export async function request(path, room, parameters = {}) {
  const query = new URLSearchParams(room === null ? parameters : { ...parameters, room });
  const response = await fetch(`${path}?${query}`, { signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
  // The server has been restarted, and wants its password again.
  if (response.status === 403) location.reload();
  return response;
}

/**
 * Runs `work` again and again, starting it at most once in `interval()` ms. A failure is tried again:
 * main.js says when the server is not answering.
 * @param {() => Promise<void>} work
 * @param {() => number} interval
 */
export async function repeat(work, interval) {
  for (;;) {
    const beganAt = performance.now();
    await work().catch((error) => console.debug(error));
    await new Promise((resume) => setTimeout(resume, beganAt + interval() - performance.now()));
  }
}
