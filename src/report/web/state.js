// What the reader has chosen. It lives in the URL's fragment, so that a view can be sent to someone.

let state = new URLSearchParams(location.hash.slice(1));

/**
 * Empty if it is not set.
 * @param {string} key
 */
export const stateOf = key => state.get(key) || "";

/**
 * The fragment after those changes, of which an empty one removes its key.
 * @param {Record<string, string>} changes
 */
export function fragmentWith(changes) {
  const changed = new URLSearchParams(state);
  for (const [key, value] of Object.entries(changes)) {
    if (value) changed.set(key, value);
    else changed.delete(key);
  }
  return `#${changed}`;
}

/** @param {Record<string, string>} changes @param {boolean} [isJump] whether Back should undo it */
export function setState(changes, isJump = false) {
  const fragment = fragmentWith(changes);
  state = new URLSearchParams(fragment.slice(1));
  history[isJump ? "pushState" : "replaceState"](null, "", fragment);
}

let redraw = () => {};

/**
 * For a change that the whole page follows.
 * @param {Record<string, string>} changes
 */
export function goTo(changes) {
  setState(changes, true);
  redraw();
}

/**
 * For goTo, Back, Forward, a link and a pasted address; not for setState.
 * @param {() => void} listener
 */
export function whenStateIsReplaced(listener) {
  redraw = listener;
  window.addEventListener("hashchange", () => {
    state = new URLSearchParams(location.hash.slice(1));
    listener();
  });
}
