// Moving, copying and deleting cards, by pointer and by keyboard.

import { followPointer } from "../dragging.js";
import { post, visit } from "../requests.js";
import { drawLines } from "./lines.js";
import { boxOf, canvas, keepInSight, onSheet } from "./viewport.js";

const GRID_PX = 10;

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const snapped = (px) => Math.round(px / GRID_PX) * GRID_PX;
export const isEditable = () => canvas()?.classList.contains("editable");

export function focusSelection() {
  const selected = document.querySelector("#sheet [aria-current]");
  selected?.focus({ preventScroll: true });
  if (selected) keepInSight(selected);
}

function put(node, x, y) {
  Object.assign(node.style, { left: `${snapped(x)}px`, top: `${snapped(y)}px` });
  drawLines();
}

function savePosition(node, more = {}) {
  const { x, y } = boxOf(node);
  const url = `../move/?${node.dataset.query}`;
  post(url, { x, y, ...more }, { key: url });
}

document.addEventListener("pointerdown", (start) => {
  const node = start.target.closest(".node > a")?.parentElement;
  if (!node || start.button !== 0 || !isEditable()) return;
  const [home, grip] = [boxOf(node), onSheet(start)];
  followPointer(start, {
    onStart: () => node.classList.add("dragged"),
    onMove(event) {
      const { x, y } = onSheet(event);
      put(node, home.x + x - grip.x, home.y + y - grip.y);
    },
    onDrop: () => savePosition(node),
    onCancel: () => put(node, home.x, home.y),
    onEnd: () => node.classList.remove("dragged"),
  });
});

document.addEventListener("click", (event) => {
  if (event.target.matches("#canvas:not(.connecting)")) visit("?site=0");
});

document.addEventListener("keydown", (event) => {
  const thing = event.target.closest("#sheet [data-query]");
  if (!thing || !isEditable() || canvas().classList.contains("connecting")) return;
  const { query } = thing.dataset;
  const isCard = thing.matches(".node");
  if (isCard && event.key in ARROWS) {
    const [dx, dy] = ARROWS[event.key].map((step) => step * GRID_PX * (event.shiftKey ? 5 : 1));
    const { x, y } = boxOf(thing);
    put(thing, x + dx, y + dy);
    keepInSight(thing);
    savePosition(thing, { by_key: "" });
  } else if (event.key === "Delete" || event.key === "Backspace") {
    post(`../remove/?${query}`, {}, { then: () => canvas()?.focus() });
  } else if (isCard && event.key.toLowerCase() === "d" && (event.ctrlKey || event.metaKey)) {
    post(`../duplicate/?${query}`, {}, { then: focusSelection });
  } else {
    return;
  }
  event.preventDefault();
});
