// Builds elements. A child that is a string becomes text, so a name is never taken for markup.

/** Returns a new element with these properties and children. */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  fill(element, ...children);
  return element;
}

/**
 * Replaces an element's children. Each child is a node, a string, or an array of those.
 * Children that are empty or missing are left out.
 *
 * The keyboard keeps its place: a child that had the focus hands it to the new one of its name.
 */
export function fill(element, ...children) {
  const focusedName = hasFocus(element) ? document.activeElement.name : "";
  element.replaceChildren(...children.flat().filter(Boolean));
  if (focusedName) {
    const named = [...element.querySelectorAll("[name]")];
    named.find((child) => child.name === focusedName)?.focus();
  }
}

/** Returns whether the keyboard's focus is on this element or inside it. */
export function hasFocus(element) {
  return element.contains(document.activeElement);
}

/** Returns a button. Its name is its text, unless the properties give another. */
export function button(text, onClick, properties = {}) {
  const defaults = { type: "button", name: text, onclick: reportingErrors(onClick) };
  return make("button", { ...defaults, ...properties }, text);
}

/** Shows a message at the top of the page. An empty message clears it. */
export function showError(message) {
  document.getElementById("error").textContent = message;
}

/** Returns an event handler that runs `action`, and shows any error on the page. */
export function reportingErrors(action) {
  return async (...args) => {
    showError("");
    try {
      await action(...args);
    } catch (error) {
      // A request is aborted when nobody needs its answer any more, and that is no failure.
      if (error.name !== "AbortError") {
        showError(error.message);
      }
    }
  };
}
