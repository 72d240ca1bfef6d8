// Reading and printing the cards, which are a page of their own inside a frame.

import { current, go } from "../address.js";
import { button, capitalized, el, fill, menu } from "../dom.js";
import { ask } from "../engine.js";
import { bytesOf, save } from "../files.js";
import { latest } from "../latest.js";
import { complain, messageOf, notify } from "../notice.js";
import { onPartyChange, party } from "../party.js";
import { printInstead } from "../printing.js";
import { isServed, site } from "../site.js";

const PARTY = { name: "", title: "Party" };

/** @returns {PageScreen} */
export function cardsScreen() {
  const holder = el("div", { class: "deck" });
  const work = latest(holder, (error) => {
    printInstead(null);
    fill(holder, el("p", { class: "problem" }, messageOf(error)));
  });
  const picker = el("div", { class: "segments", role: "group", "aria-label": "Deck" });
  const papers = menu(
    "Paper",
    site.papers.map((paper) => [paper, capitalized(paper)]),
    () => {},
  );
  let deck = site.decks[0];
  /** @type {HTMLIFrameElement | undefined} */
  let frame;

  /** @param {string} format @param {AbortSignal} [unwanted] */
  function make(format, unwanted) {
    const own = deck === PARTY ? party().text : "";
    return ask("cards", { deck: deck.name, party: own, format, paper: papers.value }, unwanted);
  }

  /** An export holds the built-in decks ready-made. @param {AbortSignal} unwanted */
  async function html(unwanted) {
    if (isServed || deck === PARTY) return bytesOf(await make("html", unwanted));
    return (await fetch(`cards/${deck.name}.html`)).arrayBuffer();
  }

  /** @param {BlobPart} content */
  function draw(content) {
    if (frame) URL.revokeObjectURL(frame.src);
    const src = URL.createObjectURL(new Blob([content], { type: "text/html" }));
    const made = el("iframe", { src, sandbox: "allow-same-origin", title: `${deck.title} cards` });
    made.addEventListener("load", () => printInstead(made.contentDocument));
    frame = made;
    fill(holder, frame);
  }

  /** @param {string} format */
  function download(format) {
    notify(`Making the ${format.toUpperCase()}…`);
    make(format).then((made) => save(made.name, bytesOf(made)), complain);
  }

  const tools = el(
    "div",
    { class: "row" },
    button("Print", () => print()),
    button("CSV", () => download("csv"), { "aria-label": "Download CSV" }),
    isServed && button("PDF", () => download("pdf"), { "aria-label": "Download PDF" }),
    isServed && papers,
  );
  const bar = el("div", { class: "deck-bar" }, picker, tools);

  /** @type {PageScreen} */
  const screen = {
    node: el("div", { class: "screen cards" }, holder, work.waiting, bar),
    leave() {
      work.drop();
      fill(holder);
      printInstead(null);
    },
    show(address) {
      const { characters, hasCards } = party();
      const decks = characters.length || hasCards ? [...site.decks, PARTY] : site.decks;
      const keyOf = (/** @type {typeof deck} */ one) => one.name || "party";
      const chosen = decks.find((one) => keyOf(one) === address.deck) ?? decks[0];
      const focused = picker.contains(document.activeElement);
      deck = chosen;
      const tabs = decks.map((one) =>
        button(one.title, () => go({ view: "cards", q: [], deck: keyOf(one) }), {
          "aria-pressed": String(one === deck),
        }),
      );
      fill(picker, ...tabs);
      if (focused) tabs[decks.indexOf(deck)].focus();
      work.run(html, draw);
    },
  };
  onPartyChange(() => screen.node.isConnected && screen.show(current()));
  return screen;
}
