// A kernel's pipes over time.
import {COLOURS, hint, leftOut, legend, shape} from "dom.js";
import {formatFixed, formatNumber} from "numbers.js";
import {chooseGroup, groupBy, widthOf} from "op_groups.js";

/** @typedef {import("op_groups.js").Picture} Picture */

/**
 * One rectangle for each run of slots with the same level, which is a digit from 0 to 9.
 * @param {SVGElement} svg @param {string} levels @param {Record<string, number>} box @param {string} fill
 */
function drawLevels(svg, levels, box, fill) {
  const slot = box.width / levels.length;
  for (const run of levels.matchAll(/([1-9])\1*/g)) {
    shape(svg, "rect", {x: box.x + Number(run.index) * slot, y: box.y, width: run[0].length * slot, height: box.height,
      fill, opacity: 0.2 + 0.8 * Number(run[1]) / 9, "shape-rendering": "crispEdges"});
  }
}

/** @param {HTMLElement} section @param {Picture} view */
export function drawPipes(section, view) {
  const LEFT = 210, RIGHT = 40, ROW = 14, AXIS = 18, FEW = 40;
  legend(section, ["busy", "waiting"]);
  chooseGroup(section, "core", new Map([["All cores", view.rows], ...groupBy(view.rows, "core")]), (holder, rows) => {
    const width = widthOf(holder) - LEFT - RIGHT;
    const svg = shape(holder, "svg", {viewBox: `0 0 ${widthOf(holder)} ${rows.length * ROW + AXIS}`});
    for (const share of [0, 0.25, 0.5, 0.75, 1]) {
      shape(svg, "text", {x: LEFT + share * width, y: 11, "text-anchor": "middle"},
        `${formatFixed(view.start_us + share * view.duration_us, 3)} us`);
    }
    rows.forEach((row, i) => {
      const box = {x: LEFT, y: AXIS + i * ROW, width, height: ROW - 2}, lane = shape(svg, "g");
      shape(lane, "text", {class: "lane", x: LEFT - 8, y: box.y + 10, "text-anchor": "end"}, `${row.core} ${row.pipe}`);
      shape(lane, "rect", {...box, fill: "var(--wash)"});
      drawLevels(lane, row.waiting, box, COLOURS[1]);
      drawLevels(lane, row.busy, box, COLOURS[0]);
    });
  }, view.rows.length > FEW ? view.slowest_core : "");
  hint(section, "A fainter stretch is busy for less of its time." +
    (view.rows.length > FEW ? ` The chart opens on ${view.slowest_core}, which runs longest; the table has every core.` : ""));
  if (view.rows.length < view.pipes) {
    leftOut(section, `The chart has the first ${formatNumber(view.rows.length)} of ${formatNumber(view.pipes)} pipes.`, view.command);
  }
}
