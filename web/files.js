// The files that are dropped on the page or picked. The game reads those that it needs.

/** One more than the game takes, so that it can say so. */
const MAX_FILES = 50001;
/** How long a saved file stays in memory, since a browser may ask where to put it. */
const DOWNLOAD_LIFETIME_MS = 600000;
const SKIPPED_FOLDERS = new Set([".git", "node_modules"]);

/** @type {(files: GivenFiles) => void} */
let filesHandler = () => {};

/** The files of one drop or one pick, by their paths. */
export class GivenFiles {
  #files;

  /** @param {Map<string, () => Promise<File>>} files */
  constructor(files) {
    this.#files = files;
  }

  paths() {
    return [...this.#files.keys()];
  }

  /**
   * @param {string} path
   * @param {number} limit
   */
  async read(path, limit) {
    const file = await this.#files.get(path)?.();
    if (!file) throw new Error("it is no longer open");
    if (file.size > limit) throw new Error(`it is larger than ${Math.floor(limit / 2 ** 20)} MiB`);
    return new Uint8Array(await file.arrayBuffer());
  }
}

/** @param {Map<string, () => Promise<File>>} given */
function offer(given) {
  if (given.size > 0) filesHandler(new GivenFiles(given));
}

/** @param {Iterable<File>} list */
function offerList(list) {
  /** @type {Map<string, () => Promise<File>>} */
  const given = new Map();
  for (const file of list) {
    const path = file.webkitRelativePath || file.name;
    const isSkipped = path.split("/").some((name) => SKIPPED_FOLDERS.has(name));
    if (!isSkipped && given.size < MAX_FILES) given.set(path, async () => file);
  }
  offer(given);
}

/**
 * @param {FileSystemEntry} entry
 * @param {Map<string, () => Promise<File>>} given
 */
async function walk(entry, given) {
  if (given.size >= MAX_FILES || SKIPPED_FOLDERS.has(entry.name)) return;
  if (entry.isFile) {
    const file = /** @type {FileSystemFileEntry} */ (entry);
    given.set(entry.fullPath.slice(1), () => new Promise((resolve, reject) => file.file(resolve, reject)));
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} A folder that cannot be read counts as empty. */
    const batch = await new Promise((resolve) => reader.readEntries(resolve, () => resolve([])));
    if (batch.length === 0) return;
    for (const child of batch) await walk(child, given);
  }
}

/** @param {DataTransfer} dropped */
async function offerDropped(dropped) {
  const entries = [...dropped.items].map((item) => item.webkitGetAsEntry()).filter((entry) => entry !== null);
  if (!entries.some((entry) => entry.isDirectory)) {
    offerList(dropped.files);
    return;
  }
  const given = new Map();
  for (const entry of entries) await walk(entry, given);
  offer(given);
}

/** @param {(files: GivenFiles) => void} handler */
export function onFiles(handler) {
  filesHandler = handler;
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    if (event.dataTransfer) offerDropped(event.dataTransfer);
  });
}

/** @param {boolean} isFolder */
export function pickFiles(isFolder) {
  // It has no `accept`, because a phone would then refuse the endings that it does not know.
  const input = Object.assign(document.createElement("input"), {
    id: "picker",
    type: "file",
    multiple: true,
    webkitdirectory: isFolder,
    hidden: true,
  });
  input.onchange = () => offerList(input.files ?? []);
  // Safari tells only a field that is in the document of its change.
  document.getElementById("picker")?.remove();
  document.body.append(input);
  input.click();
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function saveFile(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFETIME_MS);
}
