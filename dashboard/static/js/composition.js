// A session's tokens at each turn, stacked by source, with its limit, evictions and findings.
import { colour, draw, level, literal, note, short } from "./charts.js";

// Up to this many turns are columns, since an area of a few points says little.
const MOST_COLUMNS = 16;
const MARKS = {
  info: { symbol: "circle", size: 7, tone: "muted" },
  warning: { symbol: "triangle-up", size: 11, tone: "warning" },
  critical: { symbol: "diamond", size: 11, tone: "critical" },
};
const TITLE_CHARS = 60;

const totals = ({ turns, sources }) =>
  turns.map((_, place) => Object.values(sources).reduce((sum, tokens) => sum + tokens[place], 0));

export const ceiling = (curve) => Math.max(1, ...totals(curve).map((total) => total * 1.06), curve.drawsLimit ? curve.limit : 0);

/** The place in `turns` of the one nearest to `turn`. */
function nearest(turns, turn) {
  return turns.reduce((best, each, place) => (Math.abs(each - turn) < Math.abs(turns[best] - turn) ? place : best), 0);
}

function layer(curve, source) {
  const color = colour(source);
  const look = curve.turns.length <= MOST_COLUMNS
    ? { type: "bar", marker: { color }, width: 0.7 }
    : { stackgroup: "window", mode: "lines", fillcolor: color, line: { width: 0, color } };
  const hovertemplate = `${curve.estimated ? "≈" : ""}%{y:,}`;
  return { ...look, name: source.replace("_", " "), x: curve.turns, y: curve.sources[source], hovertemplate };
}

function evictionMarks({ evictions = [] }) {
  return {
    name: "evicted",
    mode: "markers",
    x: evictions.map(([turn]) => turn),
    y: evictions.map(() => 0),
    customdata: evictions.map(([, tokens]) => tokens),
    marker: { symbol: "line-ns", size: 7, line: { width: 1.5, color: colour("ink") } },
    cliponaxis: false,
    hovertemplate: "%{customdata:,}",
  };
}

function findingMarks(curve, heights, severity) {
  const { symbol, size, tone } = MARKS[severity];
  const findings = (curve.findings ?? []).filter((finding) => finding.severity === severity);
  return {
    name: severity,
    mode: "markers",
    x: findings.map(({ turn }) => turn),
    y: findings.map(({ turn }) => heights[nearest(curve.turns, turn)]),
    text: findings.map(({ title }) => literal(title.length > TITLE_CHARS ? `${title.slice(0, TITLE_CHARS)}…` : title)),
    marker: { symbol, size, color: colour(tone), line: { width: 1.5, color: colour("card") } },
    cliponaxis: false,
    hovertemplate: "%{text}",
  };
}

function limitLine({ limit }, top) {
  if (!limit) return { shapes: [], annotations: [] };
  if (limit <= top) return level(limit, `limit ${short(limit)}`, "critical");
  return { shapes: [], annotations: [note(`limit ${short(limit)} ↑`, colour("muted"), { y: 1, yref: "paper", yanchor: "bottom" })] };
}

export function drawComposition(chart, curve, { top = ceiling(curve), ...frame }) {
  const heights = totals(curve);
  const total = { name: "total", mode: "lines", x: curve.turns, y: heights, line: { width: 0 }, hovertemplate: "%{y:,}" };
  const traces = [
    evictionMarks(curve),
    ...Object.keys(curve.sources).map((source) => layer(curve, source)),
    total,
    ...Object.keys(MARKS).map((severity) => findingMarks(curve, heights, severity)),
  ];
  return draw(chart, traces, { ...frame, top, ...limitLine(curve, top), hoverdistance: 6 });
}
