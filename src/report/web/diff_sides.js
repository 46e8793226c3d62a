// The top of the page of `diff`: what each side is, its figure, and the change.
import {signedPercent} from "beside.js";
import {COLOURS, element, facts, hint} from "dom.js";
import {formatFixed, formatNumber, formatSigned} from "numbers.js";
import {classOfChange} from "table.js";

/** @typedef {import("beside.js").Entry} Entry */
/** @typedef {{sides: Entry[], worst: Entry, metric: string, gate: string | null, caveats: string[], warnings: string[]}} Sides */

/** @type {Record<string, string>} */
const SOURCES = {framework: "the framework's steps", marks: "the program's marks", device: "marks in the device's time",
  inferred: "inferred from repeating kernels"};

/**
 * Where a side's steps came from, in words.
 * @param {Entry} pair @param {string} side
 */
export function sourceOfSteps(pair, side) {
  const source = pair[`${side}_step_source`];
  if (source) return source.split(" and ").map(/** @param {string} name */ name => SOURCES[name] || name).join(" and ");
  return pair[`${side}_steps`] ? "not recorded" : "none";
}

/** @param {Sides} view */
function markVerdict({gate, caveats, warnings}) {
  const verdict = /** @type {HTMLElement} */ (document.querySelector(".verdict"));
  const cautions = new Set([...caveats, ...warnings.map(warning => `Warning: ${warning}.`)]);
  if (gate) verdict.dataset.gate = gate;
  for (const line of verdict.children) line.classList.toggle("left-out", cautions.has(String(line.textContent)));
}

/** @param {HTMLElement} card @param {[string, string | number | null][]} entries */
const knownFacts = (card, entries) => facts(card, entries.flatMap(([name, value]) => value === null ? [] :
  [[name, typeof value === "number" ? formatNumber(value) : value]]));

/** @param {HTMLElement} section @param {Sides} view */
export function drawSides(section, view) {
  const {worst, metric} = view, isOfTuning = metric === "duration_us";
  markVerdict(view);
  hint(section, (isOfTuning ? "The operators' durations, added up" : worst.per === "step" ? "Mean time of a step"
    : worst.per === "iteration" ? "Mean kernel time of an iteration" : "Total kernel time") +
    (worst.label && view.sides.some(side => side.captures > 1) ? `, for ${worst.label}, which is the worst pair.` : "."));
  const cards = element(section, "div", {class: "sides"});
  view.sides.forEach(({side, path, input, captures, chip, window}, i) => {
    const card = element(cards, "div", {"data-name": side, style: `border-color:${COLOURS[i]}`}), steps = worst[`${side}_steps`];
    element(card, "h3", {}, side === "base" ? "Base" : "New");
    element(card, "p", {class: "figure"}, `${formatFixed(worst[`${side}_us`], 3)} us`);
    knownFacts(card, [["input", input], ["captures", captures], ["chip", chip], ["window", window], ["steps", steps || null],
      ["set aside", worst[`${side}_set_aside`] || null], ["source of steps", isOfTuning ? null : sourceOfSteps(worst, side)]]);
    knownFacts(card, [["path", path]]);
  });
  const card = element(cards, "div", {"data-name": "change"});
  element(card, "h3", {}, "Change");
  const mayBeNoise = worst.low_percent !== null && worst.low_percent <= 0 && worst.high_percent >= 0;
  element(card, "p", {class: `figure ${mayBeNoise ? "" : classOfChange(worst.change_us)}`}, signedPercent(worst.change_percent));
  knownFacts(card, [["time", `${formatSigned(worst.change_us, 3)} us`], ["gate", view.gate], ["95% interval",
    worst.low_percent === null ? null : `${signedPercent(worst.low_percent)} to ${signedPercent(worst.high_percent)}`]]);
  if (mayBeNoise) hint(card, "The interval includes 0, so these runs do not show a change.");
}
