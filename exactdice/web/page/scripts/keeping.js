// The party's file: loading it, saving it, and how long ago that was.

import { button, el, fill } from "./dom.js";
import { base64Of, filePicker, save } from "./files.js";
import { offerToLoad } from "./loading.js";
import { complain } from "./notice.js";
import { markFiled, party, setAside, storedText, undo } from "./party.js";
import { site } from "./site.js";

const WHEN = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });
const RISK = "A browser may clear what it keeps: Safari does after a week unused.";

/** @param {File} file */
async function load(file) {
  await offerToLoad({ file: await base64Of(file, site.fileBytes) }, file.name);
}

function saveFile() {
  const { text } = party();
  save("party.toml", text);
  markFiled(text).catch(complain);
}

/** @param {Stored} stored */
function fileState({ text, filed }) {
  if (!text.trim()) return "Your characters and rules stay in this browser.";
  if (!filed) return `Never saved to a file. ${RISK}`;
  const when = WHEN.format(filed.at);
  if (filed.text === text) return `It is as in the file that you saved or loaded on ${when}.`;
  return `Changed since the file that you saved or loaded on ${when}. ${RISK}`;
}

/** What it holds that this screen does not show. @param {Party} party */
function elsewhere({ rules, hasCards }) {
  return [
    ...(rules.length ? ['Its rules are under "Type".'] : []),
    ...(hasCards ? ['Its cards are under "Cards".'] : []),
  ];
}

/** @param {string} fault */
function rescue(fault) {
  const afresh = () => confirm("Set it aside, and start an empty party?") && setAside();
  return [
    el("p", { class: "problem" }, `${fault} It is left as it is.`),
    el(
      "div",
      { class: "row" },
      button("Save what is stored", () => save("stored-party.json", storedText() ?? "")),
      button("Start afresh", afresh, { class: "danger" }),
    ),
  ];
}

export function keepingPanel() {
  const node = el("section", { class: "keeping", "aria-label": "File" });
  const state = el("p", { class: "prompt" });
  const saver = button("Save party.toml", saveFile);
  const undoer = button("", () => undo().catch(complain));
  const picker = filePicker("Load a file", (file) => load(file).catch(complain));
  const tools = el("div", { class: "row" }, ...picker, saver, undoer);
  return {
    node,
    draw() {
      const stored = party();
      if (stored.fault) return void fill(node, ...rescue(stored.fault));
      state.textContent = [fileState(stored), ...elsewhere(stored)].join(" ");
      saver.hidden = !stored.text.trim();
      undoer.hidden = !stored.undo;
      undoer.textContent = `${stored.undo?.isRedo ? "Redo" : "Undo"} ${stored.undo?.what}`;
      if (!node.contains(tools)) fill(node, tools, state);
    },
  };
}
