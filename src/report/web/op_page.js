// The pictures of `op`: load bars, the roofline, pipes over time, annotated source, the cache map.
import {COLOURS, chooser, element, facts, hint, legend, shape} from "dom.js";
import {startPage} from "frame.js";
import {formatNumber, logScale} from "numbers.js";
import {formatCell} from "table.js";

/** @typedef {Record<string, any>} Row a row of the command's JSON */
/** @typedef {{rows: Row[], [member: string]: any}} View */

/** @type {Record<string, (section: HTMLElement, view: View) => void>} */
const views = {};

/** @param {Row[]} rows @param {string} key */
function groupBy(rows, key) {
  /** @type {Map<string, Row[]>} */
  const groups = new Map();
  for (const row of rows) {
    const group = groups.get(row[key]) || [];
    group.push(row);
    groups.set(row[key], group);
  }
  return groups;
}

/**
 * A list to choose among the groups.
 * @param {HTMLElement} section @param {Map<string, Row[]>} groups
 * @param {(holder: HTMLElement, rows: Row[]) => void} draw @param {string} [first]
 */
function chooseGroup(section, groups, draw, first = "") {
  const names = [...groups.keys()], controls = element(section, "div", {class: "controls"}), holder = element(section, "div");
  /** @param {number} index */
  const show = index => {
    holder.textContent = "";
    draw(holder, [...groups.values()][index]);
  };
  show(chooser(controls, "What to show", names, names.indexOf(first), show).selectedIndex);
}

/**
 * A table of one row, which would be too wide across.
 * @param {HTMLElement} section @param {import("table.js").Table} table
 */
function drawRecord(section, table) {
  facts(section, table.columns.map((name, i) => [name, formatCell(table, table.rows[0][i], i)]));
}

views.load_bars = (section, {rows: allRows}) => {
  const WIDTH = 1100, LEFT = 220, RIGHT = 60, ROW = 18;
  const rows = allRows.filter(row => row.most_percent > 0);
  const cores = [...groupBy(rows, "core").keys()];
  /** @param {number} percent */
  const x = percent => Math.min(Math.max(percent, 0), 100) / 100 * (WIDTH - LEFT - RIGHT);
  const svg = shape(section, "svg", {viewBox: `0 0 ${WIDTH} ${rows.length * ROW}`});
  rows.forEach((row, i) => {
    const y = i * ROW;
    shape(svg, "text", {x: LEFT - 8, y: y + 12, "text-anchor": "end"}, `${row.core} ${row.unit}`);
    shape(svg, "rect", {x: LEFT, y: y + 2, width: x(100), height: 13, fill: "var(--wash)"});
    shape(svg, "rect", {class: "bar", x: LEFT, y: y + 2, width: x(row.mean_percent), height: 13,
      fill: COLOURS[cores.indexOf(row.core) % COLOURS.length]});
    shape(svg, "line", {x1: LEFT + x(row.least_percent), x2: LEFT + x(row.most_percent),
      y1: y + 8.5, y2: y + 8.5, stroke: "var(--ink)"});
    shape(svg, "text", {x: WIDTH - 4, y: y + 12, "text-anchor": "end"}, `${formatNumber(row.mean_percent, 1)}%`);
  });
  hint(section, "A bar is the mean over the blocks, and its line runs from the least to the most.");
};

/** @param {HTMLElement} holder @param {Row[]} rows */
function drawRoofline(holder, rows) {
  const WIDTH = 1100, HEIGHT = 360, LEFT = 80, RIGHT = 30, TOP = 10, BOTTOM = 40;
  const points = rows.filter(row =>
    [row.ops_per_byte, row.tera_ops_per_s, row.bandwidth_tb_per_s, row.peak_tera_ops_per_s].every(value => value > 0));
  if (!points.length) {
    hint(holder, "No point of this chart has any operations, so there is nothing to plot.");
    return;
  }
  /** @param {Row} point */
  const ridge = point => point.peak_tera_ops_per_s / point.bandwidth_tb_per_s;
  const x = logScale(points.flatMap(point => [point.ops_per_byte, ridge(point)]), LEFT, WIDTH - RIGHT);
  const y = logScale(points.flatMap(point => [point.tera_ops_per_s, point.peak_tera_ops_per_s]), HEIGHT - BOTTOM, TOP);
  legend(holder, points.map(point => `${point.route}: ${formatNumber(100 * point.ratio, 1)}%`));
  const svg = shape(holder, "svg", {viewBox: `0 0 ${WIDTH} ${HEIGHT}`});
  for (const tick of x.ticks) {
    shape(svg, "line", {x1: x(tick), x2: x(tick), y1: TOP, y2: HEIGHT - BOTTOM, class: "rule"});
    shape(svg, "text", {x: x(tick), y: HEIGHT - BOTTOM + 14, "text-anchor": "middle"}, formatNumber(tick, 9));
  }
  for (const tick of y.ticks) {
    shape(svg, "line", {x1: LEFT, x2: WIDTH - RIGHT, y1: y(tick), y2: y(tick), class: "rule"});
    shape(svg, "text", {x: LEFT - 6, y: y(tick) + 4, "text-anchor": "end"}, formatNumber(tick, 9));
  }
  shape(svg, "text", {x: WIDTH / 2, y: HEIGHT - 6, "text-anchor": "middle"}, "operations per byte");
  shape(svg, "text", {transform: `translate(14 ${HEIGHT / 2}) rotate(-90)`, "text-anchor": "middle"},
    "tera-operations per second");
  points.forEach((point, i) => {
    const colour = COLOURS[i % COLOURS.length], peak = y(point.peak_tera_ops_per_s);
    const start = Math.max(x.ticks[0], y.ticks[0] / point.bandwidth_tb_per_s);
    shape(svg, "polyline", {fill: "none", stroke: colour, "stroke-width": 1.5, points:
      `${x(start)},${y(start * point.bandwidth_tb_per_s)} ${x(ridge(point))},${peak} ${WIDTH - RIGHT},${peak}`});
    // The stem keeps a point from seeming to lie on another route's roof.
    shape(svg, "line", {x1: x(point.ops_per_byte), x2: x(point.ops_per_byte), y1: y(point.tera_ops_per_s),
      y2: y(Math.min(point.ops_per_byte * point.bandwidth_tb_per_s, point.peak_tera_ops_per_s)),
      stroke: colour, "stroke-dasharray": "3 3"});
    const dot = shape(svg, "circle", {cx: x(point.ops_per_byte), cy: y(point.tera_ops_per_s), r: 5,
      fill: colour, stroke: "var(--card)"});
    shape(dot, "title", {}, `${point.route}: ${formatNumber(100 * point.ratio, 1)}% of its ${point.limit} roof`);
  });
  hint(holder, "A dashed line joins each point to its own roof, of which the legend gives the share reached.");
}

views.roofline_plot = (section, {rows}) => chooseGroup(section, groupBy(rows, "chart"), drawRoofline);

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

views.pipe_chart = (section, view) => {
  const WIDTH = 1100, LEFT = 210, RIGHT = 40, ROW = 14, AXIS = 18, width = WIDTH - LEFT - RIGHT, FEW = 40;
  legend(section, ["busy", "waiting"]);
  chooseGroup(section, new Map([["All cores", view.rows], ...groupBy(view.rows, "core")]), (holder, rows) => {
    const svg = shape(holder, "svg", {viewBox: `0 0 ${WIDTH} ${rows.length * ROW + AXIS}`});
    for (const share of [0, 0.25, 0.5, 0.75, 1]) {
      shape(svg, "text", {x: LEFT + share * width, y: 11, "text-anchor": "middle"},
        `${formatNumber(view.start_us + share * view.duration_us)} us`);
    }
    rows.forEach((row, i) => {
      const box = {x: LEFT, y: AXIS + i * ROW, width, height: ROW - 2};
      shape(svg, "text", {class: "lane", x: LEFT - 8, y: box.y + 10, "text-anchor": "end"}, `${row.core} ${row.pipe}`);
      shape(svg, "rect", {...box, fill: "var(--wash)"});
      drawLevels(svg, row.waiting, box, COLOURS[1]);
      drawLevels(svg, row.busy, box, COLOURS[0]);
    });
  }, view.rows.length > FEW ? view.slowest_core : "");
  if (view.rows.length < view.pipes) hint(section, `The first ${view.rows.length} of ${view.pipes} pipes.`);
};

views.listing = (section, {rows, cost_unit}) => chooseGroup(section, groupBy(rows, "file"), (holder, lines) => {
  const hottest = lines.reduce((most, line) => line.cost > most.cost ? line : most, lines[0]);
  const scroll = element(holder, "div", {class: "scroll", style: "max-height:480px;position:relative"});
  const table = element(scroll, "table");
  const header = element(element(table, "thead"), "tr"), body = element(table, "tbody");
  for (const name of ["line", cost_unit, "share (%)", ""]) element(header, "th", {}, name);
  for (const line of lines) {
    const row = element(body, "tr",
      line.cost > 0 ? {class: "hot", style: `background:rgba(229,139,42,${0.08 + 0.5 * line.cost / hottest.cost})`} : {});
    for (const value of [line.line, line.cost, line.share_percent]) {
      element(row, "td", {style: "border:0;padding:0 8px"}, value === null ? "" : formatNumber(value));
    }
    element(row, "td", {style: "border:0;padding:0 8px;font-family:monospace;text-align:left;white-space:pre;width:100%"},
      line.text);
  }
  scroll.scrollTop = body.rows[lines.indexOf(hottest)].offsetTop - scroll.clientHeight / 2;
});

views.cache_map = (section, view) => {
  if (!view.lines_used) {
    hint(section, `0 of ${formatNumber(view.lines)} cache lines were used, so there is nothing to draw.`);
    return;
  }
  const MOST_CELLS = 65536, UNUSED = [238, 242, 247], HIT = [47, 111, 183], MISS = [229, 139, 42];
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
  const canvas = element(section, "canvas", {width: across, height: down, style: "image-rendering:pixelated"});
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const image = context.createImageData(across, down);
  cells.forEach(({hits, misses}, i) => {
    const colour = hits + misses ? HIT.map((part, k) => part + (MISS[k] - part) * misses / (hits + misses)) : UNUSED;
    image.data.set([...colour, 255], 4 * i);
  });
  context.putImageData(image, 0, 0);
  canvas.addEventListener("mousemove", event => {
    const size = canvas.clientWidth / across;
    const i = Math.floor(event.offsetY / size) * across + Math.floor(event.offsetX / size);
    canvas.title = cells[i] ? `line ${i * perCell}: ${cells[i].hits} hits, ${cells[i].misses} misses` : "";
  });
  hint(section, `${formatNumber(view.lines_used)} of ${formatNumber(view.lines)} cache lines were used; ` +
    `${formatNumber(across * perCell)} to a row, grey if unused.`);
};

startPage({...views, record: drawRecord});
