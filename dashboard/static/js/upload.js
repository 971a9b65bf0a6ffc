// Sends dropped log files, one after another, and shows how far each has got.
import { element } from "./dom.js";

const form = document.getElementById("upload");
// Sending is quick, so it takes a small part of the bar, and storing the rest.
const SENDING = 0.2;
let queue = Promise.resolve();

const lastReport = ({ responseText }) => JSON.parse(responseText.split("\n").slice(0, -1).at(-1) ?? "{}");
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** Resolves to the server's last word: an outcome with a `url`, or a problem with a `detail`. */
function send(file, bar) {
  const limit = Number(form.dataset.maxBytes);
  if (file.size > limit) return { detail: `it is larger than ${limit / 2 ** 20} MiB. Send it with lapse import, which has no such limit.` };
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", `${form.action}?name=${encodeURIComponent(file.name)}`);
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.setRequestHeader("X-CSRFToken", form.elements.csrfmiddlewaretoken.value);
    request.upload.onprogress = ({ loaded }) => (bar.value = (SENDING * loaded) / (file.size || 1));
    request.onprogress = () => request.status === 200 && (bar.value = SENDING + (1 - SENDING) * (lastReport(request).read ?? 1));
    request.onloadend = () => {
      const isProblem = request.getResponseHeader("Content-Type") === "application/problem+json";
      resolve(isProblem ? JSON.parse(request.responseText) : request.status === 200 ? lastReport(request) : {});
    };
    request.send(file);
  });
}

function describe({ url, sessions, turns, notes, detail = "the connection was lost. Dropping it again stores nothing twice." }) {
  if (!url) return element("p", { className: "text-critical" }, `Not imported: ${detail}`);
  const link = element("a", { href: url }, "Open the session");
  return element("p", {}, `Imported ${counted(turns, "turn")} in ${counted(sessions, "session")}. `, link, element("span", { className: "muted" }, ` ${notes.join(" ")}`));
}

function add(files) {
  for (const file of files) {
    const bar = element("progress", { value: 0, ariaLabel: `Importing ${file.name}` });
    document.getElementById("uploads").append(element("li", {}, element("b", { className: "clip" }, file.name), bar));
    queue = queue.then(async () => bar.replaceWith(describe(await send(file, bar))));
  }
}

if (form) {
  const zone = form.querySelector(".drop");
  form.addEventListener("change", ({ target }) => {
    add(target.files);
    target.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type === "drop") add(event.dataTransfer.files);
    });
  }
}
