// What a timeline is made of: lanes that paint themselves, and say what lies at a moment.
import {COLOURS} from "dom.js";
import {formatFixed, formatNumber} from "numbers.js";
import {countBelow, microseconds, roughly} from "spans.js";

/** @typedef {import("device.js").Timeline} Timeline */
/** @typedef {import("track.js").Track} Track */
/**
 * @typedef {object} Brush what a lane paints with; its top is at 0
 * @property {CanvasRenderingContext2D} pen
 * @property {number} left the plot's edges, in pixels
 * @property {number} right
 * @property {(time: number) => number} x
 * @property {(x: number) => number} timeAt
 * @property {Record<string, string>} colours of the page's scheme
 * @property {CanvasPattern} hatch
 * @property {{track: Track, place: number} | null} picked
 * @property {{track: Track, subjects: boolean[]} | null} found all else is dimmed
 */
/** @typedef {{text: string, step?: import("device.js").Step, track?: Track, place?: number}} Hit */
/**
 * @typedef {object} Lane
 * @property {string} label
 * @property {number} height
 * @property {(brush: Brush) => void} paint
 * @property {(time: number, y: number, pixel: number) => Hit | null} hit `pixel` is the time that one stands for
 * @property {Track} [track]
 * @property {number} [id] of its thread or stream
 */

export const BAND_NAMES = ["computing", "exposed communication", "idle", "idle before or after the work"];
export const BAND_COLOURS = [COLOURS[0], COLOURS[1], COLOURS[2], `${COLOURS[2]}50`];
const ROW = 17, LETTER = 6.2;
/** @type {Record<string, string[]>} Dark enough for white text. */
const FILLS = {
  kernels: ["#2f6fb7", "#2b7f55", "#7b57ab", "#1f7a8a", "#4c5fc0", "#a34a80"],
  collectives: ["#b8640c"],
  calls: ["#5d6c7b", "#6f6a85", "#55736f"],
  operators: ["#77692a", "#96553f", "#5c7538", "#8a5a66"],
  marks: ["#b34342"],
  device_marks: ["#b34342"],
};

/** @param {Brush} brush @param {string} text @param {number} x @param {number} y @param {CanvasTextAlign} [align] */
export function write({pen, colours}, text, x, y, align = "left", colour = colours.faint) {
  pen.fillStyle = colour;
  pen.textAlign = align;
  pen.fillText(text, x, y);
}

/** @param {Brush} brush @param {number} from @param {number} to @param {number} height */
function hatch(brush, from, to, height) {
  const left = Math.max(brush.left, brush.x(from)), right = Math.min(brush.right, brush.x(to));
  brush.pen.fillStyle = brush.hatch;
  if (left < right) brush.pen.fillRect(left, 0, right - left, height);
}

/** @returns {Lane} */
export const axisLane = () => ({
  label: "", height: 20, hit: () => null,
  paint(brush) {
    const from = brush.timeAt(brush.left), to = brush.timeAt(brush.right);
    const least = (to - from) * 130 / (brush.right - brush.left), decade = 10 ** Math.floor(Math.log10(least));
    const step = decade * ([1, 2, 5].find(factor => decade * factor >= least) || 10);
    const [unit, size] = step >= 1e8 ? ["s", 1e9] : step >= 1e5 ? ["ms", 1e6] : ["us", 1e3];
    const decimals = Math.min(3, Math.max(0, -Math.floor(Math.log10(step / size))));
    for (let tick = Math.ceil(from / step); tick <= Math.min(to / step, Math.ceil(from / step) + 50); tick++) {
      const x = Math.round(brush.x(tick * step));
      const text = `${formatFixed(tick * step / size + 0, decimals)} ${unit}`;
      write(brush, x + 4 + text.length * LETTER < brush.right ? text : "", x + 4, 10);
      brush.pen.fillRect(x, 4, 1, 16);
      if (tick + 1 === tick) break;
    }
  },
});

/** @param {Timeline} timeline @returns {Lane} */
export const stepLane = timeline => ({
  label: "steps", height: ROW + 2,
  paint(brush) {
    timeline.steps.forEach(({number, span}, i) => {
      if (!span) return;
      const left = Math.max(brush.left, brush.x(span[0])), width = Math.min(brush.right, brush.x(span[1])) - left;
      if (width <= 0) return;
      brush.pen.fillStyle = i % 2 ? brush.colours.line : brush.colours.wash;
      brush.pen.fillRect(left, 0, width, ROW);
      const text = [`step ${number}`, String(number)].find(each => each.length * LETTER + 4 < width);
      if (text) write(brush, text, left + width / 2, ROW / 2, "center", brush.colours.ink);
    });
  },
  hit(time) {
    const step = timeline.steps.find(({span}) => span && span[0] <= time && time < span[1]);
    return step && step.span ? {step, text: `step ${step.number}: ${roughly(step.span[1] - step.span[0])}`} : null;
  },
});

/**
 * What no band fills was not measured, and stays hatched.
 * @param {Timeline} timeline @returns {Lane}
 */
export function bandLane({bands, data}) {
  const HEIGHT = 36;
  /**
   * A merged band is spread evenly over its stretch, so the parts must be scaled to make a whole.
   * @param {number} from @param {number} to
   */
  function shares(from, to) {
    const parts = bands.map(band => band.filledBefore(to) - band.filledBefore(from));
    const whole = (data.bands_merged && parts.reduce((a, b) => a + b)) || to - from;
    return parts.map(part => part / whole);
  }
  return {
    label: "device", height: HEIGHT + 4,
    paint(brush) {
      for (let x = brush.left; x < brush.right; x++) {
        let top = HEIGHT;
        shares(brush.timeAt(x), brush.timeAt(x + 1)).forEach((share, kind) => {
          brush.pen.fillStyle = BAND_COLOURS[kind];
          if (share > 0) brush.pen.fillRect(x, top -= share * HEIGHT, 1, share * HEIGHT);
        });
        brush.pen.fillStyle = brush.hatch;
        if (top > 0.5) brush.pen.fillRect(x, 0, 1, top);
      }
    },
    hit(time, _, pixel) {
      const parts = shares(time, time + pixel).map((share, kind) => share < 0.005 ? "" : `${Math.round(100 * share)}% ${BAND_NAMES[kind]}`);
      const text = parts.filter(Boolean).join(", ");
      return {text: !text ? "not in the window or the capture" : data.bands_merged ? `about ${text}` : text};
    },
  };
}

/** @param {string} text */
const hashOf = text => [...text.slice(-40)].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 9973, 0);

/** @type {WeakMap<Track, string[]>} */
const fillsOfTracks = new WeakMap();

/**
 * By name, so that a kernel has one colour on every rank.
 * @param {Track} track
 */
function fillsOf(track) {
  const choice = FILLS[track.name];
  const fills = fillsOfTracks.get(track) || track.subjects.map(({name}) => choice[hashOf(String(name)) % choice.length]);
  fillsOfTracks.set(track, fills);
  return fills;
}

/**
 * Slices that share a pixel become one stroke, as strong as the part of it that they fill.
 * @param {Brush} brush @param {Track} track @param {import("track.js").Row} row @param {number} top
 */
function paintRow(brush, track, {places, sequence}, top) {
  const {pen, found} = brush, {starts, ends} = sequence, fills = fillsOf(track), end = brush.timeAt(brush.right);
  const wanted = found && found.track === track ? found.subjects : null, dimmed = found ? 0.25 : 1;
  for (let i = countBelow(ends, brush.timeAt(brush.left)); i < starts.length && starts[i] <= end;) {
    const left = Math.max(brush.left, brush.x(starts[i])), width = Math.min(brush.right, brush.x(ends[i])) - left;
    let next = i + 1, shown = i, strength = 1;
    if (width < 1) {
      const from = brush.timeAt(Math.floor(left)), to = brush.timeAt(Math.floor(left) + 1);
      next = Math.max(next, countBelow(ends, to));
      strength = 0.3 + 0.7 * Math.min(1, (sequence.filledBefore(to) - sequence.filledBefore(from)) / (to - from));
      while (wanted && shown < next - 1 && !wanted[track.subjectOf[places[shown]]]) shown++;
    }
    const subject = track.subjectOf[places[shown]];
    pen.globalAlpha = wanted && wanted[subject] ? 1 : strength * dimmed;
    pen.fillStyle = width < 1 && next - i > 2 ? FILLS[track.name][0] : fills[subject];
    pen.fillRect(width < 1 ? Math.floor(left) : left, top, width > 4 ? width - 0.5 : Math.max(width, 1), ROW - 1);
    if (width > 30) {
      const {name, type} = track.subjects[subject], room = (width - 6) / (LETTER + 0.6);
      const text = String(name).length > room ? String(type || name).replace(/^hcom_/, "") : String(name);
      write(brush, text.slice(0, room), left + 3, top + ROW / 2, "left", "#fff");
    }
    i = next;
  }
  pen.globalAlpha = 1;
  if (!brush.picked || brush.picked.track !== track || places[countBelow(places, brush.picked.place)] !== brush.picked.place) return;
  const [left, right] = track.spanOf(brush.picked.place).map(time => Math.min(Math.max(brush.x(time), 0), brush.right + 9));
  pen.strokeStyle = brush.colours.ink;
  pen.lineWidth = 2;
  pen.strokeRect(left - 1, top + 1, right - left + 2, ROW - 3);
}

/** @param {Track} track @returns {Lane[]} */
export const sliceLanes = track => track.lanes.map(({id, rows}) => ({
  track, id, height: rows.length * ROW + 3,
  label: {kernels: `stream ${id}`, collectives: "collectives", device_marks: `stream ${id}: marks`,
    operators: `thread ${id}: ops`}[track.name] || `thread ${id}: ${track.name}`,
  paint(brush) {
    if (track.complete) {
      hatch(brush, -Infinity, track.complete[0], rows.length * ROW - 1);
      hatch(brush, track.complete[1], Infinity, rows.length * ROW - 1);
    }
    rows.forEach((row, depth) => paintRow(brush, track, row, depth * ROW));
  },
  hit(time, y, pixel) {
    const row = rows[Math.floor(y / ROW)];
    if (!row) return null;
    const {starts, ends} = row.sequence, after = countBelow(ends, time);
    /** @param {number} i */
    const distance = i => i in starts ? Math.max(starts[i] - time, time - ends[i]) : Infinity;
    const nearest = distance(after - 1) < distance(after) ? after - 1 : after, place = row.places[nearest];
    if (distance(nearest) > 2 * pixel) return null;
    return {track, place, text: `${track.subject(place).name}: ${microseconds(track.ends[place] - track.starts[place])}`};
  },
}));

/**
 * Null before its first sample, after its last, and where a window leaves some out.
 * @param {import("device.js").Curve} curve @param {number} time
 */
function valueAt({times, values}, time) {
  return time < times[0] || time > times[times.length - 1] ? null : values[countBelow(times, time + 0.5) - 1];
}

/** @param {import("device.js").Curve} curve @param {number | null} value */
export const withUnit = (curve, value) => value === null ? "no sample" : `${formatNumber(value)} ${curve.unit}`.trim();

/** @param {import("device.js").Curve} curve @returns {Lane} */
export function curveLane(curve) {
  const {times, values} = curve, peak = Number(values[curve.peak]);
  const TOP = 18, BOTTOM = values.every(value => value === peak) ? 28 : 76;
  /** @param {number} value */
  const y = value => BOTTOM - Math.max(0, value) / (peak > 0 ? peak : 1) * (BOTTOM - TOP);
  return {
    label: "counter", height: BOTTOM + 3,
    paint(brush) {
      const {pen} = brush, end = Math.min(times.length, countBelow(times, brush.timeAt(brush.right)) + 1);
      /** @param {number} i */
      const x = i => Math.min(Math.max(brush.x(times[i]), 0), brush.right + 9);
      write(brush, `${curve.name}; peak ${withUnit(curve, peak)}`, brush.left + 2, 9);
      pen.fillStyle = brush.colours.line;
      pen.fillRect(brush.left, BOTTOM, brush.right - brush.left, 1);
      pen.fillStyle = COLOURS[4];
      for (let i = Math.max(0, countBelow(times, brush.timeAt(brush.left)) - 1); i < end; i++) {
        const value = values[i], next = values[i + 1];
        if (value === null) continue;
        const width = typeof next === "number" ? x(i + 1) - x(i) : 0, rise = typeof next === "number" ? y(next) - y(value) : 0;
        pen.fillRect(x(i), y(value) - 1, Math.max(width, 2), 2);
        pen.fillRect(x(i) + width, y(value), 1, rise);
      }
    },
    hit: time => ({text: `${curve.name}: ${withUnit(curve, valueAt(curve, time))}`}),
  };
}
