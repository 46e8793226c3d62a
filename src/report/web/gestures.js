// The mouse and the keyboard on a timeline, as in Perfetto. The wheel alone is left to scroll the page.

/**
 * @typedef {object} Moves times are those of the strip's own device
 * @property {(nanoseconds: number) => void} pan
 * @property {(factor: number, centre?: number) => void} zoom
 * @property {(span: import("spans.js").Span, isDone: boolean) => void} select
 * @property {(hit: import("lanes.js").Hit | null) => void} pick
 * @property {(text: string, time: number) => void} point with no text once the pointer has left
 */

export const HELP = "Drag to move. Ctrl and the wheel zoom, as do W and S; A and D move. Click a slice or a step. " +
  "Drag along the top, or with Shift, to select a time. Comma and full stop go from slice to slice; Escape clears.";

/** @param {import("strip.js").Strip} strip @param {Moves} moves */
export function followPointer(strip, moves) {
  const {canvas} = strip, LEAST_DRAG = 4;
  /** @type {{x: number, time: number, selects: boolean, hasMoved: boolean} | null} */
  let press = null;
  /** @param {MouseEvent} event */
  const point = event => moves.point((strip.hit(event) || {text: " "}).text, strip.timeOf(event));
  /** @param {number} a @param {number} b @returns {import("spans.js").Span} */
  const between = (a, b) => [Math.min(a, b), Math.max(a, b)];

  canvas.addEventListener("pointerdown", event => {
    if (event.button) return;
    press = {x: event.clientX, time: strip.timeOf(event), selects: event.shiftKey || strip.name === "overview", hasMoved: false};
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", event => {
    if (press && (press.hasMoved = press.hasMoved || Math.abs(event.clientX - press.x) >= LEAST_DRAG)) {
      if (press.selects) moves.select(between(press.time, strip.timeOf(event)), false);
      else moves.pan(press.time - strip.timeOf(event));
    }
    point(event);
  });
  canvas.addEventListener("pointerup", event => {
    if (press && !press.hasMoved) moves.pick(strip.hit(event));
    else if (press && press.selects) moves.select(between(press.time, strip.timeOf(event)), true);
    press = null;
  });
  canvas.addEventListener("pointercancel", () => press = null);
  canvas.addEventListener("pointerleave", () => moves.point("", 0));
  canvas.addEventListener("wheel", event => {
    if (event.ctrlKey || event.metaKey) moves.zoom(Math.exp(Math.max(-0.4, Math.min(0.4, event.deltaY / 100))), strip.timeOf(event));
    else if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) moves.pan(event.deltaX * strip.pixel);
    else return;
    event.preventDefault();
    point(event);
  }, {passive: false});
}

/** @param {HTMLElement} holder @param {Record<string, () => void>} actions by the names of keys, in lower case, between spaces */
export function followKeys(holder, actions) {
  holder.addEventListener("keydown", event => {
    const keys = Object.keys(actions).find(names => names.split(" ").includes(event.key.toLowerCase()));
    if (!keys || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    actions[keys]();
  });
}
