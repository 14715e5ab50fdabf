// Search boxes. Short lists are filtered here, and long tables by the server.

import { enqueue } from "./requests.js";

const PAUSE_MS = 250;

let timer;

function filterList(box) {
  const list = document.getElementById(box.dataset.filtersList);
  const words = box.value.toLowerCase().split(/\s+/);
  for (const item of list.querySelectorAll("[data-words]")) {
    item.hidden = !words.every((word) => item.dataset.words.toLowerCase().includes(word));
  }
}

function filterTable(id) {
  // The box may have been replaced since, or gone with its view.
  const box = document.getElementById(id);
  if (!box) return;
  const table = box.dataset.filtersTable;
  const url = new URL(location);
  url.searchParams.delete(`${table}_page`);
  url.searchParams.set(box.name, box.value);
  if (!box.value) url.searchParams.delete(box.name);
  enqueue({ url: url.href, regions: [`#${table}`], key: table });
}

document.addEventListener("input", ({ target }) => {
  if (target.dataset.filtersList) filterList(target);
  if (target.dataset.filtersTable) {
    clearTimeout(timer);
    timer = setTimeout(filterTable, PAUSE_MS, target.id);
  }
});

document.addEventListener("page:changed", () => {
  document.querySelectorAll("[data-filters-list]").forEach(filterList);
});
