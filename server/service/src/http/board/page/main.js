// The board: polls the server, and keeps the header and each panel up to date.

import { drawCourse, explore } from "./course.js";
import { byId, formatTime, make, phone, repeat, request } from "./dom.js";
import { showLink } from "./link.js";
import { showPodium } from "./podium.js";
import { showStage, showView } from "./stage.js";
import { showTables } from "./tables.js";

/** @import { Results, RoomList, Stage, State } from "./types.d.ts" */

/** A projector glides, and a roomful of phones spare the network. */
const stateInterval = () => (phone.matches ? 1000 : 200);
const VIEW_INTERVAL_MS = 40;
const STILL_VIEW_INTERVAL_MS = 500;
/** The link changes only when the server's network does. */
const LINK_INTERVAL_MS = 5000;
/** With no answer for this long, the server is said to be silent. */
const SILENCE_MS = 3500;

const wantedRoom = new URLSearchParams(location.search).get("room");
/** @type {State | null} */
let state = null;
/** @type {Results | null} */
let results = null;
/** Where each racer was in the state before.
 * @type {Map<number, number[] | null>} */
let earlier = new Map();
let heardAt = performance.now();
/** The name of the room, if the server has none such.
 * @type {string | null} */
let missingRoom = null;
let roomLinks = "";

/** @param {Stage | null} race */
function stageText(race) {
  switch (race?.stage) {
    case "lobby":
      if (race.held) return "Waiting for the host";
      return race.racers_missing ? `Waiting for ${race.racers_missing} more` : "Waiting for racers to be ready";
    case "countdown":
      return "Get ready";
    case "race":
      if (state?.round?.mode === "time-attack") return "Time left";
      return race.left_ms === null ? "Racing" : `Ends in ${formatTime(race.left_ms, 0)}`;
    case "results":
      return "Results";
    default:
      return "Nobody is racing yet";
  }
}

/** @param {number} age The ms since the state came. */
function clockText(age) {
  const race = state?.race;
  if (race?.stage === "countdown") return String(Math.ceil(Math.max(race.left_ms - age, 1) / 1000));
  if (race?.stage !== "race") return "";
  if (state?.round?.mode === "time-attack") return formatTime(Math.max((race.left_ms ?? 0) - age, 0), 1);
  return formatTime(race.clock_ms + age, 1);
}

/** @param {RoomList} list */
function showRooms({ server, room, rooms }) {
  byId("server").textContent = `${server} · room ${room}`;
  const others = rooms.filter((other) => other !== room);
  // Links that are remade between a press and its release cannot be clicked.
  if (JSON.stringify(others) === roomLinks) return;
  roomLinks = JSON.stringify(others);
  const links = others.map((other) => {
    const link = make("a", "", other);
    link.setAttribute("href", `?${new URLSearchParams({ room: other })}`);
    return link;
  });
  byId("rooms").replaceChildren(...links);
}

/** @param {State} shown */
function show(shown) {
  byId("map").textContent = shown.map?.title ?? shown.server;
  byId("seed").textContent = shown.map?.seed ?? "";
  byId("progress").textContent = shown.round?.progress ?? "";
  byId("stage").textContent = stageText(shown.race);
  showTables(shown, results);
  showStage(shown);
  showPodium(shown, results);
}

async function poll() {
  const response = await request("state.json", wantedRoom);
  if (!response.ok && response.status !== 404) return;
  const fresh = await response.json();
  heardAt = performance.now();
  showRooms(fresh);
  missingRoom = response.ok ? null : fresh.room;
  earlier = new Map(state?.standings.map(({ id, at }) => [id, at]));
  state = response.ok ? fresh : null;
  if (!state) return;

  // After a restart the server has no results, and the page keeps those that it has.
  if (state.results_id !== null && state.results_id !== results?.id) {
    results = await (await request("results.json", state.room)).json();
  }
  show(state);
  await explore(state);
}

function showAlert() {
  let text = "";
  if (performance.now() - heardAt > SILENCE_MS) text = "The server is not answering";
  else if (missingRoom !== null) text = `There is no room named “${missingRoom}”`;
  const alert = byId("alert");
  alert.hidden = !text;
  if (alert.textContent !== text) alert.textContent = text;
}

function frame() {
  const age = Math.min(performance.now() - heardAt, stateInterval());
  byId("clock").textContent = clockText(age);
  drawCourse(state?.standings ?? [], earlier, age / stateInterval());
  requestAnimationFrame(frame);
}

repeat(poll, stateInterval);
repeat(() => showLink(wantedRoom ?? state?.room ?? null), () => LINK_INTERVAL_MS);
repeat(() => showView(state), () => (state?.race?.stage === "race" ? VIEW_INTERVAL_MS : STILL_VIEW_INTERVAL_MS));
setInterval(showAlert, 200);
byId("find").addEventListener("input", () => state && show(state));
frame();
