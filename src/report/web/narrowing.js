// A device's tables for one step or a stretch of time, worked out from its slices as `summary` would.
import {countBelow} from "spans.js";
import {entryOf} from "track.js";

/** @typedef {import("table.js").Table} Table */
/** @typedef {import("track.js").Track} Track */
/** @typedef {import("attention.js").Selection} Selection */

/** @type {Record<string, {track: string, keys: Record<string, string>}>} For each table, its keys among the track's subjects. */
export const SUBJECTS = {
  top_ops: {track: "kernels", keys: {name: "name", core: "core"}},
  top_types: {track: "kernels", keys: {name: "type", core: "core"}},
  top_shapes: {track: "kernels", keys: {name: "name", shape: "shape", core: "core"}},
  top_collectives: {track: "collectives", keys: {name: "name"}},
  top_apis: {track: "calls", keys: {name: "name", level: "level"}},
};

/**
 * Work counts where it starts, or in the step that launched it. Calls count if they overlap.
 * @param {Track} track @param {Selection} selection @param {import("device.js").Step[]} steps
 */
export function testOf(track, {span: [from, to], step}, steps) {
  const {starts, ends} = track, place = step ? steps.indexOf(step) : -1;
  if (track.isHost) return /** @param {number} i */ i => starts[i] < to && (ends[i] > from || starts[i] >= from);
  if (!step) return /** @param {number} i */ i => starts[i] >= from && starts[i] < to;
  const {stepOf} = track;
  return /** @param {number} i */ i => stepOf[i] === place;
}

/** @param {Float64Array} sorted @param {number} share */
function quantile(sorted, share) {
  const place = share * (sorted.length - 1), below = Math.floor(place);
  return sorted[below] + (sorted[Math.ceil(place)] - sorted[below]) * (place - below);
}

/** @param {Table} table @param {Track} track @param {Selection} selection @param {(place: number) => boolean} isInside @returns {Table} */
function rank(table, track, selection, isInside) {
  const keys = Object.entries(SUBJECTS[table.name].keys);
  /** @type {Map<string, {entry: import("track.js").Entry, times: number[]}>} */
  const groups = new Map();
  const groupOfSubject = track.subjects.map(subject => {
    const entry = Object.fromEntries(keys.map(([key, own]) => [key, own === "type" ? subject.type || "N/A" : subject[own]]));
    const identity = JSON.stringify(entry), group = groups.get(identity) || {entry, times: []};
    groups.set(identity, group);
    return subject.part_of ? null : group;
  });
  const end = selection.step ? track.starts.length : countBelow(track.starts, selection.span[1]);
  for (let i = 0; i < end; i++) {
    const group = groupOfSubject[track.subjectOf[i]];
    if (group && isInside(i)) group.times.push(track.ends[i] - track.starts[i]);
  }
  const entries = [...groups.values()].filter(group => group.times.length).map(({entry, times}) => {
    const sorted = Float64Array.from(times).sort(), total = times.reduce((a, b) => a + b) / 1000;
    return {...entry, count: times.length, total_us: total, share_percent: 0, mean_us: total / times.length,
      median_us: quantile(sorted, 0.5) / 1000, p95_us: quantile(sorted, 0.95) / 1000, max_us: sorted[sorted.length - 1] / 1000};
  }).sort((a, b) => b.total_us - a.total_us);
  const whole = entries.reduce((sum, entry) => sum + entry.total_us, 0);
  for (const entry of entries) entry.share_percent = whole ? 100 * entry.total_us / whole : 0;
  const kept = [...table.keys.keys()].filter(i => table.keys[i] in (entries[0] || {name: ""}));
  /** @template T @param {T[]} all */
  const some = all => kept.map(i => all[i]);
  return {...table, keys: some(table.keys), columns: some(table.columns), decimals: some(table.decimals), total_rows: entries.length,
    rows: entries.map(entry => some(table.keys).map(key => /** @type {import("track.js").Entry} */ (entry)[key]))};
}

/** @param {import("track.js").Entry} gap @returns {import("spans.js").Span} */
export function spanOfGap(gap) {
  const start = Math.round(Number(gap.offset_us) * 1000);
  return [start, start + Math.round(Number(gap.duration_us) * 1000)];
}

/**
 * @param {Table} table @param {import("device.js").Timeline} timeline @param {Selection} selection
 * @returns {{table: Table, how: string} | {why: string}}
 */
export function narrow(table, timeline, selection) {
  const {span: [from, to], step} = selection, track = SUBJECTS[table.name] && timeline.track(SUBJECTS[table.name].track);
  if (table.name === "gaps") {
    const rows = table.rows.filter(row => spanOfGap(entryOf(table, row))[0] < to && spanOfGap(entryOf(table, row))[1] > from);
    const isPart = table.is_excerpt || table.rows.length < table.total_rows;
    return {table: {...table, rows, total_rows: rows.length, is_excerpt: false},
      how: isPart ? `those of the ${table.rows.length} longest gaps that overlap` : "the gaps that overlap"};
  }
  if (!track) return {why: "the page cannot work this table out"};
  const needed = step && step.work && !track.isHost ? step.work : selection.span;
  if (!track.isCompleteIn(needed)) return {why: `some of these ${track.name} are left out for size`};
  return {table: rank(table, track, selection, testOf(track, selection, timeline.steps)),
    how: track.isHost ? "the calls that overlap" : step ? "the work of" : "what starts in"};
}
