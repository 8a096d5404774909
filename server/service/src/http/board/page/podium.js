// The podium at the end of a series, a knockout or a time attack.

import { byId, make, nameElement } from "./dom.js";

/** @import { Results, SeriesRow, State } from "./types.d.ts" */

/** It stays up for at least this long, even if the next race starts at once. */
const MIN_SHOWN_MS = 15000;
const MEDALS = ["gold", "silver", "bronze"];
const CONFETTI = 70;

/** The results that it was built from. Undefined until the first state has come.
 * @type {string | null | undefined} */
let builtFrom;
let shownUntil = 0;

/** @param {SeriesRow} racer */
function step(racer) {
  const figure = make("div", "figure");
  figure.style.backgroundColor = racer.colour;
  const block = make("div", "block", make("div", "medal"), make("span", "", racer.score));
  if (racer.place === 1) block.prepend(make("h3", "", "Champion"));
  return make("div", `step ${MEDALS[racer.place - 1]}`, nameElement(racer.name), figure, block);
}

/** @param {number} index */
function confetto(index) {
  const piece = make("i", "");
  piece.style.left = `${(100 * index) / CONFETTI}%`;
  piece.style.animationDelay = `${2 + 4 * Math.random()}s`;
  piece.style.animationDuration = `${3 + 2 * Math.random()}s`;
  return piece;
}

/**
 * @param {State} state
 * @param {Results | null} results
 */
export function showPodium(state, results) {
  const standings = results?.series.final ? results.series.standings : [];
  const id = results?.id ?? null;
  if (id !== builtFrom) {
    if (builtFrom !== undefined) shownUntil = performance.now() + MIN_SHOWN_MS;
    builtFrom = id;
    byId("steps").replaceChildren(...standings.slice(0, MEDALS.length).map(step));
    byId("confetti").replaceChildren(...Array.from({ length: CONFETTI }, (_, index) => confetto(index)));
  }
  const isRaceOn = state.race?.stage === "race" || state.race?.stage === "countdown";
  byId("podium").hidden = standings.length === 0 || (isRaceOn && performance.now() > shownUntil);
}
