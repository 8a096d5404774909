// The bundled levels' searched runs. The page knows their times, and fetches one only to race it.

import { download } from "./download.js";
import { config } from "./environment.js";

/** @param {string} course The first 16 digits of a course's hash. */
export function ghostTime(course) {
  return config.ghosts[course]?.time;
}

/** @param {string} course As for `ghostTime`. */
export function fetchGhost(course) {
  return download(`ghosts/${config.ghosts[course]?.hash}.replay`);
}
