// Passes the mouse to the game, and locks the pointer while it steers.

import { canvas } from "./screen.js";

/** @import { WebGame } from "./built/client.js" */

/** How far a touchpad scrolls for one notch of a wheel. */
const PIXELS_PER_NOTCH = 80;

export class MouseInput {
  #game;
  #wasWanted = false;
  /** Whether it is the game that has asked for the lock to end, and not the player. */
  #isUnlocking = false;
  #scrolled = 0;

  /** @param {WebGame} game */
  constructor(game) {
    this.#game = game;
    addEventListener("mousemove", (event) => {
      if (this.#isLocked()) game.look(event.movementX);
      else game.mouseMoved(event.clientX, event.clientY);
    });
    canvas.addEventListener("mousedown", (event) => {
      if (event.button !== 0) return game.panButton(true);
      if (!this.#isLocked()) game.mouseMoved(event.clientX, event.clientY);
      game.mouseButton(true);
      this.lockIfWanted();
    });
    addEventListener("mouseup", (event) => (event.button === 0 ? game.mouseButton(false) : game.panButton(false)));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.#scroll(event), { passive: true });
    document.addEventListener("pointerlockchange", () => {
      if (!this.#isLocked() && !this.#isUnlocking && document.hasFocus()) game.mouseReleased();
      this.#isUnlocking = false;
    });
  }

  /** Call it for each frame. */
  update() {
    const isWanted = this.#game.wantsMouse();
    // Without a click or a key this works only after an earlier lock, as from one race to the next.
    if (isWanted && !this.#wasWanted) this.lockIfWanted();
    if (!isWanted && this.#isLocked() && !this.#isUnlocking) {
      this.#isUnlocking = true;
      document.exitPointerLock();
    }
    this.#wasWanted = isWanted;
  }

  /** If the browser refuses, the next click or key tries again. */
  lockIfWanted() {
    if (this.#game.wantsMouse() && !this.#isLocked()) canvas.requestPointerLock?.()?.catch(() => {});
  }

  #isLocked() {
    return document.pointerLockElement === canvas;
  }

  /** @param {WheelEvent} event */
  #scroll(event) {
    const isInPixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL;
    const notches = isInPixels ? event.deltaY / PIXELS_PER_NOTCH : event.deltaY;
    this.#scrolled -= Math.max(-1, Math.min(notches, 1));
    const whole = Math.trunc(this.#scrolled);
    this.#scrolled -= whole;
    if (whole !== 0) this.#game.wheel(whole);
  }
}
