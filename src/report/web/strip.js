// Lanes on a canvas. If they are taller than their room they scroll, and only what is in sight is painted.
import {element} from "dom.js";
import {write} from "lanes.js";

/** @typedef {import("lanes.js").Lane} Lane */
/** @typedef {import("spans.js").Span} Span */
/**
 * @typedef {object} Scene what the lanes show now, in their own device's time
 * @property {Span} view
 * @property {Span[]} shaded
 * @property {import("lanes.js").Brush["picked"]} picked
 * @property {import("lanes.js").Brush["found"]} found
 */

export const LABEL_WIDTH = 140;
const SCROLL_BAR = 16;

/** @param {CanvasRenderingContext2D} pen @param {string} colour */
function makeHatch(pen, colour) {
  const tile = Object.assign(document.createElement("canvas"), {width: 6, height: 6});
  const dots = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  dots.fillStyle = colour;
  for (let i = 0; i < 6; i++) dots.fillRect(i, 5 - i, 1, 1);
  return /** @type {CanvasPattern} */ (pen.createPattern(tile, "repeat"));
}

export function schemeColours() {
  const style = getComputedStyle(document.body);
  return Object.fromEntries(["ink", "faint", "line", "wash", "accent"].map(name => [name, style.getPropertyValue(`--${name}`)]));
}

/**
 * Sizes and clears it, for a screen of any density.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 */
export function penFor(canvas, width, height) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  Object.assign(canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
  Object.assign(canvas.style, {width: `${width}px`, height: `${height}px`});
  pen.scale(devicePixelRatio, devicePixelRatio);
  return Object.assign(pen, {font: "11px system-ui, sans-serif", textBaseline: "middle"});
}

export class Strip {
  /** @param {HTMLElement} parent @param {string} name @param {Lane[]} lanes @param {number} room @param {() => Scene} scene */
  constructor(parent, name, lanes, room, scene) {
    const whole = lanes.reduce((sum, lane) => sum + lane.height, 0);
    this.name = name;
    this.lanes = lanes;
    this.scene = scene;
    this.height = Math.min(whole, room);
    this.holder = element(parent, "div", {class: "strip", "data-name": name, style: `height:${this.height}px`});
    this.canvas = element(element(this.holder, "div", {style: `height:${whole}px`}), "canvas",
      {role: "img", "aria-label": lanes.map(lane => lane.label).filter(Boolean).join("; ")});
    this.holder.addEventListener("scroll", () => this.paint());
    if (whole > room) element(parent, "p", {class: "hint more-lanes"}, `${lanes.length} lanes: scroll for the rest`);
  }

  get right() {
    return Math.max(this.holder.offsetWidth - SCROLL_BAR, LABEL_WIDTH + 100);
  }

  /** The time that one pixel stands for. */
  get pixel() {
    const [from, to] = this.scene().view;
    return (to - from) / (this.right - LABEL_WIDTH);
  }

  /** @param {MouseEvent} event */
  timeOf(event) {
    return this.scene().view[0] + (event.clientX - this.canvas.getBoundingClientRect().left - LABEL_WIDTH) * this.pixel;
  }

  /** @param {MouseEvent} event */
  hit(event) {
    const box = this.canvas.getBoundingClientRect();
    let y = event.clientY - box.top + this.holder.scrollTop;
    for (const lane of event.clientX - box.left < LABEL_WIDTH ? [] : this.lanes) {
      if (y < lane.height) return lane.hit(this.timeOf(event), y, this.pixel);
      y -= lane.height;
    }
    return null;
  }

  /**
   * Scrolls a slice's lane into sight.
   * @param {import("track.js").Track} track @param {number} place
   */
  reveal(track, place) {
    const index = this.lanes.findIndex(lane => lane.track === track && lane.id === track.laneOf[place]);
    const top = this.lanes.slice(0, Math.max(index, 0)).reduce((sum, lane) => sum + lane.height, 0), {scrollTop} = this.holder;
    if (index >= 0 && (top + this.lanes[index].height <= scrollTop || top >= scrollTop + this.height)) this.holder.scrollTop = top;
  }

  paint() {
    const {view: [from], shaded, picked, found} = this.scene(), {right, pixel} = this, left = LABEL_WIDTH;
    const pen = penFor(this.canvas, right, this.height), colours = schemeColours();
    /** @type {import("lanes.js").Brush} */
    const brush = {pen, left, right, colours, picked, found, hatch: makeHatch(pen, `${colours.faint.trim()}70`),
      x: time => left + (time - from) / pixel, timeAt: x => from + (x - left) * pixel};
    let top = -Math.round(this.holder.scrollTop);
    for (const lane of this.lanes) {
      if (top + lane.height > 0 && top < this.height) {
        pen.save();
        pen.translate(0, top);
        lane.paint(brush);
        pen.clearRect(0, 0, left, lane.height);
        write(brush, lane.label, left - 6, 8, "right");
        pen.restore();
      }
      top += lane.height;
    }
    pen.fillStyle = colours.accent;
    for (const [start, end] of shaded.map(span => span.map(brush.x))) {
      for (const edge of [start, end].filter(x => x >= left)) pen.fillRect(Math.round(edge), 0, 1, this.height);
      pen.globalAlpha = 0.12;
      if (end > left) pen.fillRect(Math.max(start, left), 0, Math.min(end, right) - Math.max(start, left), this.height);
      pen.globalAlpha = 1;
    }
  }
}
