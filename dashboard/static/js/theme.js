// A classic script, so that it runs before the first paint.
{
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const announce = () => document.dispatchEvent(new Event("lapse:theme"));

  if (localStorage.theme) root.dataset.theme = localStorage.theme;
  system.addEventListener("change", announce);
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("#theme")) return;
    const isDark = root.dataset.theme ? root.dataset.theme === "dark" : system.matches;
    localStorage.theme = root.dataset.theme = isDark ? "light" : "dark";
    announce();
  });
}
