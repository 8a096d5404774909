// A table of racers that turns its own pages, or stays on the page of the visitor's own row.

import { byId, make, nameElement, phone } from "./dom.js";

const PAGE_MS = 5000;
const LEADERS = 3;
const ROWS_ON_A_PHONE = 8;
/** As in page.css. */
const ROW_HEIGHT_REM = 1.4;

/**
 * @typedef {object} Row
 * @property {import("./types.d.ts").Racer} racer
 * @property {number | null} place
 * @property {string} label A word after the name.
 * @property {string} value A time or a score.
 * @property {string} [gain] What a race has added.
 * @property {string} [className]
 */

/**
 * @param {Row} row
 * @param {string | null} ownName
 */
export function rowElement({ racer, place, label, value, gain, className }, ownName) {
  const name = make("div", "", nameElement(racer.name), make("small", "", label));
  if (racer.colour) {
    const dot = make("span", "dot");
    dot.style.background = racer.colour;
    name.prepend(dot);
  }
  const cells = [make("td", "place", String(place ?? "")), make("td", "racer", name), make("td", "time", value)];
  if (gain !== undefined) cells.push(make("td", "points", gain));
  const row = make("tr", className ?? "", ...cells);
  row.classList.toggle("own", racer.name === ownName);
  return row;
}

export class PagedTable {
  /** @param {string} id */
  constructor(id) {
    this.table = byId(id);
    this.frame = /** @type {HTMLElement} */ (this.table.parentElement);
    this.pageLabel = /** @type {Element} */ (this.table.closest("section")?.querySelector(".page"));
    this.subject = "";
    this.firstPageAt = 0;
  }

  /**
   * @param {Row[]} rows
   * @param {string} subject What the rows are of. A new one begins on the first page.
   * @param {string | null} ownName
   */
  show(rows, subject, ownName) {
    if (subject !== this.subject) {
      this.subject = subject;
      this.firstPageAt = performance.now();
    }
    // The leaders stay, while the pages turn below them.
    const leaders = rows[0]?.place ? rows.slice(0, LEADERS) : [];
    const rest = rows.slice(leaders.length);
    const perPage = Math.max(1, this.rowsThatFit() - leaders.length);
    const pages = Math.max(1, Math.ceil(rest.length / perPage));
    const own = rows.findIndex((row) => row.racer.name === ownName);
    const turns = Math.floor((performance.now() - this.firstPageAt) / PAGE_MS);
    const page = own >= 0 ? Math.floor(Math.max(own - leaders.length, 0) / perPage) : turns % pages;

    const shown = [...leaders, ...rest.slice(page * perPage, (page + 1) * perPage)];
    this.table.replaceChildren(...shown.map((row) => rowElement(row, ownName)));
    if (page > 0) this.table.children[leaders.length - 1]?.classList.add("above-gap");
    this.pageLabel.textContent = pages > 1 ? `${page + 1} / ${pages}` : "";
  }

  rowsThatFit() {
    if (phone.matches) return ROWS_ON_A_PHONE;
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    return Math.floor(this.frame.clientHeight / (ROW_HEIGHT_REM * rem));
  }
}
