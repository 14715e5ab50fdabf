// Keeps an edit from being lost: leaving the page waits until the server has it.

const form = document.getElementById("edit");
const warning = document.getElementById("connection-lost");

let editsMade = 0;
let editsSent = 0;
let editsAnswered = 0;
let whenAnswered = null;

const isPending = () => editsAnswered < editsMade;

form?.addEventListener("input", () => editsMade++);
form?.addEventListener("htmx:beforeSend", () => (editsSent = editsMade));
form?.addEventListener("htmx:afterRequest", ({ detail }) => {
  editsAnswered = editsSent;
  warning.hidden = detail.successful === true;
  if (isPending()) return;
  if (detail.successful) whenAnswered?.();
  whenAnswered = null;
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  if (link && isPending()) {
    event.preventDefault();
    whenAnswered = () => location.assign(link.href);
  }
});

document.addEventListener("submit", (event) => {
  const submitted = event.target;
  if (submitted !== form && isPending()) {
    event.preventDefault();
    whenAnswered = () => {
      // The answer may have replaced that part of the page, and only an attached form submits.
      if (!submitted.isConnected) document.body.append(submitted);
      submitted.submit();
    };
  }
});

window.addEventListener("beforeunload", (event) => {
  if (isPending()) event.preventDefault();
});
