// Keeps an edit from being lost: leaving the page waits until the server has it.

const form = document.getElementById("edit");
const warning = document.getElementById("connection-lost");

// Fields that the server has yet to confirm, each with the number of its latest edit.
const unconfirmed = new Map();
let editsMade = 0;
let editsSent = 0;
let whenConfirmed = null;

form?.addEventListener("input", ({ target }) => unconfirmed.set(target.name, ++editsMade));

form?.addEventListener("htmx:configRequest", (event) => {
  if (!unconfirmed.size) return event.preventDefault();
  editsSent = editsMade;
  event.detail.parameters.changed = [...unconfirmed.keys()];
});

form?.addEventListener("htmx:afterRequest", ({ detail }) => {
  warning.hidden = detail.successful === true;
  if (!detail.successful) {
    whenConfirmed = null;
    return;
  }
  for (const [name, edit] of unconfirmed) {
    if (edit <= editsSent) unconfirmed.delete(name);
  }
  if (!unconfirmed.size) {
    whenConfirmed?.();
    whenConfirmed = null;
  }
});

function isEdited(control) {
  if (control.type === "checkbox") return control.checked !== control.defaultChecked;
  if (control.options) {
    const initial = [...control.options].findIndex((option) => option.defaultSelected);
    return control.selectedIndex !== Math.max(initial, 0);
  }
  return control.value !== control.defaultValue;
}

// Something may have been typed before the scripts were ready.
document.addEventListener(
  "htmx:load",
  () => {
    for (const control of form?.elements ?? []) {
      if (isEdited(control)) unconfirmed.set(control.name, ++editsMade);
    }
    if (unconfirmed.size) form.requestSubmit();
  },
  { once: true },
);

function afterSaving(event, carryOn) {
  if (!unconfirmed.size) return;
  event.preventDefault();
  whenConfirmed = carryOn;
  form.requestSubmit();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link) afterSaving(event, () => location.assign(link.href));
});

document.addEventListener("submit", (event) => {
  const submitted = event.target;
  if (submitted === form) return;
  afterSaving(event, () => {
    // The answer may have replaced that part of the page, and only an attached form submits.
    if (!submitted.isConnected) document.body.append(submitted);
    submitted.submit();
  });
});

window.addEventListener("beforeunload", (event) => {
  if (unconfirmed.size) event.preventDefault();
});
