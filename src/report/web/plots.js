// The pictures above a device's tables: its kernels under the roofline, and its memory over time.
import {lookAtCurve} from "attention.js";
import {COLOURS, hint, legend, shape} from "dom.js";
import {withUnit} from "lanes.js";
import {formatNumber, logScale, roundTicks} from "numbers.js";
import {microseconds, roughly} from "spans.js";
import {entryOf} from "track.js";

const LEFT = 70, RIGHT = 40, TOP = 10, BOTTOM = 38, MOST_DOTS = 300;

/**
 * @param {SVGElement} svg @param {number} width @param {number} height
 * @param {[number, string][]} across places and their labels @param {[number, string][]} up @param {string[]} titles
 */
function drawAxes(svg, width, height, across, up, titles) {
  for (const [x, text] of across) {
    shape(svg, "line", {class: "rule", x1: x, x2: x, y1: TOP, y2: height - BOTTOM});
    shape(svg, "text", {x, y: height - BOTTOM + 14, "text-anchor": "middle"}, text);
  }
  for (const [y, text] of up) {
    shape(svg, "line", {class: "rule", x1: LEFT, x2: width - RIGHT, y1: y, y2: y});
    shape(svg, "text", {x: LEFT - 6, y: y + 4, "text-anchor": "end"}, text);
  }
  shape(svg, "text", {x: width / 2, y: height - 6, "text-anchor": "middle"}, titles[0]);
  shape(svg, "text", {transform: `translate(12 ${(height - BOTTOM) / 2}) rotate(-90)`, "text-anchor": "middle"}, titles[1]);
}

/**
 * @param {HTMLElement} holder @param {import("table.js").Table} table `efficiency`
 * @param {number} peak in TFLOPS, or 0 if it is not known @param {number} gigabytes a second, likewise
 * @param {(row: import("table.js").Row) => void} [follow]
 */
export function drawRoofline(holder, table, peak, gigabytes, follow) {
  const HEIGHT = 300, width = Math.max(holder.clientWidth, 600), ROOFS = ["compute", "memory", "cache", null];
  const dots = table.rows.map(row => {
    const entry = entryOf(table, row), flops = Number(entry.flops);
    return {row, entry, time: Number(entry.total_us), intensity: flops / Number(entry.bytes),
      rate: flops * Number(entry.count) / Number(entry.total_us) / 1e6};
  }).filter(dot => dot.rate > 0 && Number.isFinite(dot.rate * dot.intensity)).slice(0, MOST_DOTS);
  if (!dots.length) return;
  const ridge = peak / gigabytes * 1000, hasRidge = ridge > 0 && Number.isFinite(ridge);
  const x = logScale([...dots.map(dot => dot.intensity), ...hasRidge ? [ridge] : []], LEFT, width - RIGHT);
  const y = logScale([...dots.map(dot => dot.rate), ...peak > 0 ? [peak] : []], HEIGHT - BOTTOM, TOP);
  const kinds = ROOFS.filter(roof => dots.some(dot => dot.entry.roof === roof)), longest = Math.max(...dots.map(dot => dot.time));
  legend(holder, kinds.map(roof => roof ? `${roof} roof` : "roof unknown"), kinds.map(roof => COLOURS[[0, 1, 3, 2][ROOFS.indexOf(roof)]]));
  const svg = shape(holder, "svg", {viewBox: `0 0 ${width} ${HEIGHT}`, class: "roofline"});
  drawAxes(svg, width, HEIGHT, x.ticks.map(tick => [x(tick), formatNumber(tick, 9)]),
    y.ticks.map(tick => [y(tick), formatNumber(tick, 9)]), ["estimated FLOPs per byte", "TFLOPS"]);
  if (peak > 0) {
    const start = Math.max(x.ticks[0], y.ticks[0] / gigabytes * 1000);
    const slope = hasRidge ? `${x(start)},${y(start * gigabytes / 1000)} ${x(ridge)}` : LEFT;
    shape(svg, "polyline", {fill: "none", stroke: "var(--ink)", points: `${slope},${y(peak)} ${width - RIGHT},${y(peak)}`});
    shape(svg, "text", {x: LEFT + 6, y: TOP + 14},
      `roof: ${formatNumber(peak, 1)} TFLOPS for 16-bit matrices${hasRidge ? `, ${formatNumber(gigabytes, 0)} GB/s` : ""}`);
  }
  for (const {row, entry, time, intensity, rate} of dots) {
    const dot = shape(svg, "circle", {cx: x(intensity), cy: y(rate), r: 3 + 9 * Math.sqrt(time / longest), opacity: 0.7,
      stroke: "var(--card)", fill: COLOURS[[0, 1, 3, 2][ROOFS.indexOf(/** @type {string} */ (entry.roof))]], class: follow ? "leads" : ""});
    shape(dot, "title", {}, `${entry.name} ${entry.shape}: ${formatNumber(rate)} TFLOPS, ${roughly(1000 * time)} in all`);
    if (follow) dot.addEventListener("click", () => follow(row));
  }
  hint(holder, `A dot is as large as its time. ${dots.length} of the table's ${formatNumber(table.rows.length)} rows are drawn: ` +
    "the longest whose FLOPs are known. Vector work and other types have lower roofs, which the table allows for.");
}

/** @param {HTMLElement} holder @param {import("device.js").Timeline} timeline */
export function drawMemory(holder, timeline) {
  const HEIGHT = 220, width = Math.max(holder.clientWidth, 600), own = timeline.curves.filter(curve => curve.is_memory);
  const curves = own.length ? own : timeline.curves.filter(curve => curve.name === "npu_memory app: total");
  if (!curves.length) return;
  const from = Math.min(...curves.map(({times}) => times[0])), to = Math.max(from + 1, ...curves.map(({times}) => times[times.length - 1]));
  const ticks = roundTicks(Math.max(0, ...curves.map(curve => Number(curve.values[curve.peak]))) || 1), top = ticks[ticks.length - 1];
  /** @param {number} time */
  const x = time => LEFT + (time - from) / (to - from) * (width - LEFT - RIGHT);
  /** @param {number} value */
  const y = value => HEIGHT - BOTTOM - value / top * (HEIGHT - BOTTOM - TOP);
  legend(holder, curves.map(curve => `${curve.name}, peak ${withUnit(curve, curve.values[curve.peak])}`));
  const svg = shape(holder, "svg", {viewBox: `0 0 ${width} ${HEIGHT}`, class: "memory"});
  drawAxes(svg, width, HEIGHT, [0, 0.25, 0.5, 0.75, 1].map(share => from + share * (to - from)).map(time => [x(time), roughly(time)]),
    ticks.map(value => [y(value), formatNumber(value, 6)]), ["since the start of the capture", "MB"]);
  curves.forEach((curve, k) => {
    const {times, values, peak} = curve, colour = COLOURS[k % COLOURS.length];
    const moves = values.map((value, i) => value === null ? ""
      : typeof values[i - 1] === "number" ? `H${x(times[i]).toFixed(1)}V${y(value).toFixed(1)}` : `M${x(times[i])},${y(value)}`);
    shape(svg, "path", {d: moves.join(""), fill: "none", stroke: colour, "stroke-width": 1.5});
    const dot = shape(svg, "circle", {class: "leads", cx: x(times[peak]), cy: y(Number(values[peak])), r: 5, fill: colour});
    shape(dot, "title", {}, `${curve.name}: ${withUnit(curve, values[peak])} at ${microseconds(times[peak])}`);
    dot.addEventListener("click", () => lookAtCurve(timeline, curve));
  });
}
