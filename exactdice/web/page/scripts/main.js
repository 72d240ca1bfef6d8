// Showing the screen that the address asks for.

import { follow, go, hashOf } from "./address.js";
import { byId, fill } from "./dom.js";
import { ready } from "./engine.js";
import { filledBy } from "./filled.js";
import { formAt } from "./forms.js";
import { complain } from "./notice.js";
import { keepOffline } from "./offline.js";
import { migrate } from "./party.js";
import { cardsScreen } from "./screens/cards.js";
import { logScreen } from "./screens/log.js";
import { partyScreen } from "./screens/party.js";
import { rollScreen } from "./screens/roll.js";
import { typeScreen } from "./screens/type.js";
import { share } from "./share.js";
import { isServed } from "./site.js";

const engineReady = ready();
const log = logScreen();

/** @type {Record<string, PageScreen>} */
const screens = {
  roll: rollScreen((address) => {
    const next = frame(address);
    if (next !== screens.roll) next.show(address);
    return next !== screens.roll;
  }),
  type: typeScreen(),
  party: partyScreen(),
  cards: cardsScreen(),
  log,
};

/** @type {PageScreen | undefined} */
let shown;

/** A query is Roll's until Python has said that no form holds it. @param {Address} address */
function viewOf(address) {
  if (address.view && Object.hasOwn(screens, address.view)) return address.view;
  const filled = filledBy(address.q[0]);
  const isTyped = filled !== undefined && !filled?.isWhole && !formAt(address);
  return isTyped || address.with || address.q.length > 1 ? "type" : "roll";
}

/** Puts the address's screen in place, and gives it. @param {Address} address */
function frame(address) {
  const view = viewOf(address);
  if (screens[view] !== shown) {
    shown?.leave?.();
    shown = screens[view];
    fill(/** @type {HTMLElement} */ (document.querySelector("main")), shown.node);
    scrollTo(0, 0);
  }
  const form = view === "roll" ? (filledBy(address.q[0])?.form ?? formAt(address)) : undefined;
  const isUnread = view === "roll" && address.q[0] && filledBy(address.q[0]) === undefined;
  const tab = form?.character || form?.members ? "party" : view;
  for (const name in screens) byId(`to-${name}`).ariaCurrent = name === tab ? "page" : null;
  // A tab leads back to where its screen was left.
  if (tab === view && !isUnread)
    byId(`to-${view}`).setAttribute("href", hashOf({ ...address, view }));
  document.title = [address.q[0]?.slice(0, 60), "exactdice"].filter(Boolean).join(" · ");
  return screens[view];
}

follow((address) => frame(address).show(address));

byId("share").addEventListener("click", () => share().catch(complain));

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const files = [...(event.dataTransfer?.files ?? [])];
  if (!files.length) return;
  event.preventDefault();
  go({ view: "log", q: [] });
  log.check(files);
});

engineReady.then(migrate).catch(complain);
if (!isServed) keepOffline(engineReady).catch(complain);
