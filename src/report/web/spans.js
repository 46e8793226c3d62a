// Spans of time, in nanoseconds from the start of a capture, as --time counts.
import {formatFixed} from "numbers.js";

/** @typedef {[number, number]} Span */

/**
 * How many of the sorted values are less than this one.
 * @param {ArrayLike<number>} values @param {number} value
 */
export function countBelow(values, value) {
  let low = 0, high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Spans that follow each other, each of which may be partly empty. */
export class Sequence {
  /** @param {Float64Array} starts @param {Float64Array} ends @param {Float64Array} [empty] */
  constructor(starts, ends, empty) {
    this.starts = starts;
    this.ends = ends;
    this.sums = new Float64Array(starts.length + 1);
    for (let i = 0; i < starts.length; i++) this.sums[i + 1] = this.sums[i] + ends[i] - starts[i] - (empty ? empty[i] : 0);
  }

  /**
   * How much time they fill before that moment.
   * @param {number} time
   */
  filledBefore(time) {
    const i = countBelow(this.ends, time);
    if (i === this.starts.length || time <= this.starts[i]) return this.sums[i];
    return this.sums[i] + (this.sums[i + 1] - this.sums[i]) * (time - this.starts[i]) / (this.ends[i] - this.starts[i]);
  }
}

/**
 * With a margin of so many of its lengths on each side.
 * @param {Span} span @param {number} lengths @returns {Span}
 */
export function around([from, to], lengths) {
  const margin = Math.max(to - from, 1000) * lengths;
  return [from - margin, to + margin];
}

/**
 * As --time and the URL take it.
 * @param {Span} span
 */
export const spanText = span => span.map(time => (Math.max(time, 0) / 1000).toFixed(3)).join("-");

/** @param {string} text @returns {Span | null} */
export function parseSpan(text) {
  const [from, to] = text.replace(/us/g, "").split("-").map(part => Math.round(parseFloat(part) * 1000));
  return from < to && Number.isFinite(to) ? [from, to] : null;
}

/** @param {number} nanoseconds */
export const microseconds = nanoseconds => `${formatFixed(nanoseconds / 1000, 3)} us`;

/**
 * In the unit that suits it.
 * @param {number} nanoseconds
 */
export const roughly = nanoseconds => nanoseconds < 1e6 ? microseconds(nanoseconds) : `${formatFixed(nanoseconds / 1e6, 3)} ms`;
