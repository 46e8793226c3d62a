// A job's heat map and link matrix: differences in percent, red where worse than the peers' and blue where better.
import {choosing, chosen, listing} from "device.js";
import {chooser, element, hint, leftOut} from "dom.js";
import {page} from "frame.js";
import {formatFixed} from "numbers.js";
import {goTo, setState, stateOf} from "state.js";
import {penFor, schemeColours} from "strip.js";
import {entryOf} from "track.js";

/** @typedef {{down: number[], across: number[], cells: number[][], stride: number, command: string}} Grid as report/grid.c writes it */
/** @typedef {{name: string, harm: (cell: number[]) => number, text: (cell: number[]) => string}} Figure */

const LEFT = 70, TOP = 20, FULL_STRENGTH_PERCENT = 30;

/** @param {HTMLElement} section @param {Grid} grid @param {string} word for what the columns count @param {Figure[]} figures */
function drawGrid(section, grid, word, figures, usual = figures[0].name) {
  const key = `${section.id}.figure`, whole = Math.max(section.clientWidth - 32, 400);
  const width = Math.min(90, (whole - LEFT) / grid.across.length), height = Math.min(22, 448 / grid.down.length);
  const figure = () => figures.find(each => each.name === (stateOf(key) || usual)) || figures[0];
  if (figures.length > 1) {
    chooser(element(section, "div", {class: "controls"}), "Figure", figures.map(each => each.name),
      figures.indexOf(figure()), i => {
        setState({[key]: figures[i].name});
        draw();
      });
  }
  const canvas = element(section, "canvas", {class: "leads"}), pointed = element(section, "p", {class: "hint pointed"});
  /** @param {number} column */
  const heading = column => grid.across[column] >= 0 ? `${word} ${grid.across[column]}` : word === "step" ? "the whole" : `${word} ?`;

  function draw() {
    const pen = penFor(canvas, whole, TOP + height * grid.down.length + 2), colours = schemeColours(), {harm, text} = figure();
    /** @param {string} words @param {number} x @param {number} y @param {CanvasTextAlign} textAlign @param {string} fillStyle */
    const write = (words, x, y, textAlign, fillStyle) => Object.assign(pen, {textAlign, fillStyle}).fillText(words, x, y);
    for (const cell of grid.cells.sort((a, b) => harm(a) - harm(b))) { // where cells share a place, the worst shows
      const left = LEFT + cell[1] * width, top = TOP + cell[0] * height;
      const strength = Math.min(Math.abs(harm(cell)) / FULL_STRENGTH_PERCENT, 1);
      for (const fill of [colours.wash, `rgba(${harm(cell) > 0 ? "225, 80, 70" : "70, 140, 225"}, ${0.9 * strength})`]) {
        pen.fillStyle = fill;
        pen.fillRect(left, top, width > 4 ? width - 1 : Math.max(width, 1), height > 4 ? height - 1 : Math.max(height, 1));
      }
      if (width > 46 && height > 13) write(text(cell), left + width / 2, top + height / 2, "center", colours.ink);
    }
    grid.down.forEach((rank, i) => i % Math.ceil(13 / height) ||
      write(`rank ${rank}`, LEFT - 8, TOP + (i + 0.5) * height, "right", colours.faint));
    grid.across.forEach((_, i) => i % Math.ceil(60 / width) || write(heading(i), LEFT + (i + 0.5) * width, TOP / 2, "center", colours.faint));
    const row = grid.down.findIndex(rank => listing.devices.length && rank === chosen().rank);
    pen.fillStyle = colours.accent;
    if (row >= 0) pen.fillRect(LEFT - 5, TOP + row * height, 3, Math.max(height - 1, 2));
  }

  /** @param {MouseEvent} event */
  const placeOf = event => [Math.floor((event.offsetY - TOP) / height), Math.floor((event.offsetX - LEFT) / width)];
  canvas.addEventListener("pointermove", event => {
    const [row, column] = placeOf(event), cell = grid.cells.filter(each => each[0] === row && each[1] === column).pop();
    pointed.textContent = cell ? `rank ${grid.down[row]}, ${heading(column)}: ${figure().name} ${figure().text(cell)}` : "";
  });
  canvas.addEventListener("pointerleave", () => pointed.textContent = "");
  canvas.addEventListener("click", event => {
    const [row, column] = placeOf(event), listed = listing.devices.find(each => each.rank === grid.down[row]);
    if (listed) goTo({...choosing(listed), step: word === "step" && grid.across[column] >= 0 ? String(grid.across[column]) : "", at: "device"});
  });
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  draw();
  if (grid.stride > 1) leftOut(section, `Only one column in ${grid.stride} is shown.`, grid.command);
}

/** @param {number | null} value */
const signedPercent = value => value === null ? "–" : `${value > 0 ? "+" : ""}${formatFixed(value, 1)}%`;

/** @type {Record<string, string>} */
const FIGURE_OF_CAUSE = {"late host": "idle", "slow link": "communication", "arrives last": "waiting"};

/**
 * It opens on the figure that shows why the first slow rank is slow.
 * @param {HTMLElement} section @param {Grid} grid
 */
export function drawHeatMap(section, grid) {
  const ranks = /** @type {any} */ (page.views.find(view => view.type === "ranks"));
  const slow = /** @type {import("table.js").Row[]} */ (ranks.rows).map(row => entryOf(ranks, row)).find(rank => rank.verdict === "slow");
  drawGrid(section, grid, "step", ["computing", "communication", "waiting", "idle"].map(
    (name, i) => ({name, harm: cell => cell[2 + i], text: cell => signedPercent(cell[2 + i])})), slow && FIGURE_OF_CAUSE[String(slow.cause).split(", ")[0]]);
  hint(section, "Red took longer than on the peers. Click a cell for that rank and step.");
}

/** @param {HTMLElement} section @param {Grid} grid */
export function drawLinkMatrix(section, grid) {
  drawGrid(section, grid, "to", [{name: "GB/s", harm: cell => -cell[3], text: cell => cell[2] === null ? "–" : formatFixed(cell[2], 1)}]);
  hint(section, "Red is slower than links like it. Of a pair's links in several groups, the worst is shown. " +
    "The number of a rank that was not profiled is an estimate.");
}
