// Putting the address's question to the engine.

import { ask } from "./engine.js";
import { party } from "./party.js";
import { AT_LEAST, chartTools, gridTools } from "./tools.js";

/** @param {Address} address @param {number} effort @returns {Question} */
function questionOf({ q, dialect = "", show = "", want = "", chart, with: shared }, effort) {
  const at_least = chart === AT_LEAST;
  return { queries: q, dialect, show, want, at_least, effort, party: shared || party().text };
}

/**
 * @param {ReturnType<typeof import("./answer.js").answerPlace>} place
 * @param {Address} address
 * @param {boolean} isTapped Then the chance is shown without waiting for the advice.
 */
export function answerAt(place, address, isTapped = false) {
  place.await(
    async (unwanted, effort) => {
      if (isTapped) {
        const glance = await ask("glance", questionOf(address, effort), unwanted);
        if (!unwanted.aborted) place.refresh(glance);
      }
      return ask("ask", questionOf(address, effort), unwanted);
    },
    ({ shows, hasCurves }, effort) => {
      if (shows) return gridTools(address, questionOf(address, effort), shows);
      return hasCurves ? chartTools(address) : undefined;
    },
  );
}
