// The inputs for the options of a game or a bot.
import { fill, make, setText } from "./dom.js";

const TYPING_MILLISECONDS = 400;

export class OptionFields {
  rows = new Map(); // for each option's name: its field, its input, and the line below it
  otherProblem = make("p", { className: "problem", role: "alert" }); // one of no single option

  /** `onChange` is called when the user has changed a value, and has stopped typing. */
  constructor(onChange) {
    this.element = make("div", { className: "fields" });
    this.element.oninput = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(onChange, TYPING_MILLISECONDS);
    };
  }

  /** Shows these fields. `values` has any texts that replace their defaults. */
  show(fields, values = {}) {
    clearTimeout(this.timer);
    this.rows = new Map();
    const labels = fields.map((field) => {
      const input = inputFor(field, values[field.name] ?? field.default);
      const note = make("small", { ariaLive: "polite" }, field.help);
      this.rows.set(field.name, { field, input, note });
      return make("label", {}, make("span", {}, field.label), input, note);
    });
    setText(this.otherProblem, "");
    fill(this.element, labels, this.otherProblem);
  }

  /** Returns each option's value as text, by the option's name. */
  read() {
    return Object.fromEntries([...this.rows].map(([name, { input }]) => [name, textOf(input)]));
  }

  /** Shows a problem in place of one option's help. Without a `problem`, it clears the last one. */
  mark(name, problem = "") {
    for (const { field, input, note } of this.rows.values()) {
      const isBad = Boolean(problem) && field.name === name;
      input.ariaInvalid = String(isBad);
      note.classList.toggle("problem", isBad);
      setText(note, isBad ? problem : field.help);
    }
    setText(this.otherProblem, this.rows.has(name) ? "" : problem);
  }

  goToProblem() {
    const input = this.element.querySelector("[aria-invalid='true']");
    input?.focus({ preventScroll: true });
    (input ?? this.otherProblem).scrollIntoView({ block: "center" });
  }
}

function inputFor(field, text) {
  const name = field.name;
  if (field.kind === "flag") {
    return make("input", { name, type: "checkbox", checked: text === "True" });
  }
  if (field.kind === "choice") {
    const choices = field.choices.map((choice) =>
      make("option", { value: choice, selected: choice === text }, choice),
    );
    return make("select", { name }, choices);
  }
  return make("input", { name, value: text, disabled: field.kind === "fixed" });
}

function textOf(input) {
  if (input.type === "checkbox") {
    return input.checked ? "True" : "False";
  }
  return input.value;
}
