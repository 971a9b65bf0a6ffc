// What all charts share.
import { element } from "./dom.js";

export const MARGIN = { l: 44, r: 8, t: 36, b: 24, pad: 0, autoexpand: false };
const CONFIG = { displayModeBar: false, responsive: true, showTips: false, doubleClick: false, showAxisDragHandles: false };

/** A colour of the stylesheet, in the current theme. */
export function colour(name) {
  const probe = document.head.appendChild(element("meta"));
  probe.style.color = `var(--${name})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

const compact = new Intl.NumberFormat("en", { notation: "compact" });
export const short = (number) => compact.format(number).replace("K", "k");
export const exact = (number) => number.toLocaleString("en");

export const dataIn = (id) => JSON.parse(document.getElementById(id).textContent);

/** A dashed line across the chart, with its name. */
export function level(y, text, tone) {
  const color = colour(tone);
  return {
    shapes: [{ type: "line", xref: "paper", x0: 0, x1: 1, y0: y, y1: y, line: { color, width: 1, dash: "4px,4px" } }],
    annotations: [note(text, color, { y })],
  };
}

export function note(text, color, place) {
  return { text, xref: "paper", x: 0, xanchor: "left", yanchor: "bottom", showarrow: false, font: { color, size: 11.5 }, ...place };
}

/** Draws turns `first` to `last`, and tokens up to `top`. */
export function draw(chart, traces, { first, last, top, zooms = false, ...layout }) {
  const font = { family: getComputedStyle(chart).fontFamily, size: 11.5, color: colour("muted") };
  const axis = { zeroline: false, automargin: false, ticklabelstandoff: 6 };
  chart.classList.remove("loading");
  return Plotly.react(chart, traces, {
    margin: MARGIN,
    font,
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    showlegend: false,
    barmode: "stack",
    dragmode: zooms ? "zoom" : false,
    hovermode: false,
    xaxis: {
      ...axis,
      range: [first - 0.5, last + 0.5],
      fixedrange: !zooms,
      showgrid: false,
      tickformat: "d",
      dtick: last - first < 8 ? 1 : undefined,
    },
    yaxis: { ...axis, range: [0, top * 1.01], fixedrange: true, gridcolor: colour("line"), tickformat: "~s", nticks: 7 },
    ...layout,
  }, CONFIG);
}

/** Draws now, and again whenever the theme changes. */
export function themed(paint) {
  document.addEventListener("lapse:theme", () => paint());
  return paint();
}
