// Sends what is typed in the inspector or the design file, and keeps it until the server has it.

import { enqueue, flushBeforeActing, isSending, liveRegions } from "./requests.js";

const PAUSE_MS = 250;

const unsent = new Set();
let timer;

const editForm = () => document.getElementById("edit");

function flush() {
  clearTimeout(timer);
  const form = editForm();
  if (!form || !unsent.size) return;
  const names = [...unsent];
  const body = new FormData(form);
  for (const name of names) body.append("changed", name);
  unsent.clear();
  enqueue({
    url: form.getAttribute("action"),
    body,
    regions: liveRegions(),
    onFailure: () => names.forEach((name) => unsent.add(name)),
  });
}

function isEdited(control) {
  if (control.type === "checkbox") return control.checked !== control.defaultChecked;
  if (control.options) {
    const initial = [...control.options].findIndex((option) => option.defaultSelected);
    return control.selectedIndex !== Math.max(initial, 0);
  }
  return control.value !== control.defaultValue;
}

flushBeforeActing(flush);

document.addEventListener("input", ({ target }) => {
  if (!target.form || target.form !== editForm()) return;
  unsent.add(target.name);
  clearTimeout(timer);
  timer = setTimeout(flush, target.matches("select, [type=checkbox]") ? 0 : PAUSE_MS);
});

document.addEventListener("submit", (event) => {
  if (event.target !== editForm()) return;
  event.preventDefault();
  flush();
});

document.getElementById("send-again").addEventListener("click", () => {
  if (unsent.size) flush();
  else enqueue({ url: location.href });
});

addEventListener("beforeunload", (event) => {
  if (unsent.size || isSending()) event.preventDefault();
});

// Something may have been typed before this script was ready.
for (const control of editForm()?.querySelectorAll("input, select, textarea") ?? []) {
  if (isEdited(control)) unsent.add(control.name);
}
flush();
