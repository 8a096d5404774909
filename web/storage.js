// Web Storage for text, and IndexedDB for bytes. The formats are in client/web/src/storage.

const PREFIX = "cubrace.";
const CACHE_TIMEOUT_MS = 1500;
/** The stores, each with how many blobs and bytes it keeps. Past either, the oldest go. */
const LIMITS = new Map([
  ["levels", { count: 64, bytes: 128 << 20 }],
  ["replays", { count: 500, bytes: 256 << 20 }],
  ["bests", { count: Infinity, bytes: Infinity }],
  ["drafts", { count: Infinity, bytes: Infinity }],
]);

/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/** @param {string} area */
function textStorage(area) {
  return area === "session" ? sessionStorage : localStorage;
}

/**
 * @param {string} area
 * @param {string} key
 */
export function readText(area, key) {
  try {
    return textStorage(area).getItem(PREFIX + key) ?? undefined;
  } catch {
    // The browser allows this page no storage.
    return undefined;
  }
}

/**
 * @param {string} area
 * @param {string} key
 * @param {string | undefined} text
 */
export function writeText(area, key, text) {
  if (text === undefined) textStorage(area).removeItem(PREFIX + key);
  else textStorage(area).setItem(PREFIX + key, text);
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function openDatabase() {
  const request = indexedDB.open("cubrace", 2);
  request.onupgradeneeded = () => {
    for (const name of LIMITS.keys()) {
      if (request.result.objectStoreNames.contains(name)) continue;
      // The index gives each blob's age and size without reading it.
      request.result.createObjectStore(name, { keyPath: "key" }).createIndex("age", ["savedAt", "size"]);
    }
  };
  const database = await Promise.race([
    resultOf(request),
    /** @type {Promise<never>} */ (
      new Promise((_, reject) => {
        request.onblocked = () => reject(new Error("an older tab of the game is open"));
      })
    ),
  ]);
  database.onversionchange = () => database.close();
  return database;
}

/**
 * @param {string} name
 * @param {IDBTransactionMode} mode
 */
async function openStore(name, mode) {
  const begin = async () => (await (opened ??= openDatabase())).transaction(name, mode).objectStore(name);
  try {
    return await begin();
  } catch {
    // Safari closes the database under a page that is in the background.
    opened = undefined;
    return begin();
  }
}

/**
 * @param {string} name
 * @param {string} key
 * @returns {Promise<Uint8Array | undefined>}
 */
export async function readBlob(name, key) {
  return (await resultOf((await openStore(name, "readonly")).get(key)))?.bytes;
}

/**
 * A race must not wait for a cache that hangs.
 * @param {string} name
 * @param {string} key
 */
export function readCachedBlob(name, key) {
  return Promise.race([readBlob(name, key), new Promise((resolve) => setTimeout(resolve, CACHE_TIMEOUT_MS))]);
}

/**
 * @param {string} name
 * @returns {Promise<Uint8Array[]>}
 */
export async function readAllBlobs(name) {
  return (await resultOf((await openStore(name, "readonly")).getAll())).map((blob) => blob.bytes);
}

/** @param {string} name */
export async function listBlobs(name) {
  return (await resultOf((await openStore(name, "readonly")).index("age").getAllKeys())).reverse();
}

/**
 * Resolves once the blob is stored.
 * @param {string} name
 * @param {string} key
 * @param {Uint8Array} bytes
 */
export async function writeBlob(name, key, bytes) {
  const store = await openStore(name, "readwrite");
  store.put({ key, bytes, savedAt: Date.now(), size: bytes.length });
  prune(store);
  await new Promise((resolve, reject) => {
    store.transaction.oncomplete = resolve;
    store.transaction.onabort = () => reject(store.transaction.error);
  });
}

/**
 * @param {string} name
 * @param {string} key
 */
export async function deleteBlob(name, key) {
  await resultOf((await openStore(name, "readwrite")).delete(key));
}

/** @param {IDBObjectStore} store */
function prune(store) {
  const left = { count: Infinity, bytes: Infinity, ...LIMITS.get(store.name) };
  if (left.count === Infinity) return;
  const request = store.index("age").openKeyCursor(null, "prev");
  request.onsuccess = () => {
    const cursor = request.result;
    if (!cursor) return;
    left.count -= 1;
    left.bytes -= /** @type {[number, number]} */ (cursor.key)[1];
    if (left.count < 0 || left.bytes < 0) store.delete(cursor.primaryKey);
    cursor.continue();
  };
}
