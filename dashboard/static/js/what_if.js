// The recorded and the replayed window, with their misses.
import { colour, dataIn, draw, level, literal, short, themed } from "./charts.js";
import { fetchPart, replace } from "./parts.js";

function traces(name, { turns, tokens, misses }, tone, dash) {
  const color = colour(tone);
  return [
    { name, mode: "lines", x: turns, y: tokens, line: { color, dash, width: 2 }, hovertemplate: "%{y:,}" },
    {
      name: `${name} miss`,
      mode: "markers",
      x: misses.map((miss) => miss.turn),
      y: misses.map((miss) => miss.tokens),
      text: misses.map((miss) => literal(miss.path.split("/").pop())),
      marker: { symbol: "x", size: 10, color, line: { width: 1, color: colour("card") } },
      hovertemplate: "%{text}",
    },
  ];
}

function paint() {
  if (!document.getElementById("curves")) return;
  const { budget, recorded, replayed } = dataIn("curves");
  const lines = [...traces("recorded", recorded, "system", "dot"), ...traces("replayed", replayed, "tool_result", "solid")];
  const top = 1.06 * Math.max(1, ...recorded.tokens, ...replayed.tokens);
  const frame = { first: recorded.turns[0] ?? 1, last: recorded.turns.at(-1) ?? 1, top, hoverdistance: 6 };
  draw(document.getElementById("chart"), lines, { ...frame, ...(budget <= top && level(budget, `budget ${short(budget)}`, "muted")) });
}

const page = await fetchPart(location.href, "replay");
if (page) replace(page.getElementById("replay"));
else document.querySelector("#replay .empty").textContent = "The replay could not be run. Reload the page to try again.";
themed(paint);
