// A session's tokens at each turn, stacked by source, with its limit, evictions and findings.
import { colour, draw, exact, level, note, short } from "./charts.js";
import { element } from "./dom.js";
import { explain, line, nearest } from "./pointer.js";

// Up to this many turns are columns, since an area of a few points says little.
const MOST_COLUMNS = 16;
const MARKS = {
  info: { symbol: "circle", size: 7, tone: "muted" },
  warning: { symbol: "triangle-up", size: 11, tone: "caution" },
  critical: { symbol: "diamond", size: 11, tone: "critical" },
};
// Keeps the labels of evictions off the curve.
const HEADROOM = 1.12;
const MARK_REACH_PIXELS = 10;

const totalAt = ({ sources }, place) => Object.values(sources).reduce((sum, tokens) => sum + tokens[place], 0);
const heightAt = (curve, turn) => totalAt(curve, nearest(curve.turns, turn));

export function ceiling(curve) {
  return Math.max(1, ...curve.turns.map((_, place) => HEADROOM * totalAt(curve, place)), curve.drawsLimit ? curve.limit : 0);
}

/** The worst finding whose mark is under the pointer. */
export function findingAt(curve, { distance }) {
  return curve.findings.find(({ turn }) => distance(turn, heightAt(curve, turn)) < MARK_REACH_PIXELS);
}

function layer({ turns, sources }, source) {
  const color = colour(source);
  const look = turns.length <= MOST_COLUMNS
    ? { type: "bar", marker: { color }, width: 0.7 }
    : { stackgroup: "window", mode: "lines", fillcolor: color, line: { width: 0 } };
  return { ...look, name: source, x: turns, y: sources[source] };
}

function evictionMarks({ evictions }) {
  const marker = { symbol: "line-ns", size: 7, line: { width: 1.5, color: colour("ink") } };
  return { name: "evictions", mode: "markers", x: evictions.map(([turn]) => turn), y: evictions.map(() => 0), marker, cliponaxis: false };
}

function findingMarks(curve, severity) {
  const { symbol, size, tone } = MARKS[severity];
  const x = curve.findings.filter((finding) => finding.severity === severity).map(({ turn }) => turn);
  const marker = { symbol, size, color: colour(tone), line: { width: 1.5, color: colour("card") } };
  return { name: severity, mode: "markers", x, y: x.map((turn) => heightAt(curve, turn)), marker, cliponaxis: false };
}

function limitLine({ limit }, top) {
  if (!limit) return { shapes: [], annotations: [] };
  if (limit <= top) return level(limit, `limit ${short(limit)}`, "critical");
  return { shapes: [], annotations: [note(`limit ${short(limit)} ↑`, colour("muted"), { y: 1, yref: "paper" })] };
}

function describe(curve, pointer) {
  if (!curve.turns.length) return [];
  const finding = findingAt(curve, pointer);
  if (finding) return [line(finding.severity, `turn ${finding.turn}`, `badge ${finding.severity}`), element("p", {}, finding.title)];
  const place = nearest(curve.turns, pointer.turn);
  const present = Object.entries(curve.sources).filter(([, tokens]) => tokens[place]).reverse();
  const about = curve.estimated ? "≈" : "";
  return [
    line(`Turn ${curve.turns[place]}`, `${exact(totalAt(curve, place))} tokens`),
    ...present.map(([source, tokens]) => line(source.replace("_", " "), about + short(tokens[place]), `source ${source}`)),
    ...curve.evictions.filter(([turn]) => turn === curve.turns[place]).map(([, tokens]) => line("evicted", `−${short(tokens)}`)),
  ];
}

export function drawComposition(chart, curve, { top = ceiling(curve), ...frame }) {
  const traces = [
    ...Object.keys(curve.sources).map((source) => layer(curve, source)),
    evictionMarks(curve),
    ...Object.keys(MARKS).map((severity) => findingMarks(curve, severity)),
  ];
  explain(chart, (pointer) => describe(curve, pointer));
  return draw(chart, traces, { ...frame, top, ...limitLine(curve, top) });
}
