// The devices of a report. Each is unpacked when it is first chosen.
import {page} from "frame.js";
import {Pack} from "packed.js";
import {Sequence} from "spans.js";
import {stateOf} from "state.js";
import {Track, unpackTimes} from "track.js";

/** @typedef {import("spans.js").Span} Span */
/** @typedef {{number: number, span: Span | null, work: Span | null}} Step */
/**
 * @typedef {object} Listed a device as add_devices in pipeline/report.c lists it
 * @property {string} label
 * @property {number | null} rank
 * @property {number | null} device
 * @property {boolean} is_slow
 * @property {string} path
 * @property {string} argument what a command must read, quoted for a shell
 * @property {string | null} host
 * @property {string | null} chip
 * @property {string} packed
 */
/**
 * @typedef {object} Curve
 * @property {string} group
 * @property {string} name
 * @property {string} unit
 * @property {boolean} is_total
 * @property {boolean} is_memory
 * @property {number} samples
 * @property {boolean} is_thinned
 * @property {number[]} times
 * @property {(number | null)[]} values each lasts until the next; null where a window leaves samples out
 * @property {number} peak a place among them
 */

/** @type {{devices: Listed[], options: string, window: string, is_job: boolean}} */
export const listing = /** @type {any} */ (page.views.find(view => view.type === "device")) || {devices: []};

/** @param {any} data as put_curve wrote it @returns {Curve} */
function readCurve(data) {
  /** @type {number[]} */
  const points = data.points, values = points.filter((_, i) => i % 2);
  const peak = values.reduce((best, value, i) => value !== null && value > values[best] ? i : best, 0);
  return {...data, times: points.filter((_, i) => i % 2 === 0), values, peak};
}

export class Timeline {
  /** @param {Pack} pack @param {any} data as pack_timeline wrote it */
  constructor(pack, data) {
    this.data = data;
    /** @type {Span} */
    this.extent = data.extent;
    /** @type {Span} */
    this.work = data.work || data.extent;
    /** @type {Step[]} */
    this.steps = data.steps;
    /** @type {Track[]} */
    this.tracks = data.tracks.map(/** @param {any} track */ track => new Track(pack, track));
    /** @type {Sequence[]} In the order of enum band. */
    this.bands = data.bands.map(/** @param {any} band */ band => {
      const {starts, ends} = unpackTimes(pack, band);
      return new Sequence(starts, ends, pack.numbers(band.empty));
    });
    /** @type {Curve[]} */
    this.curves = data.curves.map(readCurve);
  }

  /** @param {string} name */
  track(name) {
    return this.tracks.find(track => track.name === name);
  }

  /** @param {string | number | null} number */
  step(number) {
    return this.steps.find(step => String(step.number) === String(number));
  }
}

export class Device {
  /** @param {Listed} listed @param {Pack} pack */
  constructor(listed, pack) {
    this.listed = listed;
    /** @type {string[]} */
    this.verdict = pack.data.verdict;
    /** @type {(import("table.js").Table & {note: string | null})[]} */
    this.tables = pack.data.tables;
    this.timeline = pack.data.timeline ? new Timeline(pack, pack.data.timeline) : null;
  }

  /**
   * A command on this device's input.
   * @param {string} name @param {string} rest @param {string} [window] in place of the page's
   */
  command(name, rest, window) {
    return `msprof-parse ${name} ${this.listed.argument}${listing.options}${window ? ` ${window}` : listing.window} ${rest}`.trim();
  }

  /**
   * Its first row by key, or none.
   * @param {string} name @param {string} key
   */
  firstCell(name, key) {
    const table = this.tables.find(each => each.name === name);
    return table && table.rows.length ? table.rows[0][table.keys.indexOf(key)] : null;
  }
}

/** @type {Map<Listed, Promise<Device>>} */
const opened = new Map();

/** @param {Listed} listed */
export function openDevice(listed) {
  const device = opened.get(listed) || Pack.open(listed.packed).then(pack => new Device(listed, pack));
  opened.set(listed, device);
  return device;
}

/**
 * The one that the URL names under that key.
 * @param {string} key @returns {Listed | undefined}
 */
export const listedAs = key => listing.devices.find(each => each.label && each.label === stateOf(key));

/** Unless the URL says otherwise, the first slow rank, or else the first. */
export const chosen = () => listedAs("device") || listing.devices.find(each => each.is_slow) || listing.devices[0];

/**
 * The changes of state that choose it. What was selected belongs to the last one.
 * @param {Listed} listed
 */
export const choosing = listed =>
  ({device: listed.label, view: "", select: "", slice: "", find: "", ...stateOf("beside") === listed.label && {beside: ""}});
