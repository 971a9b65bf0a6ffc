// What the reader has chosen on the session page. It lives in the URL, and decides which parts are fetched again.
import { tell, toast } from "./dom.js";
import { coalesced, fetchPart, replace } from "./parts.js";

const PARTS_OF = {
  turn: ["turn"],
  sort: ["turn"],
  vs: ["turn"],
  finding: ["findings", "map"],
  all: ["map"],
  from: ["curve", "map", "findings"],
  to: ["curve", "map", "findings"],
};
export const ALL_PARTS = ["head", "curve", "map", "findings", "turn", "details"];

const { turn, finding } = document.getElementById("session").dataset;
// What the server chose is pinned, so that news cannot move it. A page that follows a live session, and on which
// the reader has chosen nothing, shows the worst finding so far.
const opening = turn === "latest" ? { turn } : { turn, finding };
const inUrl = () => ({ ...opening, ...Object.fromEntries(new URLSearchParams(location.search)) });

export let selection = inUrl();
const due = new Set();

function query() {
  return `?${new URLSearchParams(Object.entries(selection).filter(([name, value]) => value || name === "finding"))}`;
}

// One request at a time, so that answers cannot overtake each other while a key is held down.
const fetchDue = coalesced(async () => {
  const parts = [...due];
  due.clear();
  if (!parts.length) return;
  const page = await fetchPart(query(), parts.join(" "));
  if (page) [...page.body.children].forEach(replace);
  else toast("This page could not be brought up to date.");
  for (const part of parts) if (!due.has(part)) document.getElementById(part).ariaBusy = null;
  tell("parts", parts);
});

export function refresh(parts) {
  parts.forEach((part) => due.add(part));
  return fetchDue();
}

function moveTo(next) {
  const parts = Object.keys(PARTS_OF).flatMap((name) => (next[name] === selection[name] ? [] : PARTS_OF[name]));
  selection = next;
  for (const part of parts) document.getElementById(part).ariaBusy = "true";
  tell("selection");
  refresh(parts);
}

/** A step along the turns replaces the history's entry, so that Back undoes choices and not key presses. */
export function select(changes, { isStep = false } = {}) {
  selection.finding ??= document.getElementById("findings").dataset.finding;
  moveTo({ ...selection, ...changes });
  history[isStep ? "replaceState" : "pushState"](null, "", query());
}

addEventListener("popstate", () => moveTo(inUrl()));
