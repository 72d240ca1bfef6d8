// A number between a minus and a plus, made for a thumb. Holding either one repeats it.

import { button, el } from "./dom.js";
import { signed } from "./words.js";

const HOLD_MS = 450;
const REPEAT_MS = 150;

/** @param {HTMLButtonElement} key */
function repeating(key) {
  let timer = 0;
  const again = () => {
    // A key that has left the page never hears the finger lift.
    if (!key.isConnected || document.hidden) return;
    key.click();
    timer = setTimeout(again, REPEAT_MS);
  };
  const stop = () => clearTimeout(timer);
  key.addEventListener("pointerdown", () => {
    // A second finger starts the hold afresh, so there is never a timer that nothing can stop.
    stop();
    timer = setTimeout(again, HOLD_MS);
  });
  for (const end of ["pointerup", "pointerleave", "pointercancel"]) key.addEventListener(end, stop);
  key.addEventListener("contextmenu", (event) => event.preventDefault());
  return key;
}

/**
 * @param {Pick<Stepper, "label" | "low" | "high" | "step" | "zero" | "signed">} field
 * @param {(value: number) => void} changed
 */
export function stepper({ label, low, high, step = 1, zero, signed: hasSign }, changed) {
  let value = low;

  /** @param {number} wanted */
  function move(wanted) {
    // A stored or typed value may lie past the bounds. It comes back by steps, and never jumps.
    const allowed = Math.min(Math.max(high, value), Math.max(Math.min(low, value), wanted));
    if (allowed !== value) changed(allowed);
  }

  const less = button("−", () => move(value - step), { "aria-label": `${label}: less` });
  const more = button("+", () => move(value + step), { "aria-label": `${label}: more` });
  const bounds = { "aria-valuemin": low, "aria-valuemax": high };
  const shown = el("div", { role: "spinbutton", tabindex: 0, "aria-label": label, ...bounds });
  less.tabIndex = more.tabIndex = -1;
  shown.addEventListener("keydown", (event) => {
    const [up, down] = [value + step, value - step];
    /** @type {Record<string, number>} */
    const keys = { ArrowUp: up, ArrowRight: up, ArrowDown: down, ArrowLeft: down };
    Object.assign(keys, { Home: low, End: high });
    if (!(event.key in keys)) return;
    event.preventDefault();
    move(keys[event.key]);
  });

  const keys = el("div", {}, repeating(less), shown, repeating(more));
  return {
    node: el("div", { class: "stepper" }, el("span", { "aria-hidden": "true" }, label), keys),
    /** @param {Value} next */
    set(next) {
      value = Number(next);
      const figure = (hasSign && value ? signed(value) : String(value)).replace("-", "−");
      shown.textContent = shown.ariaValueText = (value === 0 && zero) || figure;
      shown.ariaValueNow = String(value);
      shown.classList.toggle("worded", value === 0 && Boolean(zero));
      less.classList.toggle("spent", value <= low);
      more.classList.toggle("spent", value >= high);
    },
  };
}
