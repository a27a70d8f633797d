// The part of the panel that shows an analysis, or a review.
import { button, capitalized, fill, make } from "./dom.js";
import { graph } from "./graph.js";

const KIND_NAMES = { exact: "exact", estimate: "estimate", bound: "not settled", unknown: "unknown" };
const HIDDEN_ADVICE = "All the secrets are now shown. Step back to a move and press Analyse, to see how best play chooses there.";

/** Returns what the review says of one move. */
export function commentOn({ played, advice, best, move, bestMove, isExact, isMistake }) {
  if (isMistake) {
    const better = isExact ? "Better" : "Probably better";
    return `That means ${played}. ${better} was to ${advice}: ${best}.`;
  }
  if (played === "not known") {
    return "Its value is not known.";
  }
  return `For the mover, that means ${played}.${move === bestMove ? " No better move was found." : ""}`;
}

export class Study {
  element = make("section", { id: "study", hidden: true });
  drawn = ""; // what is shown, as JSON text, to tell whether it has changed

  constructor(match) {
    this.match = match;
  }

  show() {
    const { trial, mistake, review, values, isHint, view, work } = this.match;
    const isAnalysing = (trial && !mistake) || (isHint && view.isSecret && values !== null);
    // The list waits for the end of the work, since its rows would change places meanwhile.
    const listed = work.current?.action === "values" ? null : values;
    this.element.hidden = !isAnalysing && !review;
    const isReviewing = work.current?.action === "review";
    const drawn = JSON.stringify(isAnalysing ? [listed] : [review, isReviewing, this.match.at]);
    if (drawn === this.drawn) {
      return;
    }
    this.drawn = drawn;
    const scrolled = this.element.scrollTop;
    if (isAnalysing) {
      fill(this.element, listed && this.valueList(listed));
    } else {
      fill(this.element, review && this.reviewParts(review, isReviewing));
      this.element.scrollTop = scrolled;
    }
  }

  valueList({ values, seat, unshown, legend }) {
    const { view } = this.match;
    const whose = seat === view.seat || view.seats.length === 1 ? "you" : view.seats[seat].side;
    const rows = values.map(({ name, advice, words, kind, isBest }) => {
      const row = button("", () => this.match.move(name), { name: `value ${name}`, className: "row" });
      row.classList.toggle("best", isBest);
      row.append(
        make("b", {}, capitalized(advice)),
        make("span", { className: `worth ${kind}` }, words),
        make("small", {}, isBest ? `best, ${KIND_NAMES[kind]}` : KIND_NAMES[kind]),
      );
      return row;
    });
    const others = unshown > 0 && `The other ${unshown} moves seemed no better, and are not shown. `;
    return [
      make("h3", {}, `What each move means for ${whose}`),
      ...rows,
      make("p", { className: "legend" }, others, legend),
    ];
  }

  reviewParts(review, isReviewing) {
    const { view } = this.match;
    if (review.moves.length === 0) {
      const stopped = isReviewing ? "" : "The review was stopped before it had valued any move.";
      const instead = view.kind === "hidden" && !isReviewing && HIDDEN_ADVICE;
      return [make("h3", {}, "Review"), make("p", {}, review.problem ?? stopped), make("p", {}, instead)];
    }
    const rows = review.moves.toReversed(); // The server goes from the last move to the first.
    const whose = review.seat === view.seat ? "you" : view.seats[review.seat].side;
    const title = view.kind === "puzzle" ? "What was left to do, move by move" : `How the match stood for ${whose}`;
    const onPoint = (row) => (row.isMistake ? this.match.showMistake(row) : this.match.look(row.ply));
    const parts = [make("h3", {}, title), graph(rows, review, view.history.length, this.match.at, onPoint)];
    if (isReviewing) {
      return parts;
    }
    const mistakes = rows.filter((row) => row.isMistake);
    const stopped = review.isDone ? "" : ` The review was stopped, so it begins at move ${rows[0].ply}.`;
    return [
      ...parts,
      make("p", {}, mistakeCount(rows, view), stopped),
      ...mistakes.map((row) => this.mistakeButton(row)),
      make("p", { className: "legend" }, "Each value is for the mover. On the graph, a solid line is exact, and a dashed one is estimated. ", review.legend),
    ];
  }

  mistakeButton(row) {
    const properties = { name: `mistake ${row.ply}`, className: "row mistake" };
    const element = button("", () => this.match.showMistake(row), properties);
    element.classList.toggle("theirs", ![null, row.seat].includes(this.match.view.seat));
    const sentence = this.match.view.history[row.ply - 1].text;
    element.append(make("b", {}, `${row.ply}. ${sentence}`), make("span", {}, commentOn(row)));
    return element;
  }
}

function mistakeCount(rows, { seat, seats }) {
  const mistakes = rows.filter((row) => row.isMistake);
  if (mistakes.length === 0) {
    return rows.every((row) => row.isExact) ? "There were no mistakes." : "No mistake was found.";
  }
  const own = mistakes.filter((row) => row.seat === seat).length;
  const yours = seat === null || seats.length === 1 ? "" : `, ${own || "none"} made by you`;
  if (mistakes.length === 1) {
    return `1 mistake${yours}. Click it to see it on the board.`;
  }
  return `${mistakes.length} mistakes${yours}. Click one to see it on the board.`;
}
