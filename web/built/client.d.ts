/* tslint:disable */
/* eslint-disable */

export class WebGame {
    free(): void;
    [Symbol.dispose](): void;
    artArrived(): void;
    /**
     * The camera's x, y and heading, for a script that plays by the screen. Empty outside a race.
     */
    camera(): Float64Array;
    /**
     * Takes an HTML field's text, and any key that is the game's to handle.
     */
    fieldEdited(index: number, text: string, key?: string | null): void;
    focusLost(): void;
    /**
     * Moves on to the present, and draws a frame if there is a new one. Returns whether it did.
     */
    frame(): boolean;
    gamepad(right: number, down: number, turn: number, buttons: number): void;
    /**
     * Stores the editor's draft at once, and returns whether it has unsaved work.
     */
    keepUnsavedWork(): boolean;
    /**
     * Takes a `KeyboardEvent`'s `code`, and what it types.
     */
    keyDown(code: string, typed: string, is_repeat: boolean, has_modifier: boolean): void;
    keyUp(code: string): void;
    /**
     * Takes a motion of the locked mouse to the right.
     */
    look(counts: number): void;
    mouseButton(is_down: boolean): void;
    mouseMoved(x: number, y: number): void;
    mouseReleased(): void;
    /**
     * Takes the two font files. It throws a sentence for the player if the URL cannot be followed.
     */
    constructor(upright: Uint8Array | number[], italic: Uint8Array | number[]);
    /**
     * Takes the files that were dropped or picked.
     */
    openFiles(given: import('../files.js').GivenFiles): void;
    panButton(is_down: boolean): void;
    /**
     * Does all that is due but the drawing. A hidden page gets only this.
     */
    poll(): void;
    /**
     * Takes the window's size and its four safe-area insets, in points.
     */
    resize(width: number, height: number, device_pixel_ratio: number, insets: Float32Array | number[]): void;
    /**
     * Takes a letter that is pressed with Ctrl or Command. Returns whether it is the game's to handle.
     */
    shortcut(letter: string, has_shift: boolean): boolean;
    /**
     * The text fields in the last frame, as JSON.
     */
    textFields(): string;
    /**
     * Takes one finger of a `TouchEvent`, with the event's `type`.
     */
    touch(finger: number, event_type: string, x: number, y: number): void;
    wantsMouse(): boolean;
    wheel(notches: number): void;
}

/**
 * Runs the benchmark, and shows its figures or its error on the page.
 */
export function runBench(map: string): Promise<void>;

export type InitInput = RequestInfo | URL | Response | BufferSource | WebAssembly.Module;

export interface InitOutput {
    readonly memory: WebAssembly.Memory;
    readonly __wbg_webgame_free: (a: number, b: number) => void;
    readonly runBench: (a: number, b: number) => any;
    readonly webgame_artArrived: (a: number) => void;
    readonly webgame_camera: (a: number) => [number, number];
    readonly webgame_fieldEdited: (a: number, b: number, c: number, d: number, e: number, f: number) => void;
    readonly webgame_focusLost: (a: number) => void;
    readonly webgame_frame: (a: number) => number;
    readonly webgame_gamepad: (a: number, b: number, c: number, d: number, e: number) => void;
    readonly webgame_keepUnsavedWork: (a: number) => number;
    readonly webgame_keyDown: (a: number, b: number, c: number, d: number, e: number, f: number, g: number) => void;
    readonly webgame_keyUp: (a: number, b: number, c: number) => void;
    readonly webgame_look: (a: number, b: number) => void;
    readonly webgame_mouseButton: (a: number, b: number) => void;
    readonly webgame_mouseMoved: (a: number, b: number, c: number) => void;
    readonly webgame_mouseReleased: (a: number) => void;
    readonly webgame_new: (a: number, b: number, c: number, d: number) => [number, number, number];
    readonly webgame_openFiles: (a: number, b: any) => void;
    readonly webgame_panButton: (a: number, b: number) => void;
    readonly webgame_poll: (a: number) => void;
    readonly webgame_resize: (a: number, b: number, c: number, d: number, e: number, f: number) => void;
    readonly webgame_shortcut: (a: number, b: number, c: number) => number;
    readonly webgame_textFields: (a: number) => [number, number];
    readonly webgame_touch: (a: number, b: number, c: number, d: number, e: number, f: number) => void;
    readonly webgame_wantsMouse: (a: number) => number;
    readonly webgame_wheel: (a: number, b: number) => void;
    readonly wasm_bindgen__convert__closures_____invoke__h1339c1c0d66a0af2: (a: number, b: number, c: any, d: any) => void;
    readonly wasm_bindgen__convert__closures_____invoke__hf522d59af173eaa7: (a: number, b: number, c: any) => [number, number];
    readonly __wbindgen_malloc: (a: number, b: number) => number;
    readonly __wbindgen_realloc: (a: number, b: number, c: number, d: number) => number;
    readonly __wbindgen_free: (a: number, b: number, c: number) => void;
    readonly __externref_table_alloc: () => number;
    readonly __wbindgen_externrefs: WebAssembly.Table;
    readonly __externref_drop_slice: (a: number, b: number) => void;
    readonly __wbindgen_exn_store: (a: number) => void;
    readonly __wbindgen_destroy_closure: (a: number, b: number) => void;
    readonly __externref_table_dealloc: (a: number) => void;
    readonly __wbindgen_start: () => void;
}

export type SyncInitInput = BufferSource | WebAssembly.Module;

/**
 * Instantiates the given `module`, which can either be bytes or
 * a precompiled `WebAssembly.Module`.
 *
 * @param {{ module: SyncInitInput }} module - Passing `SyncInitInput` directly is deprecated.
 *
 * @returns {InitOutput}
 */
export function initSync(module: { module: SyncInitInput } | SyncInitInput): InitOutput;

/**
 * If `module_or_path` is {RequestInfo} or {URL}, makes a request and
 * for everything else, calls `WebAssembly.instantiate` directly.
 *
 * @param {{ module_or_path: InitInput | Promise<InitInput> }} module_or_path - Passing `InitInput` directly is deprecated.
 *
 * @returns {Promise<InitOutput>}
 */
export default function __wbg_init (module_or_path: { module_or_path: InitInput | Promise<InitInput> } | InitInput | Promise<InitInput>): Promise<InitOutput>;
