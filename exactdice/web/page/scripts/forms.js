// Every form there is: each game's own, and those for the party and each of its characters.

import { party } from "./party.js";
import { site } from "./site.js";
import { diceOf, traitsOf } from "./words.js";

/**
 * @param {Game} game
 * @param {Game["form"][number]["for"]} kind
 * @param {Pick<Form, "group" | "heading" | "character" | "members">} whose
 * @returns {Form[]}
 */
function formsOf(game, kind, whose) {
  const sheet = whose.character && traitsOf(game, whose.character);
  return game.form
    .filter((form) => form.for === kind && (!form.trait || sheet?.has(form.trait)))
    .map(({ name, query }) => ({ ...whose, key: `${whose.group}/${name}`, name, query, game }));
}

/** @param {Game} game */
export function gameForms(game) {
  return formsOf(game, undefined, { group: game.name, heading: game.title });
}

/** @param {Game} game @param {Character} character */
export function characterForms(game, character) {
  const { name } = character;
  return formsOf(game, "character", { group: `character/${name}`, heading: name, character });
}

/** @param {Game} game */
export function membersOf(game) {
  return party().characters.filter((character) => character.game === game.name);
}

/** @param {Game} game */
export function partyForms(game) {
  const whose = { group: `party/${game.name}`, heading: game.title, members: membersOf(game) };
  return formsOf(game, "party", whose);
}

/** The same roll with its dice on the table, if it has any. @param {Form} form @returns {Form[]} */
export function thrownOn(form) {
  const name = diceOf(form)?.label;
  return name ? [{ ...form, key: `${form.key}/${name}`, name, unthrown: form }] : [];
}

export function allForms() {
  const forms = site.games.flatMap((game) => [
    ...gameForms(game),
    ...partyForms(game),
    ...membersOf(game).flatMap((character) => characterForms(game, character)),
  ]);
  return [...forms, ...forms.flatMap(thrownOn)];
}

/** The form that an address names. @param {Address} address */
export function formAt({ form }) {
  return allForms().find(({ key }) => key === form);
}
