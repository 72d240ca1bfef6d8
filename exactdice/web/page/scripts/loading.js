// Taking a file's or a link's characters and rules into the party.

import { openDialog } from "./dialog.js";
import { button, el, LIST } from "./dom.js";
import { ask } from "./engine.js";
import { complain, messageOf, notify } from "./notice.js";
import { changeParty, markFiled, party } from "./party.js";

/**
 * Unless the party is empty, it asks whether to add or to replace, and says what would go.
 * @param {Source} source
 * @param {string} title Such as the file's name.
 * @param {() => void} loaded
 * @returns {Promise<void>}
 */
export async function offerToLoad(source, title, loaded = () => notify(`${title} is loaded.`)) {
  const { text } = party();

  /** @param {"add" | "replace"} action */
  async function load(action) {
    // What would go was worked out for the party as it was.
    if (party().text !== text) return offerToLoad(source, title, loaded);
    await changeParty({ action, ...source });
    if ("file" in source && (action === "replace" || !text.trim())) await markFiled(party().text);
    loaded();
  }

  /** @param {"add" | "replace"} action @param {string} label @param {string} about */
  async function choice(action, label, about) {
    const { losses } = await ask("party", { action, ...source, party: text });
    const chosen = () => {
      dialog.close();
      load(action).catch(complain);
    };
    const cost = losses.length
      ? `Lost or overwritten: ${LIST.format(losses)}.`
      : "Nothing is lost.";
    const kind = losses.length ? "danger" : "primary";
    return el(
      "div",
      { class: "offer" },
      button(label, chosen, { class: kind }),
      el("p", {}, `${about} ${cost}`),
    );
  }

  if (!text.trim()) return load("add");
  const replace = await choice("replace", "Replace", "It becomes the whole party.");
  const add = await choice("add", "Add", "Its characters and rules join the party.").catch(
    (error) => el("p", { class: "problem" }, `It cannot be added. ${messageOf(error)}`),
  );
  const dialog = openDialog(`Load ${title}`, add, replace);
}
