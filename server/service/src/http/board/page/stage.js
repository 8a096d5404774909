// The leader's own view, and between races the vote.

import { byId, make, phone, request } from "./dom.js";

/** @import { State } from "./types.d.ts" */

const view = /** @type {HTMLCanvasElement} */ (byId("view"));
/** The round whose ballot is on the page. */
let ballotRound = "";

/**
 * Fetches the next picture. A phone has no room for it, and spares the network.
 * @param {State | null} state
 */
export async function showView(state) {
  if (!state?.round || phone.matches || document.hidden) return;
  const response = await request("view.jpg", state.room);
  if (!response.ok) return;
  const picture = await createImageBitmap(await response.blob());
  view.width = picture.width;
  view.height = picture.height;
  view.getContext("2d")?.drawImage(picture, 0, 0);
  picture.close();
}

/** @param {State} state */
function showBallot({ room, round }) {
  const ballot = byId("ballot");
  ballot.hidden = !round?.ballot;
  if (!round?.ballot) return;
  if (ballotRound !== round.id) {
    ballotRound = round.id;
    const cards = round.ballot.map(({ title }, index) => {
      const picture = make("div", "picture");
      const query = new URLSearchParams({ room, round: round.id, option: String(index) });
      picture.style.backgroundImage = `url("ballot.jpg?${query}")`;
      return make("div", "option", picture, make("span", "name", title), make("b", ""));
    });
    ballot.replaceChildren(make("h3", "", "Vote for the next map"), ...cards);
  }
  const counts = ballot.querySelectorAll("b");
  round.ballot.forEach(({ votes }, index) => (counts[index].textContent = String(votes)));
}

/** @param {State} state */
export function showStage(state) {
  const followed = state.standings.find(({ id }) => id === state.round?.followed);
  byId("caption").textContent = followed ? `Through the eyes of ${followed.name}` : (state.round?.rule ?? "");
  byId("invitation").hidden = state.round !== null;
  byId("invitation").textContent = "Join, and the race will show here";
  showBallot(state);
}
