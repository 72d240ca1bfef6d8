// The sheet on which a character is made or changed.

import { openDialog } from "./dialog.js";
import { button, el, fill, VERBATIM } from "./dom.js";
import { fieldsOf, toggle } from "./fields.js";
import { textForms } from "./forms.js";
import { messageOf } from "./notice.js";
import { changeParty } from "./party.js";
import { stepper } from "./stepper.js";
import { read, write } from "./words.js";

const LEVELS = { low: -10, high: 20 };

/**
 * @param {Game} game
 * @param {Character} character One with no name is new.
 * @param {() => void} saved
 */
export function editCharacter(game, character, saved) {
  const traits = new Map(Object.entries(character.traits));
  const name = el("input", { value: character.name, required: true, autocomplete: "off" });
  const fresh = el("input", { ...VERBATIM, "aria-label": "New trait", placeholder: "New trait" });
  const list = el("div", { class: "traits" });
  const problem = el("p", { class: "problem", role: "alert" });

  /** Text is tapped out too, where the game has a form that writes it. @param {string} trait @param {string} text */
  function textControl(trait, text) {
    const form = textForms(game).find(({ name }) => name === trait);
    const values = form && read(form, text);
    if (!values) {
      const area = el("textarea", { ...VERBATIM, rows: 3 }, text);
      area.addEventListener("input", () => traits.set(trait, area.value));
      return el("label", { class: "entry" }, trait, area);
    }
    const fields = fieldsOf(form, (id, value) => {
      fields.set(Object.assign(values, { [id]: value }));
      traits.set(trait, write(form, values).query);
    });
    fields.set(values);
    return el("fieldset", { class: "entry" }, el("legend", {}, `As a ${trait}`), fields.node);
  }

  /** @param {string} trait @param {Traits[string]} value */
  function controlOf(trait, value) {
    if (typeof value === "string") return textControl(trait, value);
    if (typeof value === "boolean") {
      const tick = toggle({ label: trait }, (on) => traits.set(trait, Boolean(on)));
      tick.set(Number(value));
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
    const rows = [...traits].map(([trait, value]) => {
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

  /** @param {Change} edit */
  async function apply(edit) {
    form.ariaBusy = "true";
    try {
      await changeParty(edit);
      dialog.close();
      saved();
    } catch (error) {
      problem.textContent = messageOf(error);
    }
    form.ariaBusy = "false";
  }

  const remove = () =>
    confirm(`Remove ${character.name}?`) &&
    apply({ action: "remove", table: "character", name: character.name });
  const actions = el(
    "div",
    { class: "row" },
    character.name !== "" && button("Remove", remove, { class: "danger" }),
    button("Cancel", () => dialog.close()),
    el("button", { class: "primary" }, "Save"),
  );
  const form = el(
    "form",
    {},
    el("label", { class: "entry" }, "Name", name),
    list,
    el("div", { class: "row" }, fresh, button("Add", addTrait)),
    el("footer", {}, problem, actions),
  );
  fresh.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    addTrait();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    addTrait();
    if (form.ariaBusy === "true") return;
    const [table, typed] = [/** @type {const} */ ("character"), name.value.trim()];
    const gone = Object.keys(character.traits).map((trait) => [trait, null]);
    const keys = Object.fromEntries([...gone, ...traits]);
    if (character.name) apply({ action: "edit", table, name: character.name, rename: typed, keys });
    else apply({ action: "put", table, name: typed, keys: { game: game.name, ...keys } });
  });
  draw();
  const dialog = openDialog(character.name ? `Edit ${character.name}` : "New character", form);
  if (!character.name) name.focus();
}
