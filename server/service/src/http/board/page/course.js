// The race from above. The server sends only the cells that racers have explored.

import { byId, request } from "./dom.js";

/** @import { FieldRow, RevealedCell, State } from "./types.d.ts" */
/** @typedef {{ racer: FieldRow, x: number, y: number }} Dot */

const NAMES_SHOWN = 5;
/** A move longer than this many cells between two states is a portal or a respawn, and is not glided. */
const MAX_GLIDE = 8;
/** The view never zooms in on fewer cells than this across. */
const MIN_SPAN = 11;
/** About how long the zoom lags behind what has been explored. */
const ZOOM_MS = 200;
const INK = "#171526";
const FLOOR = "#3a3566";
/** @type {Record<string, string | undefined>} */
const FILLS = {
  wall: "#8d88bd",
  obstacle: "#5c578c",
  door: "#a87048",
  boost: "#7fb82a",
  ice: "#4f94b8",
  mud: "#543a22",
};
/** @type {Record<string, string | undefined>} */
const MARKERS = {
  goal: "#f7c444",
  key: "#fff",
  checkpoint: "#6df5a8",
  flag: "#ff9a2e",
  lever: "#6fe0f0",
  portal: "#ff4fb4",
  fire: "#f56a1f",
};

const canvas = /** @type {HTMLCanvasElement} */ (byId("course"));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
/** The explored cells, at one pixel each. */
const tiles = document.createElement("canvas");
const tilePen = /** @type {CanvasRenderingContext2D} */ (tiles.getContext("2d"));

let roundId = "";
let cellCount = 0;
/** @type {number[] | undefined} */
let start;
/** @type {{ x: number, y: number, kind: string, colour: string }[]} */
let markers = [];
/** Left, top, right and bottom, in cells: of what has been explored, and of what is in view.
 * @type {number[] | null} */
let bounds = null;
/** @type {number[] | null} */
let viewed = null;
let drawnAt = 0;

/** @param {RevealedCell} cell */
function addCell([x, y, kind, rgb]) {
  const own = rgb === null ? undefined : `#${rgb.toString(16).padStart(6, "0")}`;
  const marker = MARKERS[kind];
  tilePen.fillStyle = marker ? FLOOR : (own ?? FILLS[kind] ?? FLOOR);
  tilePen.fillRect(x, y, 1, 1);
  if (marker) markers.push({ x: x + 0.5, y: y + 0.5, kind, colour: own ?? marker });
  const [left, top, right, bottom] = bounds ?? [x, y, x, y];
  bounds = [Math.min(left, x), Math.min(top, y), Math.max(right, x + 1), Math.max(bottom, y + 1)];
}

/**
 * Fetches the cells that have been explored since the last call.
 * @param {State} state
 */
export async function explore({ room, round, map }) {
  if (round?.id !== roundId) {
    roundId = round?.id ?? "";
    cellCount = 0;
    start = map?.start;
    markers = [];
    bounds = null;
    viewed = null;
    tiles.width = map?.width ?? 1;
    tiles.height = map?.height ?? 1;
  }
  if (!round || round.revealed <= cellCount) return;
  /** @type {{ round: string, cells: RevealedCell[] }} */
  const explored = await (await request("explored.json", room, { from: String(cellCount) })).json();
  if (explored.round !== roundId) return;
  cellCount += explored.cells.length;
  explored.cells.forEach(addCell);
}

/**
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} colour
 */
function drawDisc(x, y, radius, colour) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.strokeStyle = INK;
  pen.lineWidth = radius / 2;
  pen.stroke();
  pen.fillStyle = colour;
  pen.fill();
}

/**
 * A chequered flag.
 * @param {number} x
 * @param {number} y
 * @param {number} side
 */
function drawGoal(x, y, side) {
  for (let square = 0; square < 16; square++) {
    const column = square % 4;
    const row = Math.floor(square / 4);
    pen.fillStyle = (column + row) % 2 ? INK : "#fff";
    pen.fillRect(x + ((column - 2) * side) / 4, y + ((row - 2) * side) / 4, side / 4, side / 4);
  }
}

/**
 * Each name takes the nearest free place above or below its racer, so that a pack stays legible.
 * @param {Dot[]} dots
 * @param {number} height
 */
function drawNames(dots, height) {
  pen.font = `680 ${height * 0.72}px Inter, sans-serif`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  /** @type {{ x: number, y: number, width: number }[]} */
  const taken = [];
  for (const dot of dots) {
    const width = pen.measureText(dot.racer.name).width + height / 2;
    const x = Math.max(width / 2, Math.min(dot.x, canvas.width - width / 2));
    /** @param {number} y */
    const isFree = (y) =>
      y > height / 2 &&
      y < canvas.height - height / 2 &&
      taken.every((other) => Math.abs(y - other.y) > height - 1 || Math.abs(x - other.x) > (width + other.width) / 2);
    const y = [-1, 1].map((rows) => dot.y + rows * height).find(isFree);
    if (y === undefined) continue;
    taken.push({ x, y, width });
    pen.fillStyle = `${INK}d0`;
    pen.beginPath();
    pen.roundRect(x - width / 2, y - height / 2, width, height, height / 4);
    pen.fill();
    pen.fillStyle = dot.racer.colour;
    pen.fillText(dot.racer.name, x, y);
  }
}

/**
 * @param {number[]} to
 * @param {number[] | null | undefined} from
 * @param {number} progress
 */
function glide(to, from, progress) {
  if (!from || Math.hypot(to[0] - from[0], to[1] - from[1]) > MAX_GLIDE) return to;
  return from.map((start, axis) => start + (to[axis] - start) * progress);
}

/**
 * Draws one frame.
 * @param {FieldRow[]} field
 * @param {Map<number, number[] | null>} earlier Where each racer was in the state before.
 * @param {number} progress How far they have come from there, from 0 to 1.
 */
export function drawCourse(field, earlier, progress) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const goal = bounds;
  if (!goal) return;
  const easing = Math.min((performance.now() - drawnAt) / ZOOM_MS, 1);
  drawnAt = performance.now();
  viewed = (viewed ?? goal).map((edge, index) => edge + (goal[index] - edge) * easing);

  const [left, top, right, bottom] = viewed;
  const cell = Math.min(
    canvas.width / Math.max(right - left + 3, MIN_SPAN),
    canvas.height / Math.max(bottom - top + 3, MIN_SPAN),
  );
  const originX = (canvas.width - (left + right) * cell) / 2;
  const originY = (canvas.height - (top + bottom) * cell) / 2;
  const unit = Math.min(canvas.width, canvas.height) / 100;
  const radius = Math.max(1.4 * unit, Math.min(0.35 * cell, 2.4 * unit));
  pen.imageSmoothingEnabled = cell < 1;
  pen.drawImage(tiles, originX, originY, tiles.width * cell, tiles.height * cell);
  for (const { x, y, kind, colour } of markers) {
    if (kind === "goal") drawGoal(originX + x * cell, originY + y * cell, Math.max(cell, 2 * radius));
    else drawDisc(originX + x * cell, originY + y * cell, 0.2 * cell, colour);
  }

  if (start) drawDisc(originX + start[0] * cell, originY + start[1] * cell, 0.22 * cell, "#fff6de");

  const dots = field.flatMap((racer) => {
    if (!racer.at) return [];
    const [x, y] = glide(racer.at, earlier.get(racer.id), progress);
    return [{ racer, x: originX + x * cell, y: originY + y * cell }];
  });
  // The leader is drawn last, on top.
  [...dots].reverse().forEach(({ racer, x, y }) => drawDisc(x, y, radius, racer.colour));
  drawNames(dots.slice(0, NAMES_SHOWN), 6.4 * unit);
}
