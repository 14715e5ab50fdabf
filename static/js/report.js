// The design report. Paper is white, whatever the theme.

import "./plots.js";

document.documentElement.dataset.theme = "light";
document.getElementById("theme").hidden = true;
document.getElementById("print").addEventListener("click", () => print());
