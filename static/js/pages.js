// What every page has.

import "./filters.js";
import "./theme.js";

document.getElementById("messages").addEventListener("click", ({ target }) => {
  target.closest("button")?.parentElement.remove();
});
