// Loads the game and runs its loop. The game itself is in WebAssembly, built from client/web.

import { artBytes, onArtArrived } from "./art.js";
import init, { WebGame, runBench } from "./built/client.js";
import { StaleFileError, download } from "./download.js";
import { onWake, urlParameter } from "./environment.js";
import { TextFields } from "./fields.js";
import { onFiles } from "./files.js";
import { GamepadInput } from "./gamepad.js";
import { listenToKeyboard } from "./keyboard.js";
import { MouseInput } from "./mouse.js";
import { hideMessage, onResize, showFailure } from "./screen.js";
import { unlockSoundOnInput } from "./sound.js";
import { listenToTouch } from "./touch.js";

/** How often the game is polled when nothing else wakes it, as in a hidden tab. */
const POLL_MS = 100;

/** @param {string} name */
function downloadBuilt(name) {
  return download(new URL(`built/${name}`, import.meta.url));
}

/** @param {WebGame} game */
function run(game) {
  const fields = new TextFields(game);
  const mouse = new MouseInput(game);
  const gamepad = new GamepadInput(game);
  listenToKeyboard(game, mouse);
  listenToTouch(game, fields);
  unlockSoundOnInput();
  onResize((width, height, insets) => game.resize(width, height, devicePixelRatio, insets));
  onWake(() => game.poll());
  onArtArrived(() => game.artArrived());
  onFiles((files) => game.openFiles(files));
  setInterval(() => game.poll(), POLL_MS);
  addEventListener("beforeunload", (event) => {
    if (game.keepUnsavedWork()) event.preventDefault();
  });

  function frame() {
    gamepad.poll();
    if (game.frame()) fields.update();
    mouse.update();
    requestAnimationFrame(frame);
  }
  frame();
  hideMessage();
  if (urlParameter("json") !== undefined) Object.assign(window, { cubraceCamera: () => [...game.camera()] });
}

// After a panic, or an error in this code, the game's state cannot be trusted. An extension's errors are not ours.
addEventListener("error", (event) => {
  if (event.error instanceof WebAssembly.RuntimeError || event.filename.startsWith(location.origin)) {
    showFailure("The game has crashed. Reload the page to get your seat back.");
  }
});

async function start() {
  const files = Promise.all([downloadBuilt("upright.ttf"), downloadBuilt("italic.ttf")]);
  artBytes("ui/logo");
  const [[upright, italic]] = await Promise.all([
    files,
    downloadBuilt("client.wasm").then((bytes) => init({ module_or_path: bytes })),
  ]);
  const bench = urlParameter("bench");
  if (bench === undefined) {
    run(new WebGame(upright, italic));
  } else {
    await runBench(bench);
  }
}

start().catch((/** @type {unknown} */ error) => {
  if (typeof error === "string") showFailure(error);
  else if (error instanceof StaleFileError) showFailure(error.message);
  else showFailure(`The game could not start (${String(error)}). Reload the page, or try another browser.`);
});
