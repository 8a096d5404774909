// Passes keys to the game, except those of a text field and the browser's own.

/** @import { WebGame } from "./built/client.js" */
/** @import { MouseInput } from "./mouse.js" */

const BROWSER_KEYS = new Set(["F5", "F11", "F12"]);

/**
 * @param {WebGame} game
 * @param {MouseInput} mouse
 */
export function listenToKeyboard(game, mouse) {
  addEventListener("keydown", (event) => {
    const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !/^(Control|Alt)/.test(event.code);
    if (event.target instanceof HTMLInputElement || BROWSER_KEYS.has(event.code)) return;
    if (isShortcut) {
      if (!event.altKey && event.key.length === 1 && game.shortcut(event.key, event.shiftKey)) event.preventDefault();
      return;
    }
    event.preventDefault();
    const typed = [...event.key].length === 1 ? event.key : "";
    game.keyDown(event.code, typed, event.repeat, event.shiftKey);
    // A browser does not count Esc as consent.
    if (!event.repeat && event.code !== "Escape") mouse.lockIfWanted();
  });
  addEventListener("keyup", (event) => {
    // macOS tells of no key that was let go while Command was down.
    if (event.key === "Meta") game.focusLost();
    else game.keyUp(event.code);
  });
  addEventListener("blur", () => game.focusLost());
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) {
      game.focusLost();
      game.keepUnsavedWork();
    }
    game.poll();
  });
}
