// The party, kept in this browser as its TOML file and what Python read in it.

import { ask } from "./engine.js";

const KEY = "exactdice.party";
const VERSION = 2;

/** @type {Stored} */
const EMPTY = { version: VERSION, text: "", characters: [], rules: [] };
const NEWER = "A newer exactdice stored this party. Reload the page to get it.";
const DAMAGED = "The party that this browser stored is damaged.";

/** @type {(() => void)[]} */
const listeners = [];
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

export function storedText() {
  try {
    return localStorage.getItem(KEY);
  } catch {
    // A browser may refuse all storage, and the rest of the page still works.
    return null;
  }
}

/**
 * With a fault the party is empty, and nothing may be stored over it.
 * @returns {Stored & { fault?: string }}
 */
export function party() {
  try {
    // Version 1 had no number and no list of rules.
    const stored = { version: 1, rules: [], ...JSON.parse(storedText() ?? JSON.stringify(EMPTY)) };
    if (stored.version > VERSION) return { ...EMPTY, fault: NEWER };
    /** @type {Stored} */
    const { text, characters, rules } = stored;
    const named = [...characters, ...rules].every(({ name }) => typeof name === "string");
    if (typeof text === "string" && named && characters.every((one) => one.traits)) return stored;
  } catch {
    // It is not JSON, or not a party.
  }
  return { ...EMPTY, fault: DAMAGED };
}

/** @param {() => void} listener It hears of changes in this tab and in others. */
export function onPartyChange(listener) {
  listeners.push(listener);
}

function announce() {
  for (const listener of listeners) listener();
}

/**
 * Store what `next` makes of the stored party. If another tab stores first, it runs again.
 * @param {(now: Stored) => Partial<Stored> | Promise<Partial<Stored>>} next
 */
function update(next) {
  const turn = queue.then(async () => {
    for (;;) {
      const [before, now] = [storedText(), party()];
      if (now.fault) throw new Error(now.fault);
      const after = JSON.stringify({ ...now, ...(await next(now)) });
      if (storedText() !== before) continue;
      try {
        localStorage.setItem(KEY, after);
      } catch (cause) {
        throw new Error("The change is not kept: this browser's storage is full or off.", {
          cause,
        });
      }
      return announce();
    }
  });
  queue = turn.catch(() => {});
  return turn;
}

/** @param {Party} party @returns {Party} */
const bare = ({ text, characters, rules, hasCards = false }) => ({
  text,
  characters,
  rules,
  hasCards,
});

/** @param {Change} change */
function inWords(change) {
  if (!("name" in change)) return "loading";
  if (change.action === "wound") return `${change.by > 0 ? "wounding" : "healing"} ${change.name}`;
  return `${{ put: "adding", edit: "editing", remove: "removing" }[change.action]} ${change.name}`;
}

/** @param {Change | ((now: Party) => Change)} change A function sees the party that it changes. */
export async function changeParty(change) {
  await update(async (now) => {
    const wanted = typeof change === "function" ? change(now) : change;
    const { party: after } = await ask("party", { ...wanted, party: now.text });
    if (after.text === now.text) return {};
    return { ...after, undo: { party: bare(now), what: inWords(wanted), isRedo: false } };
  });
  // Only HTTPS and localhost can ask, and the browser may say no.
  navigator.storage?.persist?.().catch(() => {});
}

/** Undoing again brings the change back. */
export function undo() {
  return update(({ undo, ...now }) =>
    undo ? { ...undo.party, undo: { ...undo, party: bare(now), isRedo: !undo.isRedo } } : {},
  );
}

/** Note that a file holds this text. @param {string} text */
export function markFiled(text) {
  return update(() => ({ filed: { text, at: Date.now() } }));
}

/** Python reads again what an older version stored. Its text stays as it is. */
export async function migrate() {
  if (party().version === VERSION) return;
  await update(async ({ text }) => {
    const read = await ask("party", { action: "read", party: text });
    return { ...read.party, version: VERSION };
  });
}

/** A party that cannot be read moves to a key of its own, and an empty one takes its place. */
export function setAside() {
  if (!party().fault) return;
  localStorage.setItem(`${KEY}.${Date.now()}`, storedText() ?? "");
  localStorage.removeItem(KEY);
  announce();
}

addEventListener("storage", ({ key }) => (key === KEY || key === null) && announce());
// A page that Back restores has heard nothing meanwhile.
addEventListener("pageshow", ({ persisted }) => persisted && announce());
