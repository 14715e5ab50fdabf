// The theme follows the system until the user picks one. The server reads the cookie, so that a
// page never flashes in the other theme.

const A_YEAR_S = 365 * 24 * 3600;

const system = matchMedia("(prefers-color-scheme: dark)");
const announce = () => document.dispatchEvent(new Event("theme:changed"));

document.getElementById("theme").addEventListener("click", () => {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : system.matches;
  root.dataset.theme = isDark ? "light" : "dark";
  document.cookie = `theme=${root.dataset.theme}; path=/; max-age=${A_YEAR_S}; samesite=lax`;
  announce();
});
system.addEventListener("change", announce);
