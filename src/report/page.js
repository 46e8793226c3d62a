// Draws a page from its JSON. Text goes in through text nodes only, so a name is never markup.
/* exported views, element, shape, legend, formatNumber, COLOURS */
"use strict";

const COLOURS = ["#2f6fb7", "#e58b2a", "#b8c2cc", "#3a9d6b", "#c8504f", "#8a66b8", "#46aebd", "#9a8a3c"];

// Type to function(section, view).
const views = {};

function append(parent, node, attributes, text) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  if (text !== undefined) node.textContent = text;
  return parent.appendChild(node);
}

function element(parent, tag, attributes = {}, text) {
  return append(parent, document.createElement(tag), attributes, text);
}

function shape(parent, tag, attributes = {}, text) {
  return append(parent, document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, text);
}

function formatNumber(value, digits = 3) {
  return value.toLocaleString("en-US", {maximumFractionDigits: digits});
}

function legend(parent, names) {
  const line = element(parent, "div", {class: "legend"});
  names.forEach((name, i) => {
    const entry = element(line, "span");
    element(entry, "i", {style: `background:${COLOURS[i % COLOURS.length]}`});
    entry.append(name);
  });
}

function drawChart(section, {chart, columns, rows: allRows}) {
  const WIDTH = 1100, HEIGHT = 200, LEFT = 80, TOP = 8, BOTTOM = 22, MOST_BARS = 400, MOST_DOTS = 50;
  const rows = chart.lines ? allRows : allRows.slice(0, MOST_BARS);
  const names = columns.slice(chart.first, chart.first + chart.count);
  const values = rows.map(row => names.map((_, i) => Math.max(0, row[chart.first + i] || 0)));
  const top = values.reduce((most, row) =>
    Math.max(most, chart.lines ? Math.max(...row) : row.reduce((a, b) => a + b, 0)), 0) || 1;
  const slot = Math.min((WIDTH - LEFT) / rows.length, 160);
  const x = i => LEFT + slot * (i + 0.5);
  const y = value => HEIGHT - BOTTOM - value / top * (HEIGHT - BOTTOM - TOP);
  legend(section, names);
  const svg = shape(section, "svg", {viewBox: `0 0 ${WIDTH} ${HEIGHT}`});
  for (const share of [0, 0.5, 1]) {
    shape(svg, "line", {x1: LEFT, x2: WIDTH, y1: y(top * share), y2: y(top * share), stroke: "#e3e8ee"});
    shape(svg, "text", {x: LEFT - 6, y: y(top * share) + 4, "text-anchor": "end"},
      formatNumber(top * share, top < 100 ? 2 : 0));
  }
  const longest = rows.reduce((most, row) => Math.max(most, String(row[chart.labels]).length), 1);
  const every = Math.ceil(7 * Math.min(longest + 1, 20) / slot);
  rows.forEach((row, i) => {
    if (i % every === 0) {
      shape(svg, "text", {x: x(i), y: HEIGHT - 6, "text-anchor": "middle"}, String(row[chart.labels]).slice(0, 19));
    }
    let below = 0;
    for (let k = 0; k < names.length && !chart.lines; k++) {
      const value = values[i][k];
      const bar = shape(svg, "rect", {x: x(i) - slot * 0.4, width: slot * 0.8, y: y(below + value),
        height: y(0) - y(value), fill: COLOURS[k % COLOURS.length]});
      shape(bar, "title", {}, `${row[chart.labels]}: ${names[k]} ${formatNumber(value)}`);
      below += value;
    }
  });
  for (let k = 0; k < names.length && chart.lines; k++) {
    const colour = COLOURS[k % COLOURS.length];
    const known = [...rows.keys()].filter(i => rows[i][chart.first + k] !== null);
    shape(svg, "polyline", {points: known.map(i => `${x(i)},${y(values[i][k])}`).join(" "),
      fill: "none", stroke: colour, "stroke-width": 1.5});
    for (const i of rows.length <= MOST_DOTS ? known : []) {
      const dot = shape(svg, "circle", {cx: x(i), cy: y(values[i][k]), r: 3.5, fill: colour});
      shape(dot, "title", {}, `${rows[i][chart.labels]}: ${names[k]} ${formatNumber(values[i][k])}`);
    }
  }
}

views.table = (section, view) => {
  if (view.chart) drawChart(section, view);
  const table = element(element(section, "div", {class: "scroll"}), "table");
  const header = element(element(table, "thead"), "tr");
  const body = element(table, "tbody");
  const isText = view.columns.map((_, i) => view.rows.some(row => typeof row[i] === "string"));
  const lines = view.rows.map(row => {
    const line = element(body, "tr");
    row.forEach((value, i) => element(line, "td", isText[i] ? {class: "text", title: value || ""} : {},
      value === null ? "–" : typeof value === "number" ? formatNumber(value) : value));
    return {row, line};
  });
  view.columns.forEach((name, i) => {
    const heading = element(header, "th", isText[i] ? {class: "text"} : {}, name);
    heading.addEventListener("click", () => {
      const order = heading.getAttribute("aria-sort");
      const ascending = order ? order === "descending" : isText[i];
      const key = row => isText[i] ? String(row[i]) : row[i] === null ? -Infinity : row[i];
      for (const other of header.children) other.removeAttribute("aria-sort");
      heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      lines.sort((a, b) => (ascending ? 1 : -1) * ((key(a.row) > key(b.row)) - (key(a.row) < key(b.row))));
      for (const {line} of lines) body.appendChild(line);
    });
  });
  if (view.rows.length < view.total_rows) {
    element(section, "p", {class: "hint"},
      `The first ${formatNumber(view.rows.length)} of ${formatNumber(view.total_rows)} rows.`);
  }
};

window.addEventListener("DOMContentLoaded", () => {
  const page = JSON.parse(document.getElementById("data").textContent);
  document.title = page.title;
  element(document.body, "h1", {}, page.title);
  const verdict = element(document.body, "div", {class: "verdict"});
  for (const line of page.verdict) element(verdict, "p", {}, line);
  for (const view of page.views) {
    const section = element(document.body, "section", {"data-name": view.name || view.type});
    element(section, "h2", {}, view.title);
    views[view.type](section, view);
  }
});
