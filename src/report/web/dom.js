// Makes elements. Text goes in through text nodes only, so a name is never markup.

/** @typedef {Record<string, string | number>} Attributes */

export const COLOURS = ["#2f6fb7", "#e58b2a", "#9aa7b4", "#3a9d6b", "#c8504f", "#8a66b8", "#46aebd", "#9a8a3c"];

/**
 * @template {Element} T
 * @param {Element} parent @param {T} node @param {Attributes} attributes @param {string} [text]
 */
function append(parent, node, attributes, text) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, String(value));
  if (text !== undefined) node.textContent = text;
  return parent.appendChild(node);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent @param {Tag} tag @param {Attributes} [attributes] @param {string} [text]
 */
export function element(parent, tag, attributes = {}, text) {
  return append(parent, document.createElement(tag), attributes, text);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Element} parent @param {Tag} tag @param {Attributes} [attributes] @param {string} [text]
 */
export function shape(parent, tag, attributes = {}, text) {
  return append(parent, document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, text);
}

/** @param {Element} parent @param {string} [text] */
export function hint(parent, text = "") {
  return element(parent, "p", {class: "hint"}, text);
}

/**
 * Says what the page does not hold, and the command that shows it.
 * @param {Element} parent @param {string} text @param {string | null} [command]
 */
export function leftOut(parent, text, command) {
  const line = element(parent, "p", {class: "hint left-out"}, command ? `${text} See ` : text);
  if (command) element(line, "code", {}, command);
  return line;
}

/** @param {Element} parent @param {string} text @param {() => void} act @param {Attributes} [attributes] */
export function button(parent, text, act, attributes = {}) {
  const made = element(parent, "button", {type: "button", "data-name": text, ...attributes}, text);
  made.addEventListener("click", act);
  return made;
}

/**
 * @param {Element} parent @param {string} label @param {string[]} names @param {number} chosen
 * @param {(index: number) => void} choose
 */
export function chooser(parent, label, names, chosen, choose) {
  const select = element(parent, "select", {"aria-label": label});
  for (const name of names) element(select, "option", {}, name);
  select.selectedIndex = Math.max(chosen, 0);
  select.addEventListener("change", () => choose(select.selectedIndex));
  return select;
}

/** @param {Element} parent @param {string[]} names */
export function legend(parent, names, colours = COLOURS) {
  const line = element(parent, "div", {class: "legend"});
  names.forEach((name, i) => {
    const entry = element(line, "span");
    element(entry, "i", {style: `background:${colours[i % colours.length]}`});
    entry.append(name);
  });
  return line;
}

/** @param {Element} parent @param {[string, string][]} entries names and their values */
export function facts(parent, entries) {
  const list = element(parent, "dl");
  for (const [name, value] of entries) {
    const entry = element(list, "div");
    element(entry, "dt", {}, name);
    element(entry, "dd", {}, value);
  }
  return list;
}
