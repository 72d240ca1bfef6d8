// The browser's history: written at a pace that Safari allows, and with a step for an open sheet.
//
// A sheet puts a spare entry over the page's own, for Back to use up. If the sheet closes another
// way, the spare stays: the next address takes its place, or else Back passes over it.

// Safari throws after 100 changes in ten seconds. These allow 80.
const BURST = 30;
const PACE_MS = 200;

/** @type {{ hash: string, isStep: boolean } | undefined} */
let waiting;
let timer = 0;
/** When the changes so far would have ended, had each kept to the pace. */
let due = 0;
let isOnSpare = history.state === "spare";

/** @param {boolean} isStep @param {"spare" | "under" | null} state @param {string} hash */
function change(isStep, state, hash = location.hash) {
  due = Math.max(due, performance.now()) + PACE_MS;
  history[isStep ? "pushState" : "replaceState"](state, "", hash || location.href);
  isOnSpare = state === "spare";
}

function flush() {
  clearTimeout(timer);
  if (!waiting) return;
  const { hash, isStep } = waiting;
  waiting = undefined;
  change(isStep && !isOnSpare, isOnSpare && !isStep ? "spare" : null, hash);
  if (topSheet()) catchBack();
}

function topSheet() {
  return [...document.querySelectorAll("dialog")].findLast((sheet) => sheet.open);
}

/** The address's hash, even if the browser has yet to hear of it. */
export function hash() {
  return waiting?.hash ?? location.hash;
}

/** @param {string} hash @param {boolean} isStep Whether Back returns from it. */
export function write(hash, isStep) {
  waiting = { hash, isStep: isStep || Boolean(waiting?.isStep) };
  const early = due - BURST * PACE_MS - performance.now();
  clearTimeout(timer);
  if (early > 0) timer = setTimeout(flush, early);
  else flush();
}

/** Back will now close the top sheet. */
export function catchBack() {
  flush();
  if (isOnSpare) return;
  change(false, "under");
  change(true, "spare");
}

addEventListener("popstate", ({ state }) => {
  const isBackFromSpare = isOnSpare && state === "under";
  const sheet = topSheet();
  waiting = undefined;
  isOnSpare = state === "spare";
  if (!sheet) {
    if (isBackFromSpare) history.back();
    return;
  }
  if (sheet.dispatchEvent(new Event("cancel", { cancelable: true }))) sheet.close();
  if (topSheet()) catchBack();
});
