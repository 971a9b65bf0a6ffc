// Replaces parts of a page with newer ones, and leaves the reader where they were.
import { toast } from "./dom.js";

/** The page at `url`, or null where it could not be had. */
export async function fetchPage(url, options) {
  const response = await fetch(url, options).catch(() => null);
  if (response?.redirected) location.reload();
  if (response?.status === 404) toast("This is no longer here. It may have been deleted.");
  const markup = response?.ok && (await response.text().catch(() => null));
  return markup ? new DOMParser().parseFromString(markup, "text/html") : null;
}

/** Only these parts of the page, which are named as in its view. */
export const fetchPart = (url, names, signal) => fetchPage(url, { headers: { "Lapse-Parts": names }, signal });

const FOCUSABLE = "a, button, summary";
const served = new WeakMap();

/** Puts `fresh` in the place of the element with its id. Focus, typing, scrolling and open details carry over. */
export function replace(fresh) {
  const stale = document.getElementById(fresh.id);
  const markup = fresh.outerHTML;
  if (!stale || (served.get(stale) ?? stale.outerHTML) === markup) return;
  served.set(fresh, markup);
  const focused = stale.contains(document.activeElement) ? document.activeElement : null;
  const place = [...stale.querySelectorAll(FOCUSABLE)].indexOf(focused);
  const kept = [...stale.querySelectorAll("details[id], div[id]")].map(({ id, open, scrollTop }) => ({ id, open, scrollTop }));
  stale.replaceWith(fresh);
  for (const { id, open } of kept) if (open) document.getElementById(id)?.setAttribute("open", "");
  for (const { id, scrollTop } of kept) if (scrollTop) document.getElementById(id)?.scrollTo(0, scrollTop);
  if (focused) refocus(focused, fresh.querySelectorAll(FOCUSABLE)[place]);
  htmx.process(fresh);
}

/** Where the focused element is gone, such as a judged finding's button, the one that took its place gets focus. */
function refocus(was, successor) {
  const now = was.id && document.getElementById(was.id);
  if (now && was.matches("input") && was.value !== was.defaultValue) now.value = was.value;
  (now || successor)?.focus({ preventScroll: true });
}

/** Runs `work` at once, and again after a rest if it was asked for meanwhile. A call resolves when none is due. */
export function coalesced(work, restMilliseconds) {
  let running = null;
  let isDue = false;
  async function run() {
    while (isDue) {
      isDue = false;
      const started = performance.now();
      await work();
      // A page that is slow to make is asked for less often.
      const rest = restMilliseconds && Math.max(restMilliseconds, performance.now() - started);
      if (rest) await new Promise((resolve) => setTimeout(resolve, rest));
    }
  }
  return () => {
    isDue = true;
    return (running ??= run().finally(() => (running = null)));
  };
}
