// Columns, rows of bars, or lines. Python gives every height and figure.

import { el } from "./dom.js";

const LABEL_LETTERS = 30;
const INKS = 8;
const MOST_DOTS = 20;

/** Past the last colour they come round again, dashed. @param {number} n */
const inkOf = (n) => `--ink:var(--series-${n % INKS})`;

/** @param {string} tag @param {Record<string, string>} attributes @param {Node[]} children */
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

/** @param {Chart} chart */
function drawLines({ labels, series }) {
  const lines = series.flatMap(({ points }, n) => {
    const places = points.map(({ height }, at) => `${at + 0.5} ${1 - height}`);
    const style = inkOf(n);
    const line = shape("path", {
      d: `M${places.join("L")}`,
      style,
      class: n < INKS ? "" : "dashed",
    });
    const dots = shape("path", { d: `M${places.join("h0M")}h0`, style, class: "dots" });
    return labels.length > MOST_DOTS ? [line] : [line, dots];
  });
  return shape(
    "svg",
    { viewBox: `0 0 ${labels.length} 1`, preserveAspectRatio: "none", "aria-hidden": "true" },
    ...lines,
  );
}

/** Each name has a row, so none is left out or cut short. @param {Chart} chart */
function drawRows({ labels, series }) {
  const rows = labels.map((label, at) => [
    el("dt", {}, label),
    ...series.map(({ points }, n) =>
      el("dd", { style: `--share:${points[at].height};${inkOf(n)}` }, el("i"), points[at].text),
    ),
  ]);
  // The best outcome comes first, as it does in the tables.
  return [el("dl", { class: "rows" }, ...rows.flat())];
}

/**
 * Pointing at a column reads it out, and so does tapping it.
 * @param {Chart} chart
 * @param {HTMLElement[]} readings Beside each series' name.
 */
function drawColumns(chart, readings) {
  const { kind, axis, labels, figure, series, marks } = chart;
  const widest = Math.max(...labels.map((label) => label.length)) + 1;
  const every = Math.ceil((labels.length * widest) / LABEL_LETTERS);
  const caption = el("figcaption", {}, axis);

  /** @param {number} at */
  const reading = (at) =>
    `${labels[at]}: ${series.map(({ points }) => points[at].text).join(" | ")}`;

  /** @param {number} at */
  function point(at) {
    caption.textContent = `${axis} ${series[1] ? labels[at] : reading(at)}`;
    series.forEach(({ points }, n) => (readings[n].textContent = points[at].text));
  }

  const columns = labels.map((label, at) => {
    const bars = (kind === "lines" ? [] : series).map(({ points }, n) =>
      el("i", { style: `--share:${points[at].height};${inkOf(n)}` }),
    );
    const column = el("div", {}, ...bars, at % every === 0 && el("span", {}, label));
    column.addEventListener("pointerenter", () => point(at));
    return column;
  });
  const scale = marks.map(({ height, text }) =>
    el("hr", { style: `--share:${height}`, "data-text": text }),
  );
  const spoken = `Chart of ${figure} by ${axis}. ${labels.map((_, at) => reading(at)).join(", ")}`;
  const style = `--letters:${Math.max(0, ...marks.map(({ text }) => text.length))}`;
  const plot = el(
    "div",
    { class: "columns", role: "img", "aria-label": spoken, style },
    ...scale,
    ...columns,
  );
  if (kind !== "lines") return [plot, caption];
  plot.append(drawLines(chart));
  return [el("p", {}, figure), plot, caption];
}

/** @param {Chart} chart */
export function drawChart(chart) {
  const { kind, key, series } = chart;
  const readings = series.map(() => el("b"));
  const names = series.map(({ name }, n) =>
    el(
      "li",
      { style: inkOf(n), class: n >= INKS && "dashed" },
      el("span", {}, `${key} ${name}`.trim()),
      " ",
      readings[n],
    ),
  );
  return el(
    "figure",
    { class: "chart", "data-chart": kind },
    series.length > 1 && el("ul", {}, ...names),
    ...(kind === "rows" ? drawRows(chart) : drawColumns(chart, readings)),
  );
}
