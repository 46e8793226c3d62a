// The timeline of the chosen device, and of another below it.
import {attend, follow, selectionOn} from "attention.js";
import {chosen, listedAs, listing, openDevice} from "device.js";
import {button, chooser, element, hint, legend} from "dom.js";
import {HELP, followKeys, followPointer} from "gestures.js";
import {BAND_COLOURS, BAND_NAMES, axisLane, bandLane, curveLane, sliceLanes, stepLane} from "lanes.js";
import {describeSlice} from "slice_details.js";
import {around, countBelow, microseconds, parseSpan, roughly, spanText} from "spans.js";
import {goTo, setState, stateOf} from "state.js";
import {Strip} from "strip.js";
import {noteOmissions} from "timeline_notes.js";

/** @typedef {import("spans.js").Span} Span */
/** @typedef {import("track.js").Track} Track */
/** @typedef {import("device.js").Timeline} Timeline */
/**
 * @typedef {object} Pane
 * @property {import("device.js").Device} device
 * @property {Timeline} timeline
 * @property {number} shift from its times to those of the first pane
 * @property {string} prefix of its slices in the URL
 * @property {Strip[]} strips
 */

const SHORTEST_VIEW = 100, SAVE_AFTER_MS = 200;

/** @param {Span} span @param {number} by @returns {Span} */
const moved = ([from, to], by) => [from + by, to + by];

/**
 * Ranks that worked at once keep their clocks. Others start together.
 * @param {Timeline} first @param {Timeline} second
 */
function align(first, second) {
  const apart = (second.data.origin_seconds - first.data.origin_seconds) * 1e9 +
    second.data.origin_nanoseconds - first.data.origin_nanoseconds;
  const [from, to] = moved(second.work, apart), byClock = listing.is_job && from < first.work[1] && to > first.work[0];
  return byClock ? {shift: apart, how: "by the time of day, so hosts differ by as much as their clocks"}
    : {shift: first.work[0] - second.work[0], how: "so that their work starts together"};
}

/**
 * The one that the URL names, or else the most telling.
 * @param {Timeline} timeline
 */
function counterOf({curves}) {
  return curves.find(curve => curve.name === stateOf("counter")) || curves.find(curve => curve.is_memory) ||
    curves.find(curve => curve.is_total && curve.group === "hbm") || curves.find(curve => curve.is_total) || curves[0];
}

/**
 * A thread's marks, operators and calls lie together. The program's own threads come first, oldest at the top.
 * @param {import("lanes.js").Lane[]} lanes
 */
function byThread(lanes) {
  const own = lanes.filter(lane => lane.track && lane.track.name !== "calls").map(lane => Number(lane.id)).sort((a, b) => a - b);
  const places = new Map([...new Set([...own, ...lanes.map(lane => lane.id)])].map((thread, i) => [thread, i]));
  return lanes.sort((a, b) => Number(places.get(a.id)) - Number(places.get(b.id)));
}

class TimelineView {
  /** @param {HTMLElement} section @param {Pane[]} panes */
  constructor(section, panes) {
    const spans = panes.map(pane => [moved(pane.timeline.extent, pane.shift), moved(pane.timeline.work, pane.shift)]);
    /** @param {number} which @returns {Span} */
    const hull = which => [Math.min(...spans.map(each => each[which][0])), Math.max(...spans.map(each => each[which][1]))];
    this.panes = panes;
    this.timeline = panes[0].timeline;
    this.extent = hull(0);
    this.home = listing.window ? this.extent : around(hull(1), 0.01);
    /** @type {Span} */
    this.view = this.home;
    /** @type {Span | null} while it is being dragged out */
    this.dragged = null;
    /** @type {{pane: Pane, track: Track, place: number} | null} */
    this.picked = null;
    /** @type {import("lanes.js").Brush["found"]} */
    this.found = null;
    this.saving = 0;
    this.counter = "";
    this.controls = element(section, "div", {class: "controls"});
    if (this.timeline.bands.length) legend(section, BAND_NAMES, BAND_COLOURS);
    this.holder = element(section, "div", {class: "lanes", id: "lanes", tabindex: 0, "aria-label": "Timeline"});
    this.pointed = element(section, "p", {class: "hint pointed", "data-name": "pointed"});
    this.shown = element(section, "p", {class: "hint", "data-name": "shown"});
    this.details = element(section, "div", {class: "details"});
    this.notes = element(section, "div");
    hint(section, HELP);
    this.addControls();
    followKeys(this.holder, {
      "w + =": () => this.zoom(0.7), "s -": () => this.zoom(1 / 0.7),
      "a arrowleft": () => this.show(moved(this.view, (this.view[0] - this.view[1]) / 5)),
      "d arrowright": () => this.show(moved(this.view, (this.view[1] - this.view[0]) / 5)),
      ",": () => this.pickNext(-1, false), ".": () => this.pickNext(1, false),
      "escape": () => this.change({slice: "", select: "", step: "", find: "", mark: ""}),
    });
    new ResizeObserver(() => this.paint()).observe(this.holder);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.paint());
  }

  addControls() {
    const {controls, timeline: {curves}} = this, others = listing.devices.filter(each => each !== chosen());
    button(controls, "Zoom in", () => this.zoom(0.5));
    button(controls, "Zoom out", () => this.zoom(2));
    button(controls, "The work", () => this.show(this.home));
    button(controls, "All", () => this.show(this.extent));
    button(controls, "Select what is in view", () => this.change({select: spanText(this.view), step: ""}));
    if (curves.length) {
      chooser(controls, "Counter", curves.map(curve => curve.name), 0, i => this.change({counter: curves[i].name})).id = "counter";
    }
    if (others.length) {
      chooser(controls, "Lay another below", ["Lay another below", ...others.map(each => each.label)],
        1 + others.findIndex(each => each === listedAs("beside")),
        i => goTo({beside: i ? others[i - 1].label : "", slice: "", at: "timeline"})).id = "beside";
    }
  }

  /** @param {Pane} pane @returns {import("strip.js").Scene} */
  sceneOf(pane) {
    const selection = selectionOn(this.timeline), spans = [this.dragged || (selection && selection.span), parseSpan(stateOf("mark"))];
    return {view: moved(this.view, -pane.shift), picked: this.picked, found: pane === this.panes[0] ? this.found : null,
      shaded: spans.flatMap(span => span ? [moved(span, -pane.shift)] : [])};
  }

  /** @param {Pane} pane */
  addStrips(pane) {
    const {timeline} = pane, holder = element(this.holder, "div", {class: "pane"}), isAlone = this.panes.length === 1;
    const curve = timeline.curves.find(each => each.name === this.counter);
    /** @param {boolean} isHost */
    const lanesOf = isHost => timeline.tracks.filter(track => track.isHost === isHost).flatMap(sliceLanes);
    /** @type {[string, import("lanes.js").Lane[], number][]} */
    const parts = [
      ["overview", [...pane === this.panes[0] ? [axisLane()] : [], ...timeline.steps.length ? [stepLane(timeline)] : [],
        ...timeline.bands.length ? [bandLane(timeline)] : []], Infinity],
      ["host", byThread(lanesOf(true)), isAlone ? 260 : 130], ["streams", lanesOf(false), isAlone ? 320 : 160],
      ["counter", curve ? [curveLane(curve)] : [], Infinity]];
    if (!isAlone) element(holder, "h3", {}, pane.device.listed.label);
    pane.strips = parts.filter(([, lanes]) => lanes.length).map(([name, lanes, room]) => {
      const strip = new Strip(holder, name, lanes, room, () => this.sceneOf(pane));
      followPointer(strip, {
        pan: by => this.show(moved(this.view, by)),
        zoom: (factor, centre = 0) => this.zoom(factor, centre + pane.shift),
        select: (span, isDone) => this.select(moved(span, pane.shift), isDone),
        pick: hit => this.change(hit && hit.step ? {step: String(hit.step.number), select: ""}
          : hit && hit.track ? {slice: `${pane.prefix}${hit.track.name}:${hit.place}`} : {slice: "", find: ""}),
        point: (text, time) => this.pointed.textContent = text && `${microseconds(time)}   ${text}`,
      });
      return strip;
    });
  }

  /** @param {Span} span @param {boolean} isDone */
  select(span, isDone) {
    this.dragged = isDone ? null : span;
    if (isDone) this.change({select: spanText(span), step: ""});
    else this.paint();
  }

  /**
   * With the view, in case that has not been saved yet.
   * @param {Record<string, string>} changes
   */
  change(changes) {
    attend({...this.saving ? {view: spanText(this.view)} : {}, ...changes});
  }

  /** @param {Span} span */
  fit([from, to]) {
    const [first, last] = this.extent, length = Math.min(Math.max(to - from, SHORTEST_VIEW), last - first);
    const start = Math.min(Math.max(from, first), last - length);
    this.view = [start, start + length];
  }

  /**
   * Browsers limit how often the URL may change, so it follows once the movement rests.
   * @param {Span} span
   */
  show(span) {
    this.fit(span);
    this.paint();
    if (!this.saving) setState({view: spanText(this.view)});
    clearTimeout(this.saving);
    this.saving = setTimeout(() => {
      this.saving = 0;
      if (this.holder.isConnected) setState({view: spanText(this.view)});
    }, SAVE_AFTER_MS);
  }

  /** @param {number} factor */
  zoom(factor, centre = (this.view[0] + this.view[1]) / 2) {
    const [from, to] = this.view.map(time => centre + (time - centre) * Math.max(factor, SHORTEST_VIEW / (this.view[1] - this.view[0])));
    this.show([from, to]);
  }

  /**
   * Moves the view only if the slice lies outside it.
   * @param {Pane} pane @param {Track} track @param {number} place
   */
  pick(pane, track, place) {
    const [start, end] = moved(track.spanOf(place), pane.shift), [from, to] = this.view;
    const view = start > to || end < from ? moved(this.view, start - (from + to) / 2) : this.view;
    this.change({slice: `${pane.prefix}${track.name}:${place}`, view: spanText(view)});
  }

  /**
   * In the same lane, or of the same name. With none picked, the first kernel in view.
   * @param {number} direction @param {boolean} isAlike
   */
  pickNext(direction, isAlike) {
    const kernels = this.timeline.track("kernels");
    if (!this.picked) {
      if (kernels) this.pick(this.panes[0], kernels, Math.min(countBelow(kernels.starts, this.view[0]), kernels.starts.length - 1));
      return;
    }
    const {pane, track, place} = this.picked, alike = track.matching({name: track.subject(place).name});
    for (let i = place + direction; i >= 0 && i < track.starts.length; i += direction) {
      if (isAlike ? alike[track.subjectOf[i]] : track.laneOf[i] === track.laneOf[place]) return this.pick(pane, track, i);
    }
  }

  readSlices() {
    const [, prefix, name, place] = /^(below\.|)(\w+):(\d+)$/.exec(stateOf("slice")) || [];
    const pane = this.panes.find(each => each.prefix === prefix), track = pane && pane.timeline.track(name);
    const picked = this.picked = pane && track && Number(place) < track.starts.length ? {pane, track, place: Number(place)} : null;
    const sought = this.timeline.track(stateOf("find").split(":")[0]), subject = sought && sought.subjects[Number(stateOf("find").split(":")[1])];
    const keys = stateOf("find").split(":").slice(2);
    this.found = sought && subject ? {track: sought, subjects: sought.matching(Object.fromEntries(keys.map(key => [key, subject[key]])))} : null;
    const focused = document.activeElement && document.activeElement.id;
    this.details.textContent = "";
    if (!picked) return;
    for (const strip of picked.pane.strips) strip.reveal(picked.track, picked.place);
    describeSlice(this.details, picked.pane.device, picked.track, picked.place,
      (host, at) => this.pick(picked.pane, host, at), direction => this.pickNext(direction, true));
    const again = focused && document.getElementById(focused);
    if (again) again.focus({preventScroll: true});
  }

  readState() {
    const curve = counterOf(this.timeline), counter = document.getElementById("counter");
    clearTimeout(this.saving);
    this.saving = 0;
    this.fit(parseSpan(stateOf("view")) || this.home);
    if (!this.holder.firstChild || (curve && curve.name !== this.counter)) {
      this.counter = curve ? curve.name : "";
      this.holder.textContent = "";
      for (const pane of this.panes) this.addStrips(pane);
      if (counter instanceof HTMLSelectElement) counter.selectedIndex = this.timeline.curves.indexOf(curve);
    }
    this.readSlices();
    this.paint();
  }

  paint() {
    if (!this.holder.isConnected) return;
    const selection = selectionOn(this.timeline);
    this.pointed.textContent = this.shown.textContent = this.notes.textContent = "";
    this.shown.append("In view: ");
    element(this.shown, "code", {}, `--time ${spanText(this.view)}`);
    if (selection) {
      this.shown.append(` Selected, for the tables too: ${roughly(selection.span[1] - selection.span[0])}, `);
      element(this.shown, "code", {}, selection.option);
    }
    for (const {device, timeline, shift, strips} of this.panes) {
      for (const strip of strips) strip.paint();
      noteOmissions(this.notes, device, timeline, `--time ${spanText(moved(this.view, -shift))}`,
        this.panes.length > 1 ? `${device.listed.label}: ` : "");
    }
  }
}

/** @param {HTMLElement} section */
export async function drawTimeline(section) {
  const beside = listedAs("beside");
  const [device, other] = await Promise.all([openDevice(chosen()), beside && beside !== chosen() ? openDevice(beside) : null]);
  if (device.listed.label && !other) section.children[0].setAttribute("data-whose", device.listed.label);
  if (!device.timeline) {
    follow("timeline", () => {});
    hint(section, "There is no timeline: this input does not say when anything ran.");
    return;
  }
  /** @type {Pane[]} */
  const panes = [{device, timeline: device.timeline, shift: 0, prefix: "", strips: []}];
  if (other && other.timeline) {
    const {shift, how} = align(device.timeline, other.timeline);
    panes.push({device: other, timeline: other.timeline, shift, prefix: "below.", strips: []});
    hint(section, `The two are aligned ${how}. The axis and the tables are those of ${device.listed.label}.`);
  } else if (other) {
    hint(section, `${other.listed.label} has no timeline.`);
  }
  if (listing.window) hint(section, `Only${listing.window} was read, and "the work" is what ran in it. The device's band is hatched outside it.`);
  const view = new TimelineView(section, panes);
  follow("timeline", () => view.readState());
  view.readState();
}
