// The slices of one kind, such as kernels or calls, and their lanes.
import {Sequence, countBelow} from "spans.js";

/** @typedef {import("table.js").Table} Table */
/** @typedef {Record<string, import("table.js").Cell>} Entry a table's row by its keys */
/** @typedef {{places: Uint32Array, sequence: Sequence}} Row slices that follow each other */
/** @typedef {{id: number, count: number, rows: Row[]}} Lane */

/** Slices that are nested deeper share the last row. */
export const MOST_ROWS = 24;
/** Kernels of one stream may overlap by this many nanoseconds, as the device logs them. */
const SLACK = 1000;

/** @param {Table} table @param {import("table.js").Row} row @returns {Entry} */
export const entryOf = (table, row) => Object.fromEntries(table.keys.map((key, i) => [key, row[i]]));

/** @param {import("packed.js").Pack} pack @param {any} data with a pause and a length for each */
export function unpackTimes(pack, data) {
  const starts = pack.numbers(data.pause), ends = pack.numbers(data.length);
  for (let i = 0, end = 0; i < starts.length; i++) ends[i] = end = (starts[i] += end) + ends[i];
  return {starts, ends};
}

export class Track {
  /** @param {import("packed.js").Pack} pack @param {any} data as pack_track wrote it */
  constructor(pack, data) {
    const {starts, ends} = unpackTimes(pack, data);
    this.pack = pack;
    this.data = data;
    /** @type {string} */
    this.name = data.name;
    this.isHost = ["marks", "operators", "calls"].includes(this.name);
    /** @type {import("spans.js").Span | null} Where the page has every slice; null if it has them all. */
    this.complete = data.complete;
    this.starts = starts;
    this.ends = ends;
    this.subjectOf = pack.numbers(data.subject);
    this.laneOf = pack.numbers(data.lane);
    /** @type {Entry[]} */
    this.subjects = data.subjects.rows.map(/** @param {any} row */ row => entryOf(data.subjects, row));
    this.isTooDeep = false;
    this.lanes = this.layOut();
    /** @type {{steps?: Float64Array, runs?: Table}} */
    this.unpacked = {};
  }

  /** For each slice, a place among the timeline's steps, or -1. */
  get stepOf() {
    return this.unpacked.steps || (this.unpacked.steps = this.pack.numbers(this.data.step));
  }

  /**
   * The launchers and counters of the slices that have them on the page.
   * @returns {Table | undefined}
   */
  get runs() {
    return this.unpacked.runs || (this.data.runs && (this.unpacked.runs = this.pack.json(this.data.runs)));
  }

  /** Each slice goes into the first row of its lane that is free, so that callees lie below callers. */
  layOut() {
    const {starts, ends, laneOf} = this, slack = this.name === "kernels" ? SLACK : 0;
    /** @type {Map<number, number[]>} */
    const rowsOfLane = new Map(), rowOf = new Uint32Array(starts.length);
    /** @type {number[]} */
    const counts = [], reached = /** @type {number[]} */ ([]);
    for (let i = 0, rows = counts, lane = -1; i < starts.length; i++) {
      if (laneOf[i] !== lane) rowsOfLane.set(lane = laneOf[i], rows = rowsOfLane.get(lane) || []);
      let depth = 0;
      while (depth < rows.length && (starts[i] + slack < reached[rows[depth]] || ends[i] < reached[rows[depth]])) depth++;
      if (depth === MOST_ROWS) {
        this.isTooDeep = true;
        depth--;
      }
      if (depth === rows.length) rows.push(counts.push(0) - 1);
      counts[rowOf[i] = rows[depth]]++;
      reached[rows[depth]] = ends[i];
    }
    const filled = counts.map(count =>
      ({count: 0, places: new Uint32Array(count), starts: new Float64Array(count), ends: new Float64Array(count)}));
    for (let i = 0; i < starts.length; i++) {
      const row = filled[rowOf[i]], place = row.count++;
      row.places[place] = i;
      row.starts[place] = starts[i];
      row.ends[place] = place ? Math.max(ends[i], row.ends[place - 1]) : ends[i];
    }
    /** @type {Lane[]} */
    const lanes = [...rowsOfLane].map(([id, rows]) => ({id, count: rows.reduce((sum, row) => sum + counts[row], 0),
      rows: rows.map(row => ({places: filled[row].places, sequence: new Sequence(filled[row].starts, filled[row].ends)}))}));
    return lanes.sort((a, b) => b.count - a.count || a.id - b.id);
  }

  /** @param {number} place @returns {import("spans.js").Span} */
  spanOf(place) {
    return [this.starts[place], this.ends[place]];
  }

  /** @param {number} place */
  subject(place) {
    return this.subjects[this.subjectOf[place]];
  }

  /**
   * Whether the page has every slice that starts in the span.
   * @param {import("spans.js").Span} span
   */
  isCompleteIn([from, to]) {
    return !this.complete || (from >= this.complete[0] && to <= this.complete[1]);
  }

  /**
   * For each subject, whether it has all of those values.
   * @param {Entry} wanted
   */
  matching(wanted) {
    const pairs = Object.entries(wanted);
    return this.subjects.map(subject => pairs.every(([key, value]) => subject[key] === value));
  }

  /**
   * Its place, or -1.
   * @param {(place: number) => boolean} isWanted
   */
  longest(isWanted) {
    const {starts, ends} = this;
    let best = -1;
    for (let i = 0; i < starts.length; i++) {
      if ((best < 0 || ends[i] - starts[i] > ends[best] - starts[best]) && isWanted(i)) best = i;
    }
    return best;
  }

  /**
   * The place of the slice of that name that starts then, or -1.
   * @param {string} name @param {number} start
   */
  find(name, start) {
    for (let i = countBelow(this.starts, start); this.starts[i] === start; i++) if (this.subject(i).name === name) return i;
    return -1;
  }
}
