// Pointing at a chart. Plotly's own labels read markup, so an agent's text never goes into them: it is shown here.
import { MARGIN } from "./charts.js";
import { element } from "./dom.js";

const OFFSET = 14;
const tip = document.body.appendChild(element("div", { id: "tip", hidden: true, ariaHidden: "true" }));

/** Where the pointer is: its `turn`, which need not be whole, and its `distance` in pixels from any point. */
export function locate(chart, { clientX, clientY }) {
  const box = chart.getBoundingClientRect();
  const [[start, end], [, top]] = [chart.layout.xaxis.range, chart.layout.yaxis.range];
  const perTurn = (box.width - MARGIN.l - MARGIN.r) / (end - start);
  const perToken = (box.height - MARGIN.t - MARGIN.b) / top;
  const turn = start + (clientX - box.left - MARGIN.l) / perTurn;
  const tokens = (box.bottom - MARGIN.b - clientY) / perToken;
  return { turn, distance: (x, y) => Math.hypot((x - turn) * perTurn, (y - tokens) * perToken) };
}

/** The place in `turns` of the one nearest to `turn`. */
export function nearest(turns, turn) {
  return turns.reduce((best, each, place) => (Math.abs(each - turn) < Math.abs(turns[best] - turn) ? place : best), 0);
}

export const line = (name, figure, className = "") => element("p", {}, element("span", { className }, name), element("b", {}, figure));

/** Shows what `describe` gives for the pointer's place, beside it. */
export function explain(chart, describe) {
  chart.onpointerleave = chart.onpointerdown = () => (tip.hidden = true);
  chart.onpointermove = (event) => {
    const lines = event.pointerType === "mouse" && chart.layout ? describe(locate(chart, event)) : [];
    tip.replaceChildren(...lines);
    tip.hidden = !lines.length;
    const fitsRight = event.clientX + 2 * OFFSET + tip.offsetWidth < innerWidth;
    tip.style.left = `${fitsRight ? event.clientX + OFFSET : event.clientX - OFFSET - tip.offsetWidth}px`;
    tip.style.top = `${Math.min(event.clientY + OFFSET, innerHeight - OFFSET - tip.offsetHeight)}px`;
  };
}
