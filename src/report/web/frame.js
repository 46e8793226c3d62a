// What every page has: its title, the verdict, a section for each view, and links to the sections.
import {element} from "dom.js";
import {fragmentWith, setState, stateOf, whenStateIsReplaced} from "state.js";
import {drawTable} from "table.js";

/** @typedef {{type: string, title: string, name?: string}} View with the members that its type needs */
/** @typedef {{title: string, verdict: string[], views: View[]}} Page */
/** @typedef {Record<string, (section: HTMLElement, view: any) => void | Promise<void>>} Drawers by type of view */

/** @type {Page} */
export const page = JSON.parse(String(/** @type {HTMLElement} */ (document.getElementById("data")).textContent));

/**
 * Its id is the name, numbered from the second use on.
 * @param {HTMLElement} parent @param {string} name @param {string} title
 */
export function addSection(parent, name, title) {
  const earlier = document.querySelectorAll(`section[data-name="${CSS.escape(name)}"]`).length;
  const section = element(parent, "section", {id: earlier ? `${name}-${earlier + 1}` : name, "data-name": name});
  element(section, "h2", {}, title);
  return section;
}

/** @param {string} id */
export function scrollToSection(id) {
  const section = document.getElementById(id);
  if (section) section.scrollIntoView();
}

/** Call it again when sections have come or gone. */
export function linkSections() {
  const links = /** @type {HTMLElement} */ (document.querySelector("nav")), sections = document.querySelectorAll("section");
  links.textContent = "";
  links.hidden = sections.length < 3;
  for (const {id, firstChild} of sections) {
    const link = element(links, "a", {href: fragmentWith({at: id})}, String(firstChild && firstChild.textContent));
    link.addEventListener("click", event => {
      event.preventDefault();
      setState({at: id}, true);
      scrollToSection(id);
    });
  }
}

/** @param {Drawers} drawers */
async function drawPage(drawers) {
  const focused = document.activeElement ? document.activeElement.id : "";
  for (const old of document.querySelectorAll("main")) old.remove();
  const main = element(document.body, "main", {"aria-busy": "true"});
  element(main, "h1", {}, document.title = page.title);
  const verdict = element(main, "div", {class: "verdict"});
  for (const line of page.verdict) element(verdict, "p", {}, line);
  element(main, "nav", {"aria-label": "Sections"});
  await Promise.all(page.views.map(view => drawers[view.type](addSection(main, view.name || view.type, view.title), view)));
  linkSections();
  scrollToSection(stateOf("at"));
  const again = focused && document.getElementById(focused);
  if (again) again.focus({preventScroll: true});
  main.setAttribute("aria-busy", "false");
}

/**
 * A page's entry module calls this once.
 * @param {Drawers} [drawers] for the views other than tables
 */
export function startPage(drawers = {}) {
  let drawn = Promise.resolve();
  const draw = () => {
    drawn = drawn.then(() => drawPage({table: drawTable, ...drawers})).catch(error => {
      element(document.body, "p", {class: "verdict", role: "alert"}, `This page could not be drawn: ${error}`);
      console.error(error);
    });
  };
  whenStateIsReplaced(draw);
  draw();
}
