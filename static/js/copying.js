// A button that copies the field whose id is its `data-copies`.

const CONFIRMATION_MS = 2000;

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copies]");
  if (!button) return;
  const field = document.getElementById(button.dataset.copies);
  field.select();
  // A page served over plain HTTP has no clipboard object, and only the older command.
  if (navigator.clipboard) await navigator.clipboard.writeText(field.value);
  else document.execCommand("copy");
  button.firstChild.data = "Copied";
  setTimeout(() => (button.firstChild.data = "Copy"), CONFIRMATION_MS);
});
