// The session page: the chart, the cursor, and the ways to choose a turn or a finding.
import { dataIn, themed } from "./charts.js";
import { drawComposition } from "./composition.js";
import { hasModifier, isTyping, on, onFollow } from "./dom.js";
import { REST_MILLISECONDS, refreshOn } from "./live.js";
import { coalesced } from "./parts.js";
import { ALL_PARTS, pin, refresh, select, selection } from "./selection.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const LONG_STEP = 10;

const byId = (id) => document.getElementById(id);
const chart = byId("chart");
const cursor = byId("cursor");
let curve;

const shownTurn = () => Number(byId("turn").dataset.turn);
const chosenTurn = () => (byId("turn").ariaBusy && Number(selection.turn)) || shownTurn();

function paint() {
  curve = dataIn("curve-data");
  const [first, last] = curve.range;
  return drawComposition(chart, curve, { first, last, zooms: matchMedia("(pointer: fine)").matches });
}

function placeCursor() {
  const [first, last] = curve.range;
  const turn = chosenTurn();
  const place = (100 * (turn - first + 0.5)) / (last - first + 1);
  cursor.hidden = !curve.turns.length || turn < first || turn > last;
  cursor.style.left = `${place}%`;
  cursor.style.setProperty("--shift", place > 94 ? "-85%" : "-50%");
  const label = `turn ${turn}`;
  Object.assign(cursor.firstChild, { textContent: label, ariaValueNow: turn, ariaValueMin: first, ariaValueMax: last });
  byId("follow").hidden = selection.turn === "latest" || !byId("head").dataset.isLive;
}

function step(by) {
  const { previous, next } = byId("turn").dataset;
  const from = chosenTurn();
  // Turn numbers may have gaps, which only the server knows.
  const neighbour = from === shownTurn() && Math.abs(by) === 1 && Number(by < 0 ? previous : next);
  const turn = neighbour || Math.min(Math.max(from + by, 1), Math.max(from, curve.range[1]));
  select({ turn: String(turn) }, { isStep: true });
}

function pickOnChart({ points, event }) {
  const { left, width } = cursor.parentElement.getBoundingClientRect();
  const [first, last] = curve.range;
  const mark = points.find((point) => point.text);
  const finding = mark && curve.findings.find(({ turn }) => turn === mark.x);
  const turn = Math.round(first - 0.5 + ((event.clientX - left) / width) * (last - first + 1));
  const isNear = finding && Math.abs(event.offsetY - mark.bbox.y0) < 20;
  select(isNear ? { finding: finding.id, turn: String(finding.turn) } : { turn: String(turn || points[0].x) });
}

function zoom(change) {
  if (!("xaxis.range[0]" in change)) return;
  const from = Math.max(Math.round(change["xaxis.range[0]"]), 1);
  select({ from: String(from), to: String(Math.max(Math.round(change["xaxis.range[1]"]), from + 1)) });
}

let revealed;
function revealFinding() {
  const { finding } = byId("findings").dataset;
  const [list, open] = [byId("stories"), document.querySelector("#stories .open")];
  const isOutOfSight = open && (open.offsetTop < list.scrollTop || open.offsetTop + open.offsetHeight > list.scrollTop + list.clientHeight);
  if (finding !== revealed && isOutOfSight) list.scrollTop = open.offsetTop - 32;
  revealed = finding;
  pin(finding);
}

onFollow("a[data-select]", (link) => {
  const changes = Object.fromEntries(new URLSearchParams(link.getAttribute("href")));
  const only = link.dataset.select;
  select(only ? { [only]: changes[only] } : changes);
});
on("submit", "form[data-select]", (_, event) => event.preventDefault());
on("change", "#vs", ({ value }) => select({ vs: value, turn: String(shownTurn()) }));
on("keydown", "body", (_, event) => {
  if (hasModifier(event) || isTyping(event)) return;
  const end = event.target.parentElement === cursor && { Home: curve.range[0], End: curve.range[1] }[event.key];
  if (end) select({ turn: String(end) });
  else if (event.key in STEPS) step(STEPS[event.key] * (event.shiftKey ? LONG_STEP : 1));
  else return;
  event.preventDefault();
});

document.addEventListener("lapse:selection", placeCursor);
document.addEventListener("lapse:parts", ({ detail: parts }) => {
  if (parts.includes("curve")) paint();
  placeCursor();
  revealFinding();
});

const drawn = themed(paint);
placeCursor();
revealFinding();
const catchUp = coalesced(() => refresh(ALL_PARTS), REST_MILLISECONDS);
refreshOn(["session"], catchUp, (news) => news.session === byId("session").dataset.session);
await drawn;
chart.on("plotly_click", pickOnChart);
chart.on("plotly_relayout", zoom);
