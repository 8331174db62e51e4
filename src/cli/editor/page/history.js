// The puzzle being edited, with its past and its undone future, kept across reloads.

import * as server from "./server.js";

/** @import { Sketch } from "./sketch.js" */

/**
 * One version of the puzzle. The user changed one of its two sides, and the server gives the other.
 * @typedef {object} Version
 * @property {"text" | "sketch"} source
 * @property {string} text
 * @property {Sketch | null} sketch for a text that cannot be read, the last board that could
 * @property {boolean} settled whether the server has answered
 * @property {server.Problem} [problem]
 */

const MAX_VERSIONS = 500;
/** How many versions on each side of the current one outlive a reload. */
const MAX_SAVED = 20;
/** Changes of one kind that come this close together are undone as one, in milliseconds. */
const BURST = 1000;
const STORAGE_KEY = "statewave editor 1";

/** @type {Version[]} */
let versions = [{ source: "text", text: "", sketch: null, settled: false }];
let index = 0;
let burst = { name: "", time: 0 };

/** Has a `change` event whenever the current version is another, or is settled. */
export const changes = new EventTarget();

export const current = () => versions[index];
export const canUndo = () => index > 0;
export const canRedo = () => index + 1 < versions.length;

/** The text, if it is known to be a puzzle. */
export function puzzle() {
  const { settled, problem, text } = current();
  return settled && !problem ? text : null;
}

/** The current version, once the server has answered for it. */
export async function settled() {
  while (!current().settled) {
    await new Promise((resolve) => changes.addEventListener("change", resolve, { once: true }));
  }
  return current();
}

/**
 * @param {string} text
 * @param {string} [field] what the user is typing in
 */
export function setText(text, field) {
  return add({ source: "text", text, sketch: current().sketch, settled: false }, field);
}

/**
 * @param {Sketch} sketch
 * @param {string} [field] what the user is typing in
 */
export function setSketch(sketch, field) {
  return add({ source: "sketch", text: current().text, sketch, settled: false }, field);
}

/** @param {-1 | 1} step back or forward */
export function travel(step) {
  if (!versions[index + step]) return;
  index += step;
  burst.name = "";
  settle();
}

/**
 * Takes up the work that this tab left, or else that any tab on this port did. The puzzle `first`
 * goes on top of work from an earlier run of the server.
 * @param {string | null} first
 * @param {string} fallback
 */
export function resume(first, fallback) {
  const saved = load();
  if (saved) ({ versions, index } = saved);
  else versions[0].text = first ?? fallback;
  const isReplaced = saved && saved.run !== location.pathname && first && first !== current().text;
  return isReplaced ? setText(first) : settle();
}

/**
 * @param {Version} version
 * @param {string} [field]
 */
function add(version, field = "") {
  const continues = field && field === burst.name && performance.now() - burst.time < BURST;
  burst = { name: field, time: performance.now() };
  versions = [...versions.slice(0, continues ? index : index + 1), version].slice(-MAX_VERSIONS);
  index = versions.length - 1;
  return settle();
}

/** Has the server give the other side of the current version. */
async function settle() {
  const version = current();
  announce();
  if (version.settled && !version.problem) return;
  const sketch = version.source === "sketch" && version.sketch;
  const answer = await (sketch ? server.write(sketch) : server.read(version.text));
  Object.assign(version, { problem: undefined }, answer, { settled: true });
  if (version === current()) announce();
}

function announce() {
  save();
  changes.dispatchEvent(new Event("change"));
}

/** Storage may be turned off, so each is looked up inside a `try`. */
const STORAGES = [() => sessionStorage, () => localStorage];

function save() {
  for (const storage of STORAGES) {
    // If the history does not fit, the current version alone may.
    for (const reach of [MAX_SAVED, 0]) {
      const from = Math.max(0, index - reach);
      const kept = versions.slice(from, index + reach + 1);
      const saved = { run: location.pathname, versions: kept, index: index - from };
      try {
        storage().setItem(STORAGE_KEY, JSON.stringify(saved));
        break;
      } catch {
        continue;
      }
    }
  }
}

/** @returns {{ run: string, versions: Version[], index: number } | undefined} */
function load() {
  for (const storage of STORAGES) {
    try {
      const saved = JSON.parse(storage().getItem(STORAGE_KEY) ?? "");
      if (typeof saved.versions[saved.index].text === "string") return saved;
    } catch {
      continue;
    }
  }
}
