// The page of `diff`. Of a job or a sweep, the totals and steps are those of one pair, which the reader chooses.
import {drawBeside, entriesOf} from "beside.js";
import {drawChart} from "chart.js";
import {drawSides, sourceOfSteps} from "diff_sides.js";
import {button, chooser, element, hint, leftOut} from "dom.js";
import {addSection, page, startPage} from "frame.js";
import {counted, formatNumber} from "numbers.js";
import {goTo, stateOf} from "state.js";
import {drawTable} from "table.js";

/** @typedef {import("table.js").Table} Table */
/** @typedef {import("beside.js").Entry & {totals: Table, steps: Table}} Pair with the members of its row in `pairs` */
/** @typedef {{pairs: Pair[], total_pairs: number, totals_command: string, steps_command: string}} EachPair */

const MOST_BARS = 10;
const each = /** @type {EachPair | undefined} */ (/** @type {unknown} */ (page.views.find(view => view.type === "totals")));
const pairs = each ? each.pairs : [];
const namedPair = () => pairs.find(pair => pair.label === stateOf("pair"));
const chosenPair = () => namedPair() || pairs.filter(pair => pair.is_worst)[0];

/** @param {string} per */
const perText = per => per === "capture" ? "" : `, per ${per}`;

/** @param {HTMLElement} section @param {string} text */
const extendHeading = (section, text) => /** @type {HTMLElement} */ (section.firstChild).append(text);

/**
 * Without the columns that say nothing here.
 * @param {Table} table @param {string[]} [keys] in the order wanted
 * @returns {Table}
 */
function withColumns(table, keys = table.keys) {
  const kept = keys.map(key => table.keys.indexOf(key)).filter(i => table.rows.some(row => row[i] !== null && row[i] !== ""));
  /** @type {<T>(all: T[]) => T[]} */
  const pick = all => kept.map(i => all[i]);
  return {...table, keys: pick(table.keys), columns: pick(table.columns), decimals: pick(table.decimals), rows: table.rows.map(pick)};
}

/** @param {Table} table */
const withoutLabel = table => withColumns(table, table.keys.filter(key => key !== "label"));

/** @param {HTMLElement} section @param {Table} table */
function drawPairs(section, table) {
  const shown = withColumns(table, table.keys.filter(key => !/_(kernels|step_source)$/.test(key)));
  drawTable(section, shown, row => goTo({pair: String(row[0]), at: "totals"}));
  hint(section, "Click a row for its totals and steps." +
    (shown.keys.includes("low_percent") ? " Low and high are the ends of the change's 95% interval." : ""));
}

/** @param {HTMLElement} section @param {Pair} pair @param {string} command */
function drawSteps(section, pair, command) {
  const base = sourceOfSteps(pair, "base"), fresh = sourceOfSteps(pair, "new");
  hint(section, base === fresh ? `Source on both sides: ${base}.` : `Source on the base side: ${base}. On the new side: ${fresh}.`);
  if (!pair.steps.rows.length) {
    element(section, "p", {}, pair.per === "capture" ? "The sides have no like steps, so their totals are compared."
      : "A side does not keep the kernel time of each iteration, so only the means are compared.");
    return;
  }
  const steps = entriesOf(pair.steps), hasSetAside = pair.base_set_aside + pair.new_set_aside > 0;
  if (steps.length > 1) {
    drawChart(element(section, "div"), {lines: true, labels: 0, first: 1, count: 2}, ["place", "base (us)", "new (us)"],
      steps.map(step => [step.place, step.base_set_aside ? null : step.base_us, step.new_set_aside ? null : step.new_us]));
    hint(section, `The ${pair.per === "step" ? "time of each step" : "kernel time of each iteration"}, by its place in the capture.` +
      (hasSetAside ? " Those that were set aside are only in the table." : ""));
  }
  drawTable(section, {...withoutLabel(pair.steps), title: "Steps", command});
}

/** @param {HTMLElement} section @param {EachPair} view */
function drawPair(section, view) {
  const pair = chosenPair(), whose = view.total_pairs > 1 ? ` of ${pair.label}` : "";
  extendHeading(section, whose + perText(pair.per));
  if (view.total_pairs > 1) {
    chooser(element(section, "div", {class: "controls"}), "Pair", pairs.map(({label, is_worst}) => label + (is_worst ? " (the worst)" : "")),
      pairs.indexOf(pair), i => goTo({pair: pairs[i].label, at: "totals"})).id = "chosen-pair";
  }
  if (pairs.length < view.total_pairs) {
    leftOut(section, `The page has the totals and steps of ${formatNumber(pairs.length)} of the ${counted(view.total_pairs, "pair")}` +
      (stateOf("pair") && !namedPair() ? `, and not those of ${stateOf("pair")}.` : "."), view.totals_command);
  }
  drawBeside(section, entriesOf(pair.totals).filter(total => total.base_us || total.new_us), total => total.part);
  drawTable(section, {...withoutLabel(pair.totals), title: "Totals"});
  const title = (pair.per === "iteration" ? "Iterations" : "Steps") + whose;
  drawSteps(addSection(/** @type {HTMLElement} */ (section.parentElement), "steps", title), pair, view.steps_command);
}

/**
 * A sweep has each pair's operators, and is narrowed to a chosen one. A job has each operator on one rank.
 * @param {HTMLElement} section @param {Table} table
 */
function drawOperators(section, table) {
  if (!table.rows.length) {
    element(section, "p", {}, "Neither side lists its operators.");
    return;
  }
  const label = table.keys.indexOf("label"), isOfSeveral = pairs.length > 1;
  const isOfSweep = isOfSeveral && table.rows.some(row => row[label] !== null), only = isOfSweep ? namedPair() : undefined;
  const rows = only ? table.rows.filter(row => row[label] === only.label) : table.rows, covered = only ? [only] : pairs;
  const units = new Set(covered.map(pair => pair.per));
  extendHeading(section, (only ? ` of ${only.label}` : "") + (units.size === 1 ? perText(covered[0].per) : ""));
  if (only) button(element(section, "div", {class: "controls"}), "Show all pairs", () => goTo({pair: "", at: section.id}));
  if (units.size > 1) hint(section, "Times are per step, iteration or capture, as the table of pairs says for each.");
  if (isOfSeveral && !isOfSweep) hint(section, "Each operator is shown on the rank where it grew most.");
  if (covered.some(pair => pair.base_set_aside + pair.new_set_aside)) {
    hint(section, "These times are estimates: the steps that were set aside are taken from each operator by how far it exceeds its median call.");
  }
  const changed = entriesOf({...table, rows: rows.slice(0, MOST_BARS)}).filter(operator => operator.change_us);
  if (changed.length) element(section, "h3", {}, "The largest changes");
  drawBeside(section, changed, operator => [isOfSweep && !only ? `${operator.label}:` : "", operator.name, operator.shape].join(" ").trim());
  const keys = [...isOfSweep && !only ? ["label"] : [], "name", "status", "base_us", "new_us", "change_us", "change_percent",
    "effect_percent", "base_count", "new_count", ...isOfSeveral ? ["rank"] : [], "gate", "kind", "shape"];
  const summed = covered.length > 1 ? [] : ["base_us", "new_us", "change_us", "effect_percent", "base_count", "new_count"];
  drawTable(section, {...withColumns({...table, rows}, keys), total_rows: rows.length, summed});
  if (table.rows.length < table.total_rows) {
    leftOut(section, `The page has the ${formatNumber(table.rows.length)} largest of ${formatNumber(table.total_rows)} changes; ` +
      "the filter and the sums cover only those.", table.command);
  }
}

startPage({sides: drawSides, pairs: drawPairs, totals: drawPair, operators: drawOperators});
