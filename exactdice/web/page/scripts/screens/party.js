// The party's characters, and the way to their rolls and fights.

import { characterCard, linkTo } from "../character-card.js";
import { editCharacter } from "../character-editor.js";
import { button, el, fill } from "../dom.js";
import { ask } from "../engine.js";
import { membersOf, partyForms } from "../forms.js";
import { keepingPanel } from "../keeping.js";
import { onPartyChange, party } from "../party.js";
import { site } from "../site.js";

/** @param {Game} game */
function gameSection(game) {
  const scenes = el("div", { class: "chips" });
  const list = el("div", { class: "characters" });
  const fresh = { name: "", game: game.name, traits: game.character };
  const add = button(`Add a ${game.title} character`, () => editCharacter(game, fresh), {
    class: "add",
  });
  /** @type {ReturnType<typeof characterCard>[] | undefined} */
  let cards;
  const heading = el("div", { class: "row" }, el("h2", {}, game.title), scenes);
  return {
    node: el("section", { class: "members", "aria-label": game.title }, heading, list),
    draw() {
      const members = membersOf(game);
      if (
        cards?.length !== members.length ||
        cards.some((one, at) => one.name !== members[at].name)
      ) {
        cards = members.map((character) => characterCard(game, character));
        fill(list, ...cards.map(({ node }) => node), add);
        fill(scenes, ...(members.length > 1 ? partyForms(game).map(linkTo) : []));
      }
      cards.forEach((card, at) => card.set(members[at]));
    },
  };
}

/** @returns {PageScreen} */
export function partyScreen() {
  const sections = site.games.map(gameSection);
  const parts = [...sections, keepingPanel()];

  function draw() {
    for (const part of parts) part.draw();
    for (const { node } of sections) node.hidden = Boolean(party().fault);
  }

  onPartyChange(draw);
  return {
    node: el("div", { class: "screen single" }, ...parts.map(({ node }) => node)),
    show() {
      draw();
      // The first tap on a wound must not wait for the code that edits. It will tell of any fault.
      ask("party", { action: "read", party: party().text }).catch(() => {});
    },
  };
}
