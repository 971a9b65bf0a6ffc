// A block's full text opens over the page.
import { element, on, onFollow } from "./dom.js";
import { fetchPart } from "./parts.js";

const viewer = document.getElementById("viewer");
const body = document.getElementById("viewer-body");
let loading;

async function show(url) {
  loading?.abort();
  const { signal } = (loading = new AbortController());
  body.replaceChildren(element("div", { className: "empty" }, element("div", { className: "spinner" })));
  viewer.showModal();
  const page = await fetchPart(url, "block", signal);
  if (signal.aborted) return;
  body.replaceChildren(...(page?.body.children ?? [element("p", { className: "empty" }, "This block could not be loaded.")]));
  body.querySelector("mark")?.scrollIntoView({ block: "center" });
}

onFollow("a[data-view]", (link) => show(link.href));
on("click", "[data-block]", ({ dataset, parentElement }) => dataset.block && show(parentElement.dataset.blocks + dataset.block));
viewer.addEventListener("click", ({ target, offsetX, offsetY }) => {
  const isOutside = offsetX < 0 || offsetY < 0 || offsetX > viewer.offsetWidth || offsetY > viewer.offsetHeight;
  if (target === viewer && isOutside) viewer.close();
});
