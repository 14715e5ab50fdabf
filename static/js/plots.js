// Draws every element that carries a Plotly figure, on load and whenever htmx brings a new one.

const CONFIG = {
  responsive: true,
  displaylogo: false,
  // Designs are confidential: never offer to upload one.
  showSendToCloud: false,
  modeBarButtonsToRemove: ["select2d", "lasso2d", "autoScale2d"],
  toImageButtonOptions: { format: "svg", filename: "railwright" },
};

function drawNewFigures() {
  if (!window.Plotly) return;
  for (const element of document.querySelectorAll("[data-figure]")) {
    const { data, layout } = JSON.parse(element.dataset.figure);
    delete element.dataset.figure;
    Plotly.newPlot(element, data, layout, CONFIG);
  }
}

document.addEventListener("htmx:oobAfterSwap", drawNewFigures);
document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
  if (target.classList?.contains("plot")) window.Plotly?.purge(target);
});
document.getElementById("plotly").addEventListener("load", drawNewFigures);
drawNewFigures();
