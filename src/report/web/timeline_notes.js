// What a timeline leaves out or adjusts, in words.
import {hint, leftOut} from "dom.js";
import {formatNumber} from "numbers.js";
import {roughly, spanText} from "spans.js";
import {MOST_ROWS} from "track.js";

/** @type {Record<string, string>} */
const NOUNS = {operators: "framework operators", calls: "API calls", device_marks: "marks on streams"};

/**
 * @param {HTMLElement} holder @param {import("device.js").Device} device @param {import("device.js").Timeline} timeline
 * @param {string} window the option for what is in view @param {string} whose begins each note
 */
export function noteOmissions(holder, device, {data, tracks, steps, curves, bands}, window, whose) {
  /** @type {string[]} */
  const omitted = [];
  for (const {name, starts, complete, data: {total, shortest, described}, isTooDeep} of tracks) {
    const noun = NOUNS[name] || name;
    if (complete) {
      omitted.push(`${formatNumber(total - starts.length)} of ${formatNumber(total)} ${noun} ` +
        `(those under ${roughly(shortest)}, outside ${spanText(complete)} us; their lanes are hatched there)`);
    }
    if (described < starts.length) omitted.push(`the launchers and counters of all but ${formatNumber(described)} ${noun}`);
    if (isTooDeep) omitted.push(`the nesting of ${noun} below ${MOST_ROWS} rows`);
  }
  if (data.bands_merged) omitted.push(`the band's detail under ${roughly(data.bands_merged)}, except near the middle`);
  if (steps.length < data.total_steps) omitted.push(`all but the first ${formatNumber(steps.length)} of ${formatNumber(data.total_steps)} steps`);
  if (curves.some(curve => curve.is_thinned)) omitted.push("samples between the highs and lows of long counters");
  if (omitted.length) {
    leftOut(holder, `${whose}Left out for size: ${omitted.join("; ")}. A page of less time has more: zoom in, and the command follows.`,
      device.command("report", "--html part.html", window));
  }
  if (curves.length < data.total_curves) {
    leftOut(holder, `${whose}The page has ${formatNumber(curves.length)} of ${formatNumber(data.total_curves)} counters.`,
      device.command("export", "-o all --perfetto"));
  }
  if (!bands.length) hint(holder, `${whose}No task of the device is recorded, so it is unknown when it was idle.`);
  if (data.clock_offset && tracks.some(track => track.isHost)) {
    hint(holder, `${whose}The host's lanes are moved by an estimated ${roughly(data.clock_offset)}, onto the device's clock.`);
  }
}
