// The page of `op`: the parts of one operator, at first the longest if there are several.
import {chooser, element, facts, hint, leftOut} from "dom.js";
import {addSection, startPage} from "frame.js";
import {counted} from "numbers.js";
import {drawCacheMap} from "op_cache.js";
import {drawLoadBars, drawRoofline} from "op_details.js";
import {drawListing} from "op_listing.js";
import {drawPipes} from "op_pipes.js";
import {goTo, stateOf} from "state.js";
import {drawTable, formatCell} from "table.js";

/** @typedef {import("table.js").Table} Table */
/** @typedef {import("op_groups.js").Picture} Picture */
/** @typedef {{name: string, title: string, lack?: string, picture?: Picture, table?: Table}} Part */
/** @typedef {{label: string, verdict: string[], parts: Part[]}} Operator */
/** @typedef {Table & {operators: Operator[], command_for_all: string}} Overview whose first rows are those operators */

/** @type {Record<string, (section: HTMLElement, view: Picture) => void>} by the part's name */
const PICTURES = {load: drawLoadBars, roofline: drawRoofline, pipes: drawPipes, listing: drawListing, cache: drawCacheMap};
/** @type {Record<string, string[]>} by the part's name. Times on cores that work at once, or of lines that nest, do not add up. */
const SUMMED = {l2: ["hits", "misses"], cache_lines: ["hits", "misses"], stalls: ["samples", "share_percent"],
  instructions: ["share_percent", "cycles", "samples", "executed"]};

/**
 * A table of one row reads better as a list.
 * @param {HTMLElement} section @param {Table} table
 */
const drawRecord = (section, table) => facts(section, table.columns.map((name, i) => [name, formatCell(table, table.rows[0][i], i)]));

/** @param {HTMLElement} parent @param {Part} part */
function drawPart(parent, {name, title, lack, picture, table}) {
  const section = addSection(parent, name, title);
  if (lack) element(section, "p", {}, lack);
  if (picture) PICTURES[name](section, picture);
  if (table) (name === "cache" ? drawRecord : drawTable)(section, {...table, title, summed: SUMMED[name] || []});
  if (table && ["longest", "waits"].includes(name)) hint(section, `These are the ${table.rows.length} longest.`);
}

/** @param {HTMLElement} section @param {Overview} view @param {Operator} chosen */
function drawChoice(section, view, chosen) {
  const {operators} = view, verdict = /** @type {HTMLElement} */ (document.querySelector(".verdict"));
  const beyond = element(section, "p", {class: "hint left-out", role: "status"});
  /** @param {number} index */
  const choose = index => goTo({operator: operators[index].label, at: ""});
  chooser(element(verdict, "div", {class: "controls"}), "Operator", operators.map(each => each.label),
    operators.indexOf(chosen), choose).id = "chosen-operator";
  for (const line of chosen.verdict) element(verdict, "p", {}, line);
  drawTable(section, view, row => {
    const index = view.rows.indexOf(row);
    if (index < operators.length) choose(index);
    else beyond.textContent = `The page does not have the parts of ${row[view.keys.indexOf("path")]}.`;
  });
  hint(section, `Click a row for that operator. The verdict and the parts below are those of ${chosen.label}.`);
  if (operators.length < view.rows.length) {
    leftOut(section, `The page has the verdicts and parts of the first ${operators.length} of ${counted(view.rows.length, "operator")}.`,
      view.command_for_all);
  }
  section.append(beyond);
}

/** @param {HTMLElement} section @param {Overview} view */
function drawOperators(section, view) {
  const durations = view.operators.map((_, i) => Number(view.rows[i][view.keys.indexOf("duration_us")]) || 0);
  const chosen = view.operators.find(each => each.label === stateOf("operator")) ||
    view.operators[durations.indexOf(Math.max(...durations))];
  if (view.rows.length > 1) drawChoice(section, view, chosen);
  else drawRecord(section, view);
  for (const part of chosen.parts) drawPart(/** @type {HTMLElement} */ (section.parentElement), part);
}

startPage({operators: drawOperators});
