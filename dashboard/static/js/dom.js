/** An element whose children are nodes or plain text, never markup. */
export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Handles an event on whatever matches the selector, now or later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const match = event.target.closest?.(selector);
    if (match) handle(match, event);
  });
}

/** Sends the event `lapse:<name>`, which bubbles from the body. */
export const tell = (name, detail) => document.body.dispatchEvent(new CustomEvent(`lapse:${name}`, { detail, bubbles: true }));

export const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;
export const isTyping = (event) => Boolean(event.target.closest("input, select, textarea, dialog"));

/** Handles clicks on links, except those that ask for a new tab or window. */
export function onFollow(selector, handle) {
  on("click", selector, (link, event) => {
    if (hasModifier(event) || event.shiftKey) return;
    event.preventDefault();
    handle(link);
  });
}

const TOAST_MILLISECONDS = 7000;

export function toast(text, href) {
  const toasts = document.getElementById("toasts");
  if ([...toasts.children].some((shown) => shown.textContent === text)) return;
  const node = toasts.appendChild(href ? element("a", { href }, text) : element("p", {}, text));
  setTimeout(() => node.remove(), TOAST_MILLISECONDS);
}
