// The session page: the chart, the cursor, and the ways to choose a turn or a finding.
import { dataIn, themed } from "./charts.js";
import { drawComposition, findingAt } from "./composition.js";
import { hasModifier, isTyping, on, onFollow, toast } from "./dom.js";
import { REST_MILLISECONDS, refreshOn } from "./live.js";
import { coalesced } from "./parts.js";
import { locate } from "./pointer.js";
import { ALL_PARTS, refresh, select, selection } from "./selection.js";

const STEPS = { ArrowLeft: -1, ArrowRight: 1 };
const LONG_STEP = 10;
const HEADING_PIXELS = 32;

const byId = (id) => document.getElementById(id);
const chart = byId("chart");
const cursor = byId("cursor");
let curve;

const isOurs = (news) => news.session === byId("session").dataset.session;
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
  Object.assign(cursor.firstChild, { textContent: label, ariaValueNow: turn, ariaValueMin: first, ariaValueMax: Math.min(last, curve.newest) });
  byId("follow").hidden = selection.turn === "latest" || !byId("head").dataset.isLive;
}

function step(by) {
  const { previous, next } = byId("turn").dataset;
  const from = chosenTurn();
  // Turn numbers may have gaps, which only the server knows.
  const neighbour = from === shownTurn() && Math.abs(by) === 1 && Number(by < 0 ? previous : next);
  const turn = neighbour || Math.min(Math.max(from + by, 1), Math.max(from, curve.newest));
  select({ turn: String(turn) }, { isStep: true });
}

function pickOnChart(event) {
  if (!curve.turns.length) return;
  const pointer = locate(chart, event);
  const finding = findingAt(curve, pointer);
  const turn = finding?.turn ?? Math.min(Math.max(Math.round(pointer.turn), curve.range[0]), curve.range[1], curve.newest);
  select({ turn: String(turn), ...(finding && { finding: finding.id }) });
}

function zoom(change) {
  if (!("xaxis.range[0]" in change)) return;
  const from = Math.max(Math.round(change["xaxis.range[0]"]), 1);
  select({ from: String(from), to: String(Math.max(Math.round(change["xaxis.range[1]"]), from + 1)) });
}

let revealed;
/** Scrolls a newly opened story into view: within its list, or on a narrow screen within the page. */
function revealFinding() {
  const { finding } = byId("findings").dataset;
  const [list, open] = [byId("stories"), document.querySelector("#stories .open")];
  if (open && finding !== revealed) {
    const top = open.offsetTop - list.scrollTop;
    if (top < 0 || top + open.offsetHeight > list.clientHeight) list.scrollTop = open.offsetTop - HEADING_PIXELS;
    const wasChosen = finding === new URLSearchParams(location.search).get("finding");
    if (wasChosen && matchMedia("(max-width: 1000px)").matches) open.scrollIntoView({ block: "nearest" });
  }
  revealed = finding;
}

let hasNews = false;
/** With no news, as after connecting, the heading shows whether anything was missed. */
async function catchUp() {
  const version = () => byId("head").dataset.version;
  const before = version();
  if (!hasNews) await refresh(["head", "findings"]);
  if (!hasNews && version() === before) return;
  hasNews = false;
  await refresh(ALL_PARTS);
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
  const end = event.target.parentElement === cursor && { Home: curve.range[0], End: Math.min(curve.range[1], curve.newest) }[event.key];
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
document.addEventListener("lapse:session", ({ detail }) => (hasNews ||= isOurs(detail)));
refreshOn(["session"], coalesced(catchUp, REST_MILLISECONDS), isOurs);
document.addEventListener("lapse:deleted", ({ detail }) => isOurs(detail) && toast("This session has been deleted."));
await drawn;
chart.addEventListener("click", pickOnChart);
chart.on("plotly_relayout", zoom);
