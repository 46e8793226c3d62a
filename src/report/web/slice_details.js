// What is known of the slice that was picked on the timeline.
import {button, element, facts, hint, leftOut} from "dom.js";
import {around, microseconds, spanText} from "spans.js";
import {formatCell} from "table.js";
import {entryOf} from "track.js";

/** @typedef {import("track.js").Track} Track */

/** @type {Record<string, string>} */
const HEADINGS = {shape: "input shapes", types: "input types", formats: "input formats", output_shape: "output shapes",
  operator: "launched by"};

/**
 * Its known cells, but for those shown in other ways, and the counters of a kind of core that it did not use.
 * @param {import("table.js").Table} table @param {import("table.js").Row} row
 */
function factsOf(table, row) {
  const unused = ["aic_", "aiv_"].filter(core => table.keys.every((key, i) => !key.startsWith(core) || !row[i]));
  return table.keys.flatMap((key, i) => row[i] === null || /^(name|slice)$|_offset_us$/.test(key) || unused.includes(key.slice(0, 4)) ? []
    : [/** @type {[string, string]} */ ([HEADINGS[key] || table.columns[i], formatCell(table, row[i], i)])]);
}

/**
 * @param {HTMLElement} holder @param {import("device.js").Device} device @param {Track} track @param {number} place
 * @param {(track: Track, place: number) => void} pick @param {(direction: number) => void} pickAlike
 */
export function describeSlice(holder, device, track, place, pick, pickAlike) {
  const timeline = /** @type {import("device.js").Timeline} */ (device.timeline), [start, end] = track.spanOf(place);
  const step = timeline.steps[track.stepOf[place]], {subjects} = track.data, {runs} = track;
  const run = runs && runs.rows.find(row => row[0] === place);
  element(holder, "h3", {}, String(track.subject(place).name));
  const controls = element(holder, "div", {class: "controls"});
  button(controls, "Previous of this name", () => pickAlike(-1), {id: "previous-alike"});
  button(controls, "Next of this name", () => pickAlike(1), {id: "next-alike"});
  /** @type {[string, string][]} */
  const own = [["start", microseconds(start)], ["duration", microseconds(end - start)]];
  if (track.name !== "collectives") own.push([track.isHost ? "thread" : "stream", String(track.laneOf[place])]);
  if (step) own.push(["step", String(step.number)]);
  facts(holder, [...own, ...factsOf(subjects, subjects.rows[track.subjectOf[place]])]);
  if (!runs) return;
  if (!run) {
    leftOut(holder, "Its launcher and counters are left out for size.",
      device.command("report", "--html part.html", `--time ${spanText(around([start, end], 100))}`));
    return;
  }
  const entry = entryOf(runs, run);
  facts(holder, factsOf(runs, run));
  for (const [kind, name] of [["operator", "operators"], ["call", "calls"]]) {
    const host = timeline.track(name);
    const at = host ? host.find(String(entry[kind]), Math.round(Number(entry[`${kind}_offset_us`]) * 1000)) : -1;
    if (host && at >= 0) button(controls, `Show its ${kind}`, () => pick(host, at));
  }
  const lacks = [entry.call === null && "launch", entry.operator === null && "framework operator",
    ...track.name === "kernels" ? [track.subject(place).shape === null && "shapes",
      run.slice(runs.keys.indexOf("line") + 1).every(value => !value) && "counters"] : []].filter(Boolean);
  if (lacks.length) hint(holder, `Not recorded: ${lacks.join(", ")}.`);
}
