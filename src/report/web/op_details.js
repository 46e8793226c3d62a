// The pictures of `op`'s details view: load bars and the roofline.
import {COLOURS, element, hint, legend, shape} from "dom.js";
import {counted, formatFixed, formatNumber, logScale} from "numbers.js";
import {chooseGroup, groupBy, widthOf} from "op_groups.js";

/** @typedef {import("op_groups.js").Row} Row */
/** @typedef {import("op_groups.js").Picture} Picture */

/** @param {HTMLElement} section @param {Picture} view */
export function drawLoadBars(section, {rows: allRows}) {
  const LEFT = 220, RIGHT = 60, ROW = 18, holder = element(section, "div"), width = widthOf(holder);
  const rows = allRows.filter(row => row.most_percent > 0);
  const cores = [...groupBy(rows, "core").keys()];
  /** @param {number} percent */
  const x = percent => Math.min(Math.max(percent, 0), 100) / 100 * (width - LEFT - RIGHT);
  const svg = shape(holder, "svg", {viewBox: `0 0 ${width} ${rows.length * ROW}`});
  rows.forEach((row, i) => {
    const y = i * ROW;
    shape(svg, "text", {x: LEFT - 8, y: y + 12, "text-anchor": "end"}, `${row.core} ${row.unit}`);
    shape(svg, "rect", {x: LEFT, y: y + 2, width: x(100), height: 13, fill: "var(--wash)"});
    shape(svg, "rect", {class: "bar", x: LEFT, y: y + 2, width: x(row.mean_percent), height: 13,
      fill: COLOURS[cores.indexOf(row.core) % COLOURS.length]});
    shape(svg, "line", {x1: LEFT + x(row.least_percent), x2: LEFT + x(row.most_percent),
      y1: y + 8.5, y2: y + 8.5, stroke: "var(--ink)"});
    shape(svg, "text", {x: width - 4, y: y + 12, "text-anchor": "end"}, `${formatFixed(row.mean_percent, 1)}%`);
  });
  hint(section, "A bar is the mean over the blocks, and its line runs from the least to the most." +
    (rows.length < allRows.length ? " Units that were never active are only in the table." : ""));
}

/** @param {HTMLElement} holder @param {Row[]} rows */
function drawChart(holder, rows) {
  const HEIGHT = 360, LEFT = 80, RIGHT = 30, TOP = 10, BOTTOM = 40, width = widthOf(holder);
  const points = rows.filter(row =>
    [row.ops_per_byte, row.tera_ops_per_s, row.bandwidth_tb_per_s, row.peak_tera_ops_per_s].every(value => value > 0));
  if (!points.length) {
    hint(holder, "No point of this chart has any operations, so there is nothing to plot.");
    return;
  }
  /** @param {Row} point */
  const ridge = point => point.peak_tera_ops_per_s / point.bandwidth_tb_per_s;
  const x = logScale(points.flatMap(point => [point.ops_per_byte, ridge(point)]), LEFT, width - RIGHT);
  const y = logScale(points.flatMap(point => [point.tera_ops_per_s, point.peak_tera_ops_per_s]), HEIGHT - BOTTOM, TOP);
  legend(holder, points.map(point => `${point.route}: ${formatNumber(100 * point.ratio, 1)}%`));
  const svg = shape(holder, "svg", {viewBox: `0 0 ${width} ${HEIGHT}`});
  for (const tick of x.ticks) {
    shape(svg, "line", {x1: x(tick), x2: x(tick), y1: TOP, y2: HEIGHT - BOTTOM, class: "rule"});
    shape(svg, "text", {x: x(tick), y: HEIGHT - BOTTOM + 14, "text-anchor": "middle"}, formatNumber(tick, 9));
  }
  for (const tick of y.ticks) {
    shape(svg, "line", {x1: LEFT, x2: width - RIGHT, y1: y(tick), y2: y(tick), class: "rule"});
    shape(svg, "text", {x: LEFT - 6, y: y(tick) + 4, "text-anchor": "end"}, formatNumber(tick, 9));
  }
  shape(svg, "text", {x: width / 2, y: HEIGHT - 6, "text-anchor": "middle"}, "operations per byte");
  shape(svg, "text", {transform: `translate(14 ${HEIGHT / 2}) rotate(-90)`, "text-anchor": "middle"},
    "tera-operations per second");
  points.forEach((point, i) => {
    const colour = COLOURS[i % COLOURS.length], peak = y(point.peak_tera_ops_per_s);
    const start = Math.max(x.ticks[0], y.ticks[0] / point.bandwidth_tb_per_s);
    shape(svg, "polyline", {fill: "none", stroke: colour, "stroke-width": 1.5, points:
      `${x(start)},${y(start * point.bandwidth_tb_per_s)} ${x(ridge(point))},${peak} ${width - RIGHT},${peak}`});
    // The stem keeps a point from seeming to lie on another route's roof.
    shape(svg, "line", {x1: x(point.ops_per_byte), x2: x(point.ops_per_byte), y1: y(point.tera_ops_per_s),
      y2: y(Math.min(point.ops_per_byte * point.bandwidth_tb_per_s, point.peak_tera_ops_per_s)),
      stroke: colour, "stroke-dasharray": "3 3"});
    const dot = shape(svg, "circle", {cx: x(point.ops_per_byte), cy: y(point.tera_ops_per_s), r: 5,
      fill: colour, stroke: "var(--card)"});
    shape(dot, "title", {}, `${point.route}: ${formatNumber(100 * point.ratio, 1)}% of its ${point.limit} roof`);
  });
  hint(holder, "A dashed line joins each point to its own roof, of which the legend gives the share reached." +
    (points.length < rows.length ? ` Only the table has the ${counted(rows.length - points.length, "route")} whose figures are 0 or unknown.` : ""));
}

/** @param {HTMLElement} section @param {Picture} view */
export const drawRoofline = (section, view) => chooseGroup(section, "chart", groupBy(view.rows, "chart"), drawChart);
