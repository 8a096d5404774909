// The clock, the URL and the other small things that the game asks the page for.

/** @type {{game: string | null, art: Record<string, string>, ghosts: Record<string, {time: number, hash: string}>}} */
export const config = JSON.parse(element("config").textContent ?? "");

/** A gap between the two clocks of more than this is time asleep, and not drift. */
const MIN_SLEEP_MS = 1000;

let wallOffset = Date.now() - performance.now();
let slept = 0;
let wakeHandler = () => {};
let isWakeQueued = false;

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** Milliseconds since the page opened. A locked phone's `performance.now` stops, but a race does not. */
export function elapsed() {
  const now = performance.now();
  const offset = Date.now() - now;
  if (offset - wallOffset > MIN_SLEEP_MS) slept += offset - wallOffset;
  wallOffset = offset;
  return now + slept;
}

/** Seconds since 1970, by the device's clock. */
export function unixTime() {
  return Date.now() / 1000;
}

/** @param {Uint8Array<ArrayBuffer>} bytes */
export function fillRandom(bytes) {
  crypto.getRandomValues(bytes);
}

/** @param {string} name */
export function urlParameter(name) {
  return new URLSearchParams(location.search).get(name) ?? undefined;
}

export function gameName() {
  return config.game ?? undefined;
}

export function serverAddress() {
  return location.host;
}

export function isHidden() {
  return document.hidden;
}

export function hasTouchScreen() {
  return matchMedia("(pointer: coarse)").matches;
}

/** @param {string} line */
export function print(line) {
  console.log(line);
}

export function reload() {
  location.reload();
}

/** @param {() => void} handler */
export function onWake(handler) {
  wakeHandler = handler;
}

/** Calls the handler once the running code has returned, since that may be the game's own. */
export function wake() {
  if (isWakeQueued) return;
  isWakeQueued = true;
  queueMicrotask(() => {
    isWakeQueued = false;
    wakeHandler();
  });
}

/** @returns {Promise<void>} Resolves after the browser has had time to draw. */
export function nextTask() {
  return new Promise((resolve) => setTimeout(resolve, 20));
}
