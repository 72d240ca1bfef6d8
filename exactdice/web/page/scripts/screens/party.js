// The party's characters, and the way to their rolls and fights.

import { hashOf } from "../address.js";
import { editCharacter } from "../character-editor.js";
import { button, el, fill } from "../dom.js";
import { base64Of, filePicker, save } from "../files.js";
import { characterForms, membersOf, partyForms } from "../forms.js";
import { offerToLoad } from "../loading.js";
import { complain } from "../notice.js";
import { onPartyChange, party } from "../party.js";
import { site } from "../site.js";

/** @param {Form} form */
function linkTo({ key, name, character, game }) {
  const label = `${name}: ${character?.name ?? game.title}`;
  return el("a", { href: hashOf({ q: [], form: key }), "aria-label": label }, name);
}

/** @returns {PageScreen} */
export function partyScreen() {
  const node = el("div", { class: "screen single" });

  /** @param {Game} game @param {Character} character */
  function drawCharacter(game, character) {
    const { name, traits } = character;
    const listed = Object.entries(traits).map(([trait, level]) =>
      el("li", {}, `${trait} `, el("b", {}, String(level))),
    );
    const edit = button("Edit", () => editCharacter(game, character, draw), {
      class: "plain",
      "aria-label": `Edit ${name}`,
    });
    return el(
      "article",
      { class: "character" },
      el("div", { class: "row" }, el("h3", {}, name), edit),
      el("ul", {}, ...listed),
      el("div", { class: "chips" }, ...characterForms(game, character).map(linkTo)),
    );
  }

  /** @param {Game} game */
  function drawGame(game) {
    const members = membersOf(game);
    const fresh = { name: "", game: game.name, traits: game.character };
    const scenes = members.length > 1 ? partyForms(game).map(linkTo) : [];
    return el(
      "section",
      { class: "members", "aria-label": game.title },
      el(
        "div",
        { class: "row" },
        el("h2", {}, game.title),
        el("div", { class: "chips" }, ...scenes),
      ),
      el(
        "div",
        { class: "characters" },
        ...members.map((character) => drawCharacter(game, character)),
        button(`Add a ${game.title} character`, () => editCharacter(game, fresh, draw), {
          class: "add",
        }),
      ),
    );
  }

  /** @param {File} file */
  async function load(file) {
    await offerToLoad({ file: await base64Of(file, site.fileBytes) }, file.name);
  }

  function draw() {
    const { text } = party();
    const about = "Your characters stay in this browser. Save the file to keep or move them.";
    const files = el(
      "div",
      { class: "row" },
      ...filePicker("Load a file", (file) => load(file).catch(complain)),
      text.trim() !== "" && button("Save party.toml", () => save("party.toml", text)),
    );
    fill(node, ...site.games.map(drawGame), el("p", { class: "prompt" }, about), files);
  }

  onPartyChange(draw);
  return { node, show: draw };
}
