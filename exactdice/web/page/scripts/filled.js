// Which form a query fills, and with what. A form knows what it wrote, and Python reads the rest.

import { ask, Refusal } from "./engine.js";
import { allForms } from "./forms.js";
import { onPartyChange, party } from "./party.js";
import { listOf, settled, write } from "./words.js";

/** @type {Map<string, Reading>} */
const readings = new Map();
/** By query. null is for one that fits no form. @type {Map<string, Filled | null>} */
const known = new Map();

onPartyChange(() => {
  readings.clear();
  known.clear();
});

/** undefined until the query has been written or read. @param {string} query */
export const filledBy = (query) => known.get(query);

/** @param {string} query @param {Filled} filled */
export const remember = (query, filled) => void known.set(query, filled);

/** @param {string} query @param {AbortSignal} unwanted */
export async function readingOf(query, unwanted) {
  const question = { queries: [query], party: party().text };
  const reading = readings.get(query) ?? (await ask("form", question, unwanted));
  if (question.party === party().text) readings.set(query, reading);
  return reading;
}

/** @param {Reading} reading */
function formFor({ game, form, who, values }) {
  const isThrown = listOf(values.thrown).length > 0;
  return allForms().find(
    (one) =>
      one.game.title === game &&
      (one.character?.name ?? "") === who &&
      (isThrown ? one.unthrown : one)?.name === form,
  );
}

/**
 * Afterwards `filledBy` knows it. The form says all of it if what it writes asks the same.
 * @param {string} query @param {AbortSignal} unwanted
 */
export async function read(query, unwanted) {
  /** Its answer will say why it is refused. @param {string} text */
  const tried = (text) =>
    readingOf(text, unwanted).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
  const reading = await tried(query);
  const form = reading && formFor(reading);
  if (!form) return void known.set(query, null);
  const values = settled(form, reading.values);
  const written = write(form, values, reading.dice).query;
  const isWhole = Boolean(written) && (await tried(written))?.asks === reading.asks;
  remember(query, { form, values, dice: reading.dice, isWhole });
}
