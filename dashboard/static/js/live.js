// The project's news, as DOM events on the body: `lapse:session`, `lapse:alert`... with the news as `detail`.
// `lapse:stale` says that anything may have changed: news was missed, or time has passed.
import { tell } from "./dom.js";
import { coalesced, fetchPage, replace } from "./parts.js";

const RETRY_MILLISECONDS = { first: 250, longest: 3000 };
export const REST_MILLISECONDS = 400;
const LIVE_MARK_MILLISECONDS = 30_000;

function connect(root, wait = RETRY_MILLISECONDS.first) {
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws${root}`);
  const offline = document.getElementById("offline");
  socket.onmessage = ({ data }) => {
    const news = JSON.parse(data);
    wait = RETRY_MILLISECONDS.first;
    offline.hidden = true;
    tell(news.event === "connected" ? "stale" : news.event, news);
  };
  socket.onclose = () => {
    offline.hidden = wait === RETRY_MILLISECONDS.first;
    setTimeout(connect, wait, root, Math.min(2 * wait, RETRY_MILLISECONDS.longest));
  };
}

/** Calls `refresh` on these events, but not while the tab is hidden: it catches up when it is shown again. */
export function refreshOn(names, refresh, concerns = () => true) {
  for (const name of names) {
    document.addEventListener(`lapse:${name}`, ({ detail }) => concerns(detail) && !document.hidden && refresh());
  }
  document.addEventListener("lapse:stale", () => document.hidden || refresh());
}

/** An element with an id and `data-live="session alert"` is fetched again on that news. */
function watchRegions() {
  const names = [...document.querySelectorAll("[data-live]")].flatMap((region) => region.dataset.live.split(" "));
  async function refresh() {
    (await fetchPage(location.href))?.querySelectorAll("[data-live]").forEach(replace);
    tell("parts");
  }
  if (names.length) refreshOn(new Set(names), coalesced(refresh, REST_MILLISECONDS));
}

export function goLive(root) {
  watchRegions();
  connect(root);
  document.addEventListener("visibilitychange", () => tell("stale"));
  setInterval(() => document.querySelector(".badge.live") && tell("stale"), LIVE_MARK_MILLISECONDS);
}
