// What the reader looks at on the timeline: the time in view, and what is selected. Views that follow it listen here.
import {scrollToSection} from "frame.js";
import {around, parseSpan, spanText} from "spans.js";
import {setState, stateOf} from "state.js";

/** @typedef {import("spans.js").Span} Span */
/** @typedef {import("device.js").Timeline} Timeline */
/** @typedef {import("track.js").Track} Track */
/** @typedef {{span: Span, step?: import("device.js").Step, option: string}} Selection with the option of a command that selects it */

/** @type {Map<string, () => void>} */
const listeners = new Map();

/**
 * A view that is drawn anew replaces its listener.
 * @param {string} name @param {() => void} listener
 */
export const follow = (name, listener) => listeners.set(name, listener);

/** @param {Record<string, string>} changes @param {boolean} [isJump] */
export function attend(changes, isJump = false) {
  setState(changes, isJump);
  for (const listener of listeners.values()) listener();
}

/**
 * The step or the stretch of time that narrows the tables.
 * @param {Timeline} timeline @returns {Selection | null}
 */
export function selectionOn(timeline) {
  const step = timeline.step(stateOf("step")), span = parseSpan(stateOf("select"));
  if (step && step.span) return {span: step.span, step, option: `--step ${step.number}`};
  return span && {span, option: `--time ${spanText(span)}`};
}

/**
 * Brings the timeline onto the screen, with that span in view.
 * @param {Span} span @param {Record<string, string>} [changes]
 */
export function lookAt(span, changes = {}) {
  attend({view: spanText(span), at: "timeline", slice: "", find: "", mark: "", ...changes}, true);
  scrollToSection("timeline");
}

/**
 * The changes of state that mark a span, and leave the tables as they are.
 * @param {Span} span
 */
export const marking = span => ({view: spanText(around(span, 0.5)), mark: spanText(span), at: "timeline", slice: "", find: ""});

/** @param {Span} span */
export const lookAtSpan = span => lookAt(span, marking(span));

/** @param {Track} track @param {number} place @param {Record<string, string>} [changes] */
export const lookAtSlice = (track, place, changes = {}) =>
  lookAt(around(track.spanOf(place), 4), {slice: `${track.name}:${place}`, ...changes});

/** @param {import("device.js").Step} step */
export function lookAtStep(step) {
  if (step.span) lookAt(around(step.span, 0.03), {step: String(step.number), select: ""});
}

/**
 * A counter's peak, or another moment of it.
 * @param {Timeline} timeline @param {import("device.js").Curve} curve
 */
export function lookAtCurve(timeline, curve, time = curve.times[curve.peak]) {
  const reach = (timeline.extent[1] - timeline.extent[0]) / 8;
  lookAt([time - reach, time + reach], {counter: curve.name, mark: spanText([time, time + 1])});
}
