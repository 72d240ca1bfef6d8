// The sheet on which a character is made or changed.

import { button, el, fill, VERBATIM } from "./dom.js";
import { openEditor } from "./editor.js";
import { toggle } from "./fields.js";
import { stepper } from "./stepper.js";

/** About as many letters as a phone has room for. */
const LINE = 30;
const LEVELS = { low: -10, high: 999 };
const table = "character";

/**
 * Her card has the one control for it, whether the sheet gives a number or a state's name.
 * @param {Game} game @param {Character} character @param {string} trait
 */
export function isWound({ wound }, character, trait) {
  const keys = wound && character.wounds !== undefined ? [wound.key, ...wound.states.slice(1)] : [];
  return keys.some((key) => key.toLowerCase() === trait.toLowerCase());
}

/**
 * @param {Game} game
 * @param {Character} character One with no name is new.
 */
export function editCharacter(game, character) {
  const traits = new Map(Object.entries(character.traits));
  const name = el("input", {
    value: character.name,
    required: true,
    pattern: ".*\\S.*",
    autocomplete: "off",
  });
  const fresh = el("input", { ...VERBATIM, "aria-label": "New trait", placeholder: "New trait" });
  const list = el("div", { class: "traits" });

  /** @param {string} trait @param {string} text */
  function textControl(trait, text) {
    const area = el("textarea", { ...VERBATIM, rows: Math.ceil(text.length / LINE) || 1 }, text);
    area.addEventListener("input", () => traits.set(trait, area.value));
    return el("label", { class: "entry" }, trait, area);
  }

  /** @param {string} trait @param {Traits[string]} value */
  function controlOf(trait, value) {
    if (typeof value === "string") return textControl(trait, value);
    if (typeof value === "boolean") {
      const tick = toggle({ label: trait }, (on) => traits.set(trait, on));
      tick.set(value);
      return tick.node;
    }
    const control = stepper({ label: trait, ...LEVELS }, (level) => {
      traits.set(trait, level);
      control.set(level);
    });
    control.set(value);
    return control.node;
  }

  function draw() {
    const shown = [...traits].filter(([trait]) => !isWound(game, character, trait));
    const rows = shown.map(([trait, value]) => {
      const remove = () => {
        traits.delete(trait);
        draw();
      };
      const cross = button("×", remove, { class: "plain", "aria-label": `Remove ${trait}` });
      return el("div", { class: "row" }, controlOf(trait, value), cross);
    });
    fill(list, ...rows);
  }

  function addTrait() {
    const trait = fresh.value.trim().toLowerCase();
    if (trait && !traits.has(trait)) traits.set(trait, game.character[trait] ?? 1);
    fresh.value = "";
    draw();
  }

  /** Only what was changed here, so that a wound from another tab meanwhile stays. */
  function changes() {
    const gone = Object.keys(character.traits).filter((trait) => !traits.has(trait));
    const set = [...traits].filter(([trait, value]) => character.traits[trait] !== value);
    return [...gone.map((trait) => [trait, null]), ...set];
  }

  /** @param {Party} now One who was removed in another tab comes back whole. @returns {Change} */
  function change(now) {
    addTrait();
    const rename = name.value.trim();
    return now.characters.some((one) => one.name === character.name)
      ? { action: "edit", table, name: character.name, rename, keys: Object.fromEntries(changes()) }
      : {
          action: "put",
          table,
          name: rename,
          keys: { game: game.name, ...Object.fromEntries(traits) },
        };
  }

  fresh.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    addTrait();
  });
  draw();
  const hasEdits = () =>
    name.value !== character.name || changes().length > 0 || fresh.value !== "";
  openEditor(
    { table, name: character.name },
    { change, hasEdits },
    el("label", { class: "entry" }, "Name", name),
    list,
    el("div", { class: "row" }, fresh, button("Add", addTrait)),
  );
}
