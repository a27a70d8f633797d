// Builds elements. A child that is a string becomes text, so a name is never taken for markup.

/** Returns a new element with these properties and children. */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  fill(element, ...children);
  return element;
}

/** Returns a new SVG element with these attributes and children. */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, value);
  }
  element.append(...children);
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
    named.find((child) => child.name === focusedName)?.focus({ preventScroll: true });
  }
}

/** Returns whether the keyboard's focus is on this element or inside it. */
export function hasFocus(element) {
  return element.contains(document.activeElement);
}

/** Returns a button. Its name is its text, unless the properties give another. */
export function button(text, onClick, properties = {}) {
  const element = make("button", { type: "button", name: text, ...properties }, text);
  element.onclick = reportingErrors((event) => element.ariaDisabled === "true" || onClick(event));
  return element;
}

/** Lets a button work or not. Unlike `disabled`, this leaves the keyboard's focus on it. */
export function enable(element, isEnabled) {
  element.ariaDisabled = String(!isEnabled);
}

/** Sets an element's text, if that is new. A screen reader announces each text that is set. */
export function setText(element, text) {
  if (element.textContent !== text) {
    element.textContent = text;
  }
}

/** Returns a paragraph for each part of a text in which empty lines separate the parts. */
export function paragraphs(text) {
  return text.split("\n\n").map((part) => make("p", {}, part));
}

/** Returns a text with a capital first letter. */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** Shows a message at the edge of the screen. An empty message clears it. */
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
