// What the pictures of `op` share: their rows in groups, of which the reader chooses one.
import {chooser, element} from "dom.js";
import {setState, stateOf} from "state.js";

/** @typedef {Record<string, any>} Row a row of the command's JSON */
/** @typedef {{rows: Row[], [member: string]: any}} Picture as pipeline/op_page.c writes it */

/** @param {Row[]} rows @param {string} key */
export function groupBy(rows, key) {
  /** @type {Map<string, Row[]>} */
  const groups = new Map();
  for (const row of rows) {
    const group = groups.get(row[key]) || [];
    group.push(row);
    groups.set(row[key], group);
  }
  return groups;
}

/**
 * A list to choose among the groups. The choice is kept in the URL.
 * @param {HTMLElement} section @param {string} what a group is @param {Map<string, Row[]>} groups
 * @param {(holder: HTMLElement, rows: Row[]) => void} draw @param {string} [first]
 */
export function chooseGroup(section, what, groups, draw, first = "") {
  const names = [...groups.keys()], controls = element(section, "div", {class: "controls"}), holder = element(section, "div");
  const key = `${section.id}.${what}`;
  /** @param {number} index */
  const show = index => {
    holder.textContent = "";
    draw(holder, [...groups.values()][index]);
  };
  show(chooser(controls, what, names, names.indexOf(groups.has(stateOf(key)) ? stateOf(key) : first), index => {
    setState({[key]: names[index]});
    show(index);
  }).selectedIndex);
}

/**
 * For a picture's own units, so that its text has the same size on every screen.
 * @param {HTMLElement} holder
 */
export const widthOf = holder => Math.max(holder.clientWidth, 700);
