// The field, the last results, the series and the records, and on a phone the visitor's own place in each.

import { byId, formatTime, phone } from "./dom.js";
import { PagedTable, rowElement } from "./table.js";

/** @import { FieldRow, Racer, ResultRow, Results, SeriesRow, State } from "./types.d.ts" */
/** @import { Row } from "./table.js" */

const RECORDS_SHOWN = 3;
/** The game's own page keeps the racer's name here. See client/web/src/storage/seat.rs. */
const NAME_KEY = "cubrace.racer";

const fieldTable = new PagedTable("standings");
const resultsTable = new PagedTable("results");
const seriesTable = new PagedTable("series");
const search = /** @type {HTMLInputElement} */ (byId("find"));
search.value = new URLSearchParams(location.search).get("name") ?? storedName();

function storedName() {
  try {
    return localStorage.getItem(NAME_KEY) ?? "";
  } catch {
    // The browser blocks storage.
    return "";
  }
}

/**
 * The racer whom the visitor is, or is looking for. A projector has none.
 * @param {Racer[]} racers
 */
function findOwnName(racers) {
  const wanted = search.value.trim().toLowerCase();
  if (!phone.matches || !wanted) return null;
  const exact = racers.find(({ name }) => name.toLowerCase() === wanted);
  return (exact ?? racers.find(({ name }) => name.toLowerCase().includes(wanted)))?.name ?? null;
}

/** @param {Racer} racer */
const timeOf = ({ time_ms }) => (time_ms === null ? "" : formatTime(time_ms, 3));

/** @param {Racer} racer */
const driverLabel = ({ driver }) => (driver === "person" ? "" : driver);

/**
 * @param {FieldRow} racer
 * @param {State} state
 * @returns {Row}
 */
function fieldRow(racer, state) {
  const absence = { here: "", away: "link lost", left: "left" }[racer.attendance];
  const isRacing = state.race?.stage === "race";
  const readiness = racer.ready && state.race?.stage !== "countdown" ? "✓" : "";
  const progress = state.map?.flags ? `${racer.flags}/${state.map.flags} flags` : "";
  return {
    racer,
    place: racer.place,
    label: absence || driverLabel(racer) || (racer.out ? "out" : ""),
    value: isRacing ? timeOf(racer) || progress : readiness,
    className: absence ? "absent" : racer.out ? "out" : racer.below_cut ? "below-cut" : "",
  };
}

/**
 * @param {ResultRow} racer
 * @param {Results} results
 * @param {boolean} hasLeft
 * @returns {Row}
 */
function resultRow(racer, results, hasLeft) {
  const scored = results.series.mode === "knockout" ? "✓" : `+${racer.points}`;
  return {
    racer,
    place: racer.place,
    label: hasLeft ? "left" : driverLabel(racer),
    value: timeOf(racer) || "–",
    gain: { unranked: "", scored, "knocked-out": "out" }[racer.outcome],
    className: racer.outcome === "knocked-out" ? "below-cut" : "",
  };
}

/**
 * @param {SeriesRow} racer
 * @param {boolean} hasLeft
 * @returns {Row}
 */
function seriesRow(racer, hasLeft) {
  const label = hasLeft ? "left" : driverLabel(racer);
  return { racer, place: racer.place, label, value: racer.score, className: racer.out ? "out" : "" };
}

/** @param {State} state */
function fieldTitle({ race, round, standings }) {
  if (race?.stage !== "race") return `${standings.filter(({ ready }) => ready).length} of ${standings.length} ready`;
  if (round?.survivors === 1) return "The winner takes it";
  if (round?.survivors) return `Top ${round.survivors} go through`;
  return round?.mode === "time-attack" ? "Best times" : "This race";
}

/**
 * @param {string} id
 * @param {Racer[]} records
 * @param {string | null} ownName
 */
function showRecords(id, records, ownName) {
  const rows = records.slice(0, RECORDS_SHOWN).map((racer, index) => ({
    racer,
    place: index + 1,
    label: "",
    value: timeOf(racer),
  }));
  byId(id).replaceChildren(...rows.map((row) => rowElement(row, ownName)));
}

/**
 * @param {string | null} ownName
 * @param {[string, Row[]][]} tables Each with its caption.
 */
function showOwnPlaces(ownName, tables) {
  const places = tables.flatMap(([caption, rows]) => {
    const place = rows.find((row) => row.racer.name === ownName)?.place;
    return place ? [`${caption}: ${place} of ${rows.length}`] : [];
  });
  const nobody = search.value.trim() ? "Nobody here has that name" : "Type your name to find your row";
  byId("own-summary").textContent = ownName === null ? nobody : places.join(" · ") || `${ownName} is in the room`;
}

/**
 * @param {State} state
 * @param {Results | null} results
 */
export function showTables(state, results) {
  const present = new Set(state.standings.filter((row) => row.attendance !== "left").map((row) => row.name));
  // A series that the host has called off has no standings any more.
  const isCalledOff = !results?.series.final && state.round?.number === 1 && state.race?.stage !== "results";
  const series = isCalledOff ? undefined : results?.series;

  const fieldRows = state.standings.map((racer) => fieldRow(racer, state));
  const resultRows = results?.standings.map((racer) => resultRow(racer, results, !present.has(racer.name))) ?? [];
  const seriesRows = series?.standings.map((racer) => seriesRow(racer, !present.has(racer.name))) ?? [];
  const ownName = findOwnName([...fieldRows, ...resultRows, ...seriesRows].map((row) => row.racer));

  fieldTable.show(fieldRows, `${state.round?.id} ${state.race?.stage}`, ownName);
  resultsTable.show(resultRows, results?.id ?? "", ownName);
  seriesTable.show(seriesRows, results?.id ?? "", ownName);
  showRecords("records", state.records, ownName);
  showRecords("autopilot-records", state.autopilot_records, ownName);
  showOwnPlaces(ownName, [["Now", fieldRows], ["Last race", resultRows], [series?.title ?? "", seriesRows]]);

  byId("standings-title").textContent = fieldTitle(state);
  byId("results-title").textContent = results ? `${results.counts ? "Last race" : "Not counted"}: ${results.map}` : "Last race";
  byId("series-title").textContent = series?.final ? `${series.title}: final` : (series?.title ?? "Series");
  byId("records-title").textContent = state.records_map ? `Records: ${state.records_map}` : "Records";
  const champion = results?.last_final?.standings[0];
  byId("champion").textContent = champion ? `Last champion: ${champion.name}` : "";
}
