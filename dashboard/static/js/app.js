// What every page does.
import { hasModifier, isTyping, on, toast } from "./dom.js";

on("click", "[data-copy]", async (button) => {
  const text = button.dataset.copy || button.parentElement.querySelector("pre").textContent;
  await navigator.clipboard.writeText(text);
  toast("Copied.");
});

on("submit", "form[data-confirm]", (form, event) => confirm(form.dataset.confirm) || event.preventDefault());
