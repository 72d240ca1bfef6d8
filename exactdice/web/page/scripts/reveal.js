// Bringing an answer into view, by as small a scroll as will do.

/** Room for a title and the large figure, in pixels. */
const ENOUGH = 170;

/** @param {HTMLElement} answer */
export function reveal(answer) {
  const { top, height } = answer.getBoundingClientRect();
  const tabs = parseFloat(getComputedStyle(document.documentElement).scrollPaddingBottom);
  const below = top + Math.min(height, ENOUGH) - (innerHeight - tabs);
  const typing = document.querySelector("textarea:focus")?.getBoundingClientRect();
  // A box that is being typed in stays in view.
  if (below > 0) scrollBy(0, Math.max(0, Math.min(below, typing?.top ?? below)));
  else if (top < 0 && !typing) scrollBy(0, top);
}
