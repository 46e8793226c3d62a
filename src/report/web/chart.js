// The chart above a table: stacked bars, or lines.
import {COLOURS, hint, legend, shape} from "dom.js";
import {formatNumber, roundTicks} from "numbers.js";

/** @typedef {{lines: boolean, labels: number, first: number, count: number}} Chart */
/** @typedef {import("table.js").Row} Row */

const HEIGHT = 170, LEFT = 80, TOP = 8, BOTTOM = 22, MOST_BARS = 400, MOST_DOTS = 50;

/**
 * @param {HTMLElement} parent @param {Chart} chart @param {string[]} columns @param {Row[]} allRows
 * @param {(row: Row) => void} [follow] for a click on a bar
 */
export function drawChart(parent, chart, columns, allRows, follow) {
  const width = Math.max(parent.clientWidth, 600), names = columns.slice(chart.first, chart.first + chart.count);
  /** @param {Row} row */
  const valuesOf = row => names.map((_, i) => Math.max(0, Number(row[chart.first + i]) || 0));
  /** @param {Row} row */
  const heightOf = row => chart.lines ? Math.max(...valuesOf(row)) : valuesOf(row).reduce((a, b) => a + b, 0);
  const stride = chart.lines ? 1 : Math.ceil(allRows.length / MOST_BARS);
  const rows = Array.from({length: Math.ceil(allRows.length / stride)}, (_, i) =>
    allRows.slice(i * stride, (i + 1) * stride).reduce((a, b) => heightOf(b) > heightOf(a) ? b : a));
  const values = rows.map(valuesOf), ticks = roundTicks(rows.reduce((most, row) => Math.max(most, heightOf(row)), 0) || 1);
  const top = ticks[ticks.length - 1];
  const slot = Math.min((width - LEFT) / rows.length, 160);
  /** @param {number} i */
  const x = i => LEFT + slot * (i + 0.5);
  /** @param {number} value */
  const y = value => HEIGHT - BOTTOM - value / top * (HEIGHT - BOTTOM - TOP);
  /** @param {number} i @param {number} k */
  const describe = (i, k) => `${rows[i][chart.labels]}: ${names[k]} ${formatNumber(values[i][k])}`;
  legend(parent, names);
  const svg = shape(parent, "svg", {viewBox: `0 0 ${width} ${HEIGHT}`});
  for (const tick of ticks) {
    shape(svg, "line", {class: "rule", x1: LEFT, x2: width, y1: y(tick), y2: y(tick)});
    shape(svg, "text", {x: LEFT - 6, y: y(tick) + 4, "text-anchor": "end"}, formatNumber(tick, 6));
  }
  const longest = rows.reduce((most, row) => Math.max(most, String(row[chart.labels]).length), 1);
  const every = Math.ceil(7 * Math.min(longest + 1, 20) / slot);
  rows.forEach((row, i) => {
    if (i % every === 0) {
      shape(svg, "text", {x: x(i), y: HEIGHT - 6, "text-anchor": "middle"}, String(row[chart.labels]).slice(0, 19));
    }
    if (chart.lines) return;
    const bar = shape(svg, "g", follow ? {class: "leads"} : {});
    if (follow) bar.addEventListener("click", () => follow(row));
    let below = 0;
    values[i].forEach((value, k) => {
      const part = shape(bar, "rect", {x: x(i) - slot * 0.4, width: slot * 0.8, y: y(below += value),
        height: y(0) - y(value), fill: COLOURS[k % COLOURS.length]});
      shape(part, "title", {}, describe(i, k));
    });
  });
  for (let k = 0; k < names.length && chart.lines; k++) {
    const colour = COLOURS[k % COLOURS.length];
    const known = [...rows.keys()].filter(i => rows[i][chart.first + k] !== null);
    shape(svg, "polyline", {points: known.map(i => `${x(i)},${y(values[i][k])}`).join(" "),
      fill: "none", stroke: colour, "stroke-width": 1.5});
    for (const i of rows.length <= MOST_DOTS ? known : []) {
      shape(shape(svg, "circle", {cx: x(i), cy: y(values[i][k]), r: 3.5, fill: colour}), "title", {}, describe(i, k));
    }
  }
  if (stride > 1) hint(parent, `Each bar is the tallest of ${stride} rows.`);
}
