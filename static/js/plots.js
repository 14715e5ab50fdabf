// Draws every element that carries a Plotly figure, in the theme's colours, and saves it.

const CONFIG = {
  displayModeBar: false,
  displaylogo: false,
  // Designs are confidential: never offer to upload one.
  showSendToCloud: false,
  showTips: false,
};
const TITLE_PX = 40;

let loading;

// Plotly is large, so a view with no figure does without it.
function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    Object.assign(script, { src: document.body.dataset.plotly, onload: resolve, onerror: reject });
    document.head.append(script);
  }).catch((error) => {
    loading = null;
    throw error;
  });
  return loading;
}

// Figures name their colours by CSS variable. Only keys for colours are read, never users' text.
function inTheme(element) {
  const known = new Map();
  const probe = element.parentElement.appendChild(document.createElement("i"));
  function resolved(value) {
    if (Array.isArray(value)) return value.map(resolved);
    if (!String(value).startsWith("var(")) return value;
    if (!known.has(value)) {
      probe.style.color = value;
      known.set(value, getComputedStyle(probe).color);
    }
    return known.get(value);
  }
  const figure = JSON.parse(element.dataset.figure, (key, value) =>
    key.includes("color") ? resolved(value) : value,
  );
  probe.remove();
  return figure;
}

const widths = new ResizeObserver((entries) => {
  for (const { target } of entries) {
    const width = target.clientWidth;
    if (width && target.layout && target.layout.width !== width) Plotly.relayout(target, { width });
  }
});

async function draw(element) {
  await loadPlotly();
  if (!element.isConnected) return;
  const { data, layout } = inTheme(element);
  Object.assign(layout, { width: element.clientWidth, height: element.clientHeight });
  await Plotly.newPlot(element, data, layout, CONFIG);
  if (!element.isConnected) return;
  element.dataset.drawn = "";
  widths.observe(element);
}

function save(element, format) {
  const { data, layout } = inTheme(element);
  const title = element.getAttribute("aria-label");
  const text = title.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  layout.title = { text, x: 0.01, y: 1, yanchor: "top", pad: { t: 12 }, font: { size: 15 } };
  layout.margin.t += TITLE_PX + (layout.xaxis.side === "top" ? 20 : 0);
  return Plotly.downloadImage(
    { data, layout },
    {
      format,
      filename: title.toLowerCase().replace(/[^a-z0-9]+/g, "-"),
      width: element.clientWidth,
      height: element.clientHeight + TITLE_PX,
      scale: format === "png" ? 2 : 1,
    },
  );
}

const drawAll = (selector) => document.querySelectorAll(selector).forEach(draw);

document.addEventListener("page:changed", () => drawAll(".plot:empty"));
document.addEventListener("theme:changed", () => drawAll(".plot"));
document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
  if (!target.classList?.contains("plot")) return;
  widths.unobserve(target);
  window.Plotly?.purge(target);
});
document.addEventListener("click", async ({ target }) => {
  if (!target.dataset.savesAs) return;
  await loadPlotly();
  save(target.closest("figure").querySelector(".plot"), target.dataset.savesAs);
});
drawAll(".plot");
