// The views of `report`: a device's activity over time, a job's heat map, and its link matrix.
// @ts-nocheck
import {COLOURS, element, legend} from "dom.js";
import {startPage} from "frame.js";
import {formatNumber} from "numbers.js";

const views = {};

function makeCanvas(section, width, height) {
  const canvas = element(section, "canvas", {width: width * 2, height: height * 2});
  const pen = canvas.getContext("2d");
  pen.scale(2, 2);
  pen.font = "11px system-ui, sans-serif";
  pen.textBaseline = "middle";
  const locate = event => {
    const box = canvas.getBoundingClientRect();
    return [(event.clientX - box.left) * width / box.width, (event.clientY - box.top) * height / box.height];
  };
  return {canvas, pen, locate};
}

function label(pen, text, x, y, align = "left", colour = "#45525f") {
  pen.fillStyle = colour;
  pen.textAlign = align;
  pen.fillText(text, x, y);
}

function chooser(parent, names, choose) {
  const select = element(parent, "select");
  for (const name of names) element(select, "option", {}, name);
  select.addEventListener("change", () => choose(select.selectedIndex));
}

views.activity = (section, view) => {
  const WIDTH = 1120, LEFT = 90, PLOT = WIDTH - LEFT, BAND = 60, LANE = 18, CURVE = 70, MOST_LANES = 12;
  const streams = [...new Set(view.slices.map(slice => slice[3]))].sort((a, b) => b - a).slice(-MOST_LANES);
  const lanesEnd = BAND + 6 + streams.length * LANE;
  const height = lanesEnd + (view.counters.length ? CURVE + 12 : 0) + 22;
  let from = view.start, to = view.end, counter = view.counters[0];
  const x = time => LEFT + (time - from) / (to - from) * PLOT;
  const timeAt = place => from + (place - LEFT) / PLOT * (to - from);

  legend(section, ["computing", "exposed communication", "idle"]);
  const controls = element(section, "div", {class: "controls"});
  const {canvas, pen, locate} = makeCanvas(section, WIDTH, height);
  const shown = element(section, "p", {class: "hint", "data-name": "shown"});
  const pointed = element(section, "p", {class: "hint"}, "Scroll to zoom, drag to move, point at a kernel for its name.");

  function drawBand() {
    const bins = view.computing.length, binAt = place => (timeAt(place) - view.start) / (view.end - view.start) * bins;
    for (let place = LEFT; place < WIDTH; place++) {
      const first = Math.min(bins - 1, Math.max(0, Math.floor(binAt(place))));
      const end = Math.min(bins, Math.max(first + 1, Math.floor(binAt(place + 1))));
      let below = 0;
      pen.fillStyle = COLOURS[2];
      pen.fillRect(place, 0, 1, BAND);
      [view.computing, view.communication].forEach((letters, kind) => {
        let sum = 0;
        for (let bin = first; bin < end; bin++) sum += letters.charCodeAt(bin) - 97;
        const part = sum / (end - first) / 25 * BAND;
        pen.fillStyle = COLOURS[kind];
        pen.fillRect(place, BAND - (below += part), 1, part);
      });
    }
  }

  function drawSlices() {
    for (const [start, duration, name, stream] of view.slices) {
      const lane = streams.indexOf(stream);
      if (lane < 0 || start > to || start + duration < from) continue;
      const left = Math.max(LEFT, x(start)), width = Math.min(WIDTH, x(start + duration)) - left;
      const top = BAND + 6 + lane * LANE;
      pen.fillStyle = COLOURS[stream < 0 ? 1 : [0, 3, 5, 6][name % 4]];
      pen.fillRect(left, top, Math.max(width, 0.3), LANE - 2);
      if (width > 30) label(pen, view.names[name].slice(0, width / 7), left + 2, top + LANE / 2 - 1, "left", "#fff");
    }
  }

  function drawCounter() {
    const points = counter.points, values = points.filter((_, i) => i % 2), top = Math.max(...values, 0) || 1;
    const y = value => lanesEnd + 12 + CURVE - Math.max(0, value) / top * CURVE;
    pen.strokeStyle = COLOURS[4];
    pen.beginPath();
    for (let i = 0; i < points.length; i += 2) {
      pen.lineTo(x(points[i]), y(points[i + 1]));
      pen.lineTo(i + 2 < points.length ? x(points[i + 2]) : WIDTH, y(points[i + 1]));
    }
    pen.stroke();
    pen.clearRect(0, lanesEnd, LEFT, height);
    for (const value of [0, top]) label(pen, formatNumber(value), LEFT - 6, y(value), "right");
  }

  function draw() {
    pen.clearRect(0, 0, WIDTH, height);
    drawBand();
    drawSlices();
    if (counter) drawCounter();
    label(pen, "device", LEFT - 6, BAND / 2, "right");
    streams.forEach((stream, lane) =>
      label(pen, stream < 0 ? "collectives" : `stream ${stream}`, LEFT - 6, BAND + 5 + (lane + 0.5) * LANE, "right"));
    for (let tick = 0; tick <= 5; tick++) {
      const place = LEFT + PLOT * tick / 5;
      label(pen, `${formatNumber(timeAt(place) / 1000)} ms`, place, height - 8, tick === 5 ? "right" : "center");
    }
    shown.textContent = `--time ${Math.max(0, from).toFixed(3)}-${to.toFixed(3)}` + (view.slices.length < view.total_slices
      ? `  (the lanes hold the ${formatNumber(view.slices.length)} longest of ${formatNumber(view.total_slices)})` : "");
  }

  function show(start, length) {
    length = Math.min(view.end - view.start, Math.max(length, 0.1));
    from = Math.min(Math.max(start, view.start), view.end - length);
    to = from + length;
    draw();
  }

  const zoom = (factor, centre = (from + to) / 2) => show(centre - (centre - from) * factor, (to - from) * factor);
  for (const [text, factor] of [["Zoom in", 0.5], ["Zoom out", 2], ["All", 1e12]]) {
    element(controls, "button", {"data-name": text}, text).addEventListener("click", () => zoom(factor));
  }
  if (counter) {
    chooser(controls, view.counters.map(each => each.name), index => {
      counter = view.counters[index];
      draw();
    });
  }
  canvas.addEventListener("wheel", event => {
    event.preventDefault();
    zoom(event.deltaY < 0 ? 0.7 : 1 / 0.7, timeAt(locate(event)[0]));
  });
  canvas.addEventListener("mousemove", event => {
    if (event.buttons) return show(from - event.movementX / PLOT * (to - from), to - from);
    const [place, top] = locate(event), stream = streams[Math.floor((top - BAND - 6) / LANE)];
    const hit = view.slices.find(slice => slice[3] === stream && x(slice[0]) - 1 <= place && place <= x(slice[0] + slice[1]) + 1);
    if (hit) pointed.textContent = `${view.names[hit[2]]}: ${formatNumber(hit[1])} us`;
  });
  draw();
};

// A grid of differences in percent, red where they are worse than the peers' and blue where better.
function drawGrid(section, view, choices) {
  const WIDTH = 1120, LEFT = 60, TOP = 20;
  const width = Math.min(70, (WIDTH - LEFT) / view.across.length), rowHeight = Math.min(22, 600 / view.down.length);
  const height = TOP + rowHeight * view.down.length + 2;
  const controls = element(section, "div", {class: "controls"});
  const {canvas, pen, locate} = makeCanvas(section, WIDTH, height);
  const pointed = element(section, "p", {class: "hint"}, view.hint);
  let choice = choices[0];
  const harm = cell => cell[choice.difference] * (choice.lessIsWorse ? -1 : 1);

  function draw() {
    pen.clearRect(0, 0, WIDTH, height);
    // Where cells share a pixel, the worst is drawn last.
    for (const cell of [...view.cells].sort((a, b) => harm(a) - harm(b))) {
      const strength = Math.min(Math.abs(harm(cell)) / 30, 1), left = LEFT + cell[1] * width, top = TOP + cell[0] * rowHeight;
      pen.fillStyle = `hsl(${harm(cell) > 0 ? 4 : 212}, ${Math.round(15 + 55 * strength)}%, ${Math.round(94 - 34 * strength)}%)`;
      pen.fillRect(left, top, Math.max(width - 1, 1), Math.max(rowHeight - 1, 1));
      if (width > 36 && rowHeight > 13) label(pen, choice.text(cell), left + width / 2, top + rowHeight / 2, "center", "#1d2733");
    }
    view.down.forEach((name, i) => i % Math.ceil(13 / rowHeight) ||
      label(pen, `rank ${name}`, LEFT - 6, TOP + (i + 0.5) * rowHeight, "right"));
    view.across.forEach((name, i) => i % Math.ceil(56 / width) ||
      label(pen, `${view.word} ${name < 0 ? "?" : name}`, LEFT + (i + 0.5) * width, TOP / 2, "center"));
  }

  if (choices.length > 1) {
    chooser(controls, choices.map(each => each.name), index => {
      choice = choices[index];
      draw();
    });
  }
  canvas.addEventListener("mousemove", event => {
    const [x, y] = locate(event), row = Math.floor((y - TOP) / rowHeight), column = Math.floor((x - LEFT) / width);
    const cell = view.cells.find(each => each[0] === row && each[1] === column);
    if (cell) pointed.textContent = `rank ${view.down[row]}, ${view.word} ${view.across[column]}: ${choice.name} ${choice.text(cell)}`;
  });
  draw();
}

const signedPercent = value => value === null ? "–" : `${value > 0 ? "+" : ""}${value.toFixed(1)}%`;

views.heat_map = (section, view) => drawGrid(section, view, ["computing", "communication", "waiting", "idle"].map(
  (name, i) => ({name, difference: 2 + i, text: cell => signedPercent(cell[2 + i])})));

views.link_matrix = (section, view) => drawGrid(section, view,
  [{name: "GB/s", difference: 3, lessIsWorse: true, text: cell => formatNumber(cell[2], 1)}]);

startPage(views);
