// From a form's values to its query. Only Python goes the other way: see filled.js.

/** @param {Value | undefined} value */
export const listOf = (value) => /** @type {string[]} */ (Array.isArray(value) ? value : []);

/** @param {Value | undefined} value */
export const fightersOf = (value) => /** @type {Fighter[]} */ (Array.isArray(value) ? value : []);

/** @param {number} value */
export const signed = (value) => (value < 0 ? String(value) : `+${value}`);

/** One argument of a command. @param {string} text */
const quoted = (text) => `"${text.replace(/["\\]/g, "\\$&")}"`;

/** @param {number} low @param {number} high */
export const range = (low, high, step = 1) =>
  Array.from({ length: Math.floor((high - low) / step) + 1 }, (_, n) => low + n * step);

/**
 * A form's query in order: fixed words, and fields with the name of the value that each holds.
 * @param {Form} form
 * @returns {(string | Part)[]}
 */
function partsOf({ query, game, character }) {
  return query.split(" ").map((part) => {
    const id = /^\{(\w+)\}$/.exec(part)?.[1];
    if (id === "name") return character?.name ?? "";
    return id ? { id: game.field[id].holds ?? id, field: game.field[id] } : part;
  });
}

/** The field for its dice, if they can be thrown. @param {Form} form */
export function diceOf(form) {
  const fields = partsOf(form).flatMap((part) => (typeof part === "string" ? [] : part.field));
  return fields.find((field) => field.kind === "dice");
}

/** Those in use. Thrown dice take the place of some. @param {Form} form @returns {Part[]} */
export function fieldsIn(form) {
  const parts = partsOf(form).filter((part) => typeof part !== "string");
  if (!form.unthrown) return parts.filter(({ field }) => field.kind !== "dice");
  return parts.filter(({ id }) => !diceOf(form)?.replaces.includes(id));
}

/** What is the same in every spelling of a trait. @param {Game} game @param {string} trait */
function usual(game, trait) {
  const plain = trait.normalize("NFD").replace(/\p{M}/gu, "");
  const key = plain.toLowerCase().replace(/[-_ ]+/g, " ");
  return Object.hasOwn(game.spellings, key) ? game.spellings[key] : key;
}

/**
 * Her spelling of each trait that has a number, by its usual name.
 * @param {Game} game @param {Character} character
 */
export function traitsOf(game, { traits }) {
  const rated = Object.keys(traits).filter((trait) => typeof traits[trait] === "number");
  return new Map(rated.map((trait) => [usual(game, trait), trait]));
}

/** @param {Game} game @param {string | undefined} list @param {string} trait */
export const isAmong = (game, list, trait) => Boolean(list && game.traits[list].includes(trait));

/** Whose traits they are. @param {TraitPicks} field @param {Form} form @param {Values} values */
export function ownersOf({ of }, { character, members = [] }, values) {
  const named = listOf(values[of ?? ""]).flatMap((name) => members.filter((m) => m.name === name));
  return character ? [character] : named;
}

/** @param {TraitPicks | CharacterPicks | Fighters} field @param {Form} form @param {Values} values */
export function choicesOf(field, form, values) {
  const { game, members = [] } = form;
  if (field.kind !== "traits") return members.map(({ name }) => name);
  const sheets = ownersOf(field, form, values).map((owner) => traitsOf(game, owner));
  const mayLack = (/** @type {string} */ one) => field.lacking && !isAmong(game, field.apart, one);
  return [...new Set(sheets.flatMap((sheet) => [...sheet.keys()]))]
    .filter((trait) => mayLack(trait) || sheets.every((sheet) => sheet.has(trait)))
    .filter((trait) => !field.only || isAmong(game, field.only, trait))
    .filter((trait) => !field.omit?.some((list) => isAmong(game, list, trait)));
}

/** @param {Field} field @param {Form} form @returns {Value} */
export function startOf(field, { game, character, members = [] }) {
  switch (field.kind) {
    case "stepper": {
      const own = character && traitsOf(game, character).get(field.trait ?? "");
      return own ? Number(character.traits[own]) : (field.start ?? field.silent ?? field.low);
    }
    case "switch":
      return false;
    case "choice":
      return Object.values(field.options)[0];
    case "characters":
      return field.everyone ? members.map(({ name }) => name) : [];
    default:
      return [];
  }
}

/**
 * Whether each of these fields holds its value, or is not in the form.
 * @param {Condition | undefined} condition @param {Values} values
 */
export function isMet(condition = {}, values) {
  return Object.entries(condition).every(
    ([id, wanted]) => !(id in values) || [values[id]].flat().includes(wanted),
  );
}

/**
 * What the form makes of the values that are held: it takes only those that it can offer.
 * @param {Form} form @param {Values} held
 */
export function settled(form, held) {
  const parts = fieldsIn(form);
  /** @type {Values} */
  const values = Object.fromEntries(
    parts.map(({ id, field }) => [id, held[id] ?? startOf(field, form)]),
  );
  for (const { id, field } of parts) {
    const needs = field.kind === "choice" ? field.needs?.[String(values[id])] : undefined;
    if (!isMet(field.when, values) || !isMet(needs, values)) values[id] = startOf(field, form);
    if (field.kind === "traits" || field.kind === "characters") {
      const spelt = listOf(values[id]);
      const picked = field.kind === "traits" ? spelt.map((one) => usual(form.game, one)) : spelt;
      const open = picked.filter((one) => choicesOf(field, form, values).includes(one));
      values[id] = "alone" in field && open.includes(field.alone ?? "") ? open.slice(-1) : open;
    } else if (field.kind === "fighters") {
      const enemies = fightersOf(values[field.enemies]).map(({ name }) => name);
      values[id] = fightersOf(values[id])
        .filter(({ name }) => choicesOf(field, form, values).includes(name))
        .map((one) => (enemies.includes(one.target) ? one : { ...one, target: "" }));
    }
  }
  return values;
}

/** @param {TraitPicks} field @param {string[]} traits @param {Form} form @param {Values} values */
function sums(field, traits, form, values) {
  return ownersOf(field, form, values).map((owner) => {
    const sheet = traitsOf(form.game, owner);
    const sum = traits.map((trait) => sheet.get(trait) ?? field.lacking).join(" + ");
    return field.of ? `${owner.name} ${sum}` : sum;
  });
}

/** @param {Fighter} fighter */
function fighterWords({ name, heads, target }) {
  return quoted([heads > 1 && heads, name, target && `target ${target}`].filter(Boolean).join(" "));
}

/** @param {Part} part @param {Form} form @param {Values} values @param {number} dice */
function say({ id, field }, form, values, dice) {
  const [value, list] = [values[id], listOf(values[id])];
  /** @param {string} words @param {unknown} said */
  const put = (words, said) => (said === "" ? "" : words.replace("{}", String(said)));
  switch (field.kind) {
    case "stepper":
    case "choice":
      if (value === field.silent) return "";
      return put(field.words, "signed" in field ? signed(Number(value)) : value);
    case "switch":
      return value ? field.words : "";
    case "dice": {
      const [first, later] = [list.slice(0, dice), list.slice(dice)];
      return joined(put(field.words, first.join(" ")), put(field.later, later.join(" ")));
    }
    case "traits":
      return sums(field, list, form, values).join("; ");
    case "characters":
      // Where they roll traits, each one's name is written with hers.
      if (fieldsIn(form).some((part) => "of" in part.field && part.field.of === id)) return "";
      return list.map(quoted).join(" ");
    case "fighters":
      return fightersOf(value).map(fighterWords).join(" ");
    case "list":
      return list.map(quoted).join(" ");
  }
}

/** A signed number clings to the number before it, as in "3+1". @param {string} text @param {string} words */
function joined(text, words) {
  return text && words && !/^[-+][0-9]/.test(words) ? `${text} ${words}` : text + words;
}

/** What is still to be tapped. @param {Field} field @param {number} count @param {number} dice */
function lacking(field, count, dice) {
  if (field.kind !== "dice") {
    return "prompt" in field && count < ("least" in field ? field.least : 1) ? field.prompt : "";
  }
  if (!dice) return "There are no dice to throw.";
  const left = `${dice - count} ${dice - count > 1 ? "dice" : "die"}`;
  return count < dice ? `Tap in the ${count ? "other " : ""}${left} that you threw.` : "";
}

/**
 * The query, or else what is still to be tapped.
 * @param {Form} form
 * @param {Values} held
 * @param {number} dice How many make the first throw. Any more were thrown after it.
 */
export function write(form, held, dice = 0) {
  const values = settled(form, held);
  let query = "";
  for (const part of partsOf(form)) {
    if (typeof part === "string") query = joined(query, part);
    else if (part.id in values) {
      const prompt = lacking(part.field, listOf(values[part.id]).length, dice);
      if (prompt) return { query: "", prompt };
      query = joined(query, say(part, form, values, dice));
    }
  }
  return { query, prompt: "" };
}
