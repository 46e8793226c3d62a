// The map of a kernel's cache lines.
import {element, hint, leftOut, legend} from "dom.js";
import {counted, formatNumber} from "numbers.js";

/** @typedef {import("op_groups.js").Picture} Picture */

/** @param {HTMLElement} section @param {Picture} view */
export function drawCacheMap(section, view) {
  if (!view.lines_used) {
    hint(section, `The file records no hit or miss for the ${counted(view.lines, "cache line")}, so there is no map.`);
    return;
  }
  const MOST_CELLS = 65536, HIT = [47, 111, 183], MISS = [229, 139, 42];
  const rows = view.rows.filter(row => row.line !== null && row.line >= 0);
  const count = rows.reduce((most, row) => Math.max(most, row.line + 1), view.lines);
  const perCell = Math.ceil(count / MOST_CELLS), cellCount = Math.ceil(count / perCell);
  const across = cellCount > 2048 ? 256 : 64, down = Math.ceil(cellCount / across);
  const cells = Array.from({length: cellCount}, () => ({hits: 0, misses: 0}));
  for (const row of rows) {
    const cell = cells[Math.min(Math.floor(row.line / perCell), cellCount - 1)];
    cell.hits += row.hits;
    cell.misses += row.misses;
  }
  legend(section, ["all hits", "all misses"]);
  const canvas = element(section, "canvas", {width: across, height: down, style: "background:var(--wash);image-rendering:pixelated"});
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const image = context.createImageData(across, down);
  cells.forEach(({hits, misses}, i) => {
    if (hits + misses) image.data.set([...HIT.map((part, k) => part + (MISS[k] - part) * misses / (hits + misses)), 255], 4 * i);
  });
  context.putImageData(image, 0, 0);
  const pointed = element(section, "p", {class: "hint pointed"});
  canvas.addEventListener("pointerleave", () => pointed.textContent = "");
  canvas.addEventListener("pointermove", event => {
    const size = canvas.clientWidth / across;
    const i = Math.floor(event.offsetY / size) * across + Math.floor(event.offsetX / size);
    const lines = perCell > 1 ? `lines ${i * perCell} to ${(i + 1) * perCell - 1}` : `line ${i}`;
    pointed.textContent = cells[i] ? `${lines}: hits ${formatNumber(cells[i].hits)}, misses ${formatNumber(cells[i].misses)}` : "";
  });
  hint(section, `${formatNumber(view.lines_used)} of ${formatNumber(view.lines)} cache lines were used; ` +
    `${formatNumber(across * perCell)} to a row, grey if unused.`);
  if (view.rows.length < view.lines_used) {
    leftOut(section, `Only the worst ${formatNumber(view.rows.length)} of the used lines are drawn; the others are grey too.`, view.unpacking);
  }
}
