// Light or dark follows the system until it is chosen. The server reads the cookie, so no page flashes.

const root = document.documentElement;

document.getElementById("theme")?.addEventListener("click", () => {
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  root.dataset.theme = isDark ? "light" : "dark";
  document.cookie = `sitesafety_theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
});
