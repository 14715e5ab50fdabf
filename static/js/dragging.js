// Follows a pressed pointer. A press that hardly moves stays a click.

const SLOP_PX = 4;

// `onMove` gets each event, `onDrop` the last, and `onEnd` runs after a drop or a cancel.
export function followPointer(start, { onStart, onMove, onDrop, onCancel, onEnd, onClick }) {
  const listening = new AbortController();
  const listen = (type, handler) =>
    addEventListener(type, handler, { signal: listening.signal, capture: true });
  let isDragging = false;

  function finish(outcome, event) {
    listening.abort();
    if (!isDragging) return;
    swallowClick();
    outcome?.(event);
    onEnd?.();
  }

  listen("pointermove", (event) => {
    if (event.pointerId !== start.pointerId) return;
    const distance = Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY);
    if (!isDragging && distance < SLOP_PX) return;
    if (!isDragging) onStart?.();
    isDragging = true;
    onMove?.(event);
  });
  listen("pointerup", (event) => {
    if (!isDragging) onClick?.();
    finish(onDrop, event);
  });
  listen("pointercancel", (event) => finish(onCancel, event));
  listen("keydown", (event) => event.key === "Escape" && finish(onCancel, event));
}

// The release that ends a drag is also a click on whatever was pressed.
function swallowClick() {
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  addEventListener(
    "click",
    (event) => {
      event.preventDefault();
      event.stopPropagation();
      listening.abort();
    },
    options,
  );
  for (const type of ["pointerdown", "keydown"]) {
    addEventListener(type, () => listening.abort(), options);
  }
}

// A label that travels with the pointer.
export function ghost(text) {
  const element = document.body.appendChild(document.createElement("div"));
  Object.assign(element, { className: "ghost", textContent: text });
  return element;
}

export function moveGhost(element, { clientX, clientY }) {
  element.style.translate = `${clientX + 10}px ${clientY + 10}px`;
}
