// The link for guests, with its QR code.

import { byId, request } from "./dom.js";

/** @param {string | null} room */
export async function showLink(room) {
  /** @type {{url: string, side: number, path: string} | null} */
  const link = await (await request("link.json", room)).json();
  byId("link-panel").hidden = link === null;
  if (link === null) return;
  byId("code").setAttribute("viewBox", `0 0 ${link.side} ${link.side}`);
  byId("code-modules").setAttribute("d", link.path);
  byId("link").setAttribute("href", link.url);
  byId("link").textContent = link.url.replace(/^http:\/\/|\/$/g, "");
}
