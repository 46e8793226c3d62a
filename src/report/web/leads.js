// Where on the timeline a table's row leads.
import {lookAtCurve, lookAtSlice, lookAtSpan, lookAtStep, selectionOn} from "attention.js";
import {SUBJECTS, spanOfGap, testOf} from "narrowing.js";

/** @typedef {import("device.js").Timeline} Timeline */
/** @typedef {import("track.js").Entry} Entry */

/**
 * The longest run, within the selection if one is there. The others of its kind stand out.
 * @param {Timeline} timeline @param {string} name of a track @param {Entry} wanted
 */
function lookAtLongest(timeline, name, wanted) {
  const track = timeline.track(name), selection = selectionOn(timeline);
  if (!track) return false;
  const matches = track.matching(wanted), isInside = selection ? testOf(track, selection, timeline.steps) : () => true;
  let place = track.longest(i => matches[track.subjectOf[i]] && isInside(i));
  if (place < 0) place = track.longest(i => matches[track.subjectOf[i]]);
  if (place >= 0) lookAtSlice(track, place, {find: [name, track.subjectOf[place], ...Object.keys(wanted)].join(":")});
  return place >= 0;
}

/**
 * The longest kernel that has this module or line as its own.
 * @param {Timeline} timeline @param {string} key @param {(value: string) => boolean} isWanted
 */
function lookAtLaunched(timeline, key, isWanted) {
  const track = timeline.track("kernels"), runs = track && track.runs;
  if (!track || !runs) return false;
  const column = runs.keys.indexOf(key), places = new Set(runs.rows.filter(row => isWanted(String(row[column]))).map(row => row[0]));
  if (places.size) lookAtSlice(track, track.longest(i => places.has(i)));
  return places.size > 0;
}

/** @template T @param {T | undefined} place @param {(place: T) => void} look */
function lookIfThere(place, look) {
  if (place) look(place);
  return Boolean(place);
}

/** @type {Record<string, (timeline: Timeline, row: Entry) => boolean>} False if the page does not have the place. */
export const LEADS = {
  ...Object.fromEntries(Object.entries(SUBJECTS).map(([table, {track, keys}]) => [table,
    /** @param {Timeline} timeline @param {Entry} row */
    (timeline, row) => lookAtLongest(timeline, track, Object.fromEntries(Object.entries(keys).map(
      ([key, own]) => [own, own === "type" && row[key] === "N/A" ? null : row[key]])))])),
  steps: (timeline, {step}) => lookIfThere(timeline.step(step), lookAtStep),
  peak_share: (timeline, {step}) => step === null ? lookIfThere(timeline.work, lookAtSpan) : lookIfThere(timeline.step(step), lookAtStep),
  gaps: (_, gap) => lookIfThere(spanOfGap(gap), lookAtSpan),
  sequences: (_, row) => lookIfThere(spanOfGap({offset_us: row.offset_us, duration_us: row.span_us}), lookAtSpan),
  efficiency: (timeline, {name, shape, types}) => lookAtLongest(timeline, "kernels", {type: name, shape, types}),
  framework_ops: (timeline, {name}) => lookAtLongest(timeline, "operators", {name}),
  memory_holders: (timeline, {name}) => lookAtLongest(timeline, "operators", {name}) ||
    lookIfThere(timeline.curves.find(curve => curve.is_memory), curve => lookAtCurve(timeline, curve)),
  ranges: (timeline, {name}) => lookAtLongest(timeline, "marks", {name}) || lookAtLongest(timeline, "operators", {name}),
  modules: (timeline, {name}) => lookAtLaunched(timeline, "module", module => module === name),
  module_types: (timeline, {name}) => lookAtLaunched(timeline, "module", module => module.replace(/_\d+$/, "") === name),
  lines: (timeline, {name}) => lookAtLaunched(timeline, "line", line => line === name),
  memory: (timeline, {pool}) => lookIfThere(timeline.curves.find(curve => curve.group === `${pool} memory`) ||
    timeline.curves.find(curve => curve.name === "npu_memory app: total"), curve => lookAtCurve(timeline, curve)),
  counters: (timeline, {name}) => lookIfThere(timeline.curves.find(curve => curve.name === name), curve => lookAtCurve(timeline, curve)),
};
