// The recorded and the replayed window, with their misses.
import { colour, dataIn, draw, exact, level, short, themed } from "./charts.js";
import { fetchPart, replace } from "./parts.js";
import { explain, line, nearest } from "./pointer.js";

const RUNS = { recorded: { tone: "system", dash: "dot" }, replayed: { tone: "tool_result", dash: "solid" } };

function traces(name, { turns, tokens, misses }) {
  const color = colour(RUNS[name].tone);
  const marker = { symbol: "x", size: 12, color, line: { width: 1, color: colour("ink") } };
  return [
    { name, mode: "lines", x: turns, y: tokens, line: { color, dash: RUNS[name].dash, width: 2 } },
    { name: "misses", mode: "markers", x: misses.map((miss) => miss.turn), y: misses.map((miss) => miss.tokens), marker },
  ];
}

function describe(curves, { turn }) {
  const { turns } = curves.recorded;
  const sizes = Object.entries(RUNS).map(([name, { tone }]) => {
    return line(name, exact(curves[name].tokens[nearest(curves[name].turns, turn)]), `source ${tone}`);
  });
  return [line(`Turn ${turns[nearest(turns, turn)]}`, ""), ...sizes];
}

function paint() {
  const curves = dataIn("curves");
  const { budget, recorded, replayed } = curves;
  const chart = document.getElementById("chart");
  const top = 1.06 * Math.max(1, ...recorded.tokens, ...replayed.tokens);
  const frame = { first: recorded.turns[0] ?? 1, last: recorded.turns.at(-1) ?? 1, top };
  const lines = Object.keys(RUNS).flatMap((name) => traces(name, curves[name]));
  if (recorded.turns.length) explain(chart, (pointer) => describe(curves, pointer));
  draw(chart, lines, { ...frame, ...(budget <= top && level(budget, `budget ${short(budget)}`, "critical")) });
}

const page = await fetchPart(location.href, "replay");
if (page) replace(page.getElementById("replay"));
else document.querySelector("#replay .empty").textContent = "The replay could not be run. Reload the page to try again.";
if (document.getElementById("curves")) themed(paint);
