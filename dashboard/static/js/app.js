// What every page does.
import { hasModifier, isTyping, on, toast } from "./dom.js";
import { goLive } from "./live.js";
import "./viewer.js";

const { root } = document.body.dataset;

on("click", "[data-copy]", async (button) => {
  const text = button.dataset.copy || button.parentElement.querySelector("pre").textContent;
  // Browsers keep the clipboard from pages that are served over plain HTTP to another machine.
  if (!navigator.clipboard) return prompt("Copy this:", text);
  await navigator.clipboard.writeText(text);
  toast("Copied.");
});
on("submit", "form[data-confirm]", (form, event) => confirm(form.dataset.confirm) || event.preventDefault());
on("change", "form[data-instant] select", (select) => select.form.requestSubmit());

on("click", "body", (_, { target }) => closeMenus(target));
on("keydown", "body", (_, event) => {
  if (event.key === "Escape") closeMenus(null);
  if (event.key !== "/" || hasModifier(event) || isTyping(event)) return;
  event.preventDefault();
  document.getElementById("find")?.focus();
});

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(except);
}

document.addEventListener("htmx:sendError", () => toast("The server cannot be reached. Nothing was changed."));
document.addEventListener("htmx:responseError", ({ detail }) => toast(`That did not work (HTTP ${detail.xhr.status}).`));

function watchAlerts() {
  const link = document.getElementById("nav-alerts");
  const key = `unread ${root}`;
  const mark = (isUnread) => {
    localStorage[key] = isUnread && !link.ariaCurrent ? "yes" : "";
    link.classList.toggle("unread", Boolean(localStorage[key]));
  };
  mark(localStorage[key]);
  document.addEventListener("lapse:alert", ({ detail }) => {
    if (!detail.title) return;
    mark(true);
    toast(detail.title, detail.url);
  });
}

if (root) {
  watchAlerts();
  goLive(root);
}
