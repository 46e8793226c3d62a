// A kernel's source, with the cost of each line.
import {element, leftOut} from "dom.js";
import {formatFixed, formatNumber} from "numbers.js";
import {chooseGroup, groupBy} from "op_groups.js";

/** @typedef {import("op_groups.js").Row} Row */
/** @typedef {import("op_groups.js").Picture} Picture */

/** @param {HTMLElement} holder @param {Row[]} lines @param {string} unit */
function drawFile(holder, lines, unit) {
  const hottest = lines.reduce((most, line) => line.cost > most.cost ? line : most, lines[0]);
  const scroll = element(holder, "div", {class: "scroll listing"}), table = element(scroll, "table");
  const header = element(element(table, "thead"), "tr"), body = element(table, "tbody");
  const decimals = lines.some(line => line.cost % 1) ? 3 : 0;
  for (const name of ["line", unit, "share (%)", ""]) element(header, "th", {}, name);
  for (const line of lines) {
    const row = element(body, "tr",
      line.cost > 0 ? {class: "hot", style: `background:rgba(229,139,42,${0.08 + 0.5 * line.cost / hottest.cost})`} : {});
    element(row, "td", {}, String(line.line));
    element(row, "td", {}, line.cost === null ? "" : formatFixed(line.cost, decimals));
    element(row, "td", {}, line.share_percent === null ? "" : formatFixed(line.share_percent, 2));
    element(row, "td", {}, line.text);
  }
  scroll.scrollTop = body.rows[lines.indexOf(hottest)].offsetTop - scroll.clientHeight / 2;
}

/** @param {HTMLElement} section @param {Picture} view */
export function drawListing(section, view) {
  chooseGroup(section, "file", groupBy(view.rows, "file"), (holder, lines) => drawFile(holder, lines, view.cost_unit));
  if (view.is_cut) {
    leftOut(section, `The page has ${formatNumber(view.rows.length)} lines of source, the hottest files first.`, view.unpacking);
  }
}
