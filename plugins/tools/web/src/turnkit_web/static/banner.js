// The banner above the board. It tells the story: who you are, what has happened, and what is next.
// Its height is fixed, so the board never moves.
import { button, capitalized, hasFocus, make, setText } from "./dom.js";
import { swatch } from "./seats.js";
import { commentOn } from "./study.js";

const RECENT_STEPS = 3;

export class Banner {
  layout = ""; // what the earlier steps were last fitted to, as JSON text

  constructor(match) {
    this.match = match;
    this.swatch = make("span");
    this.introduction = make("span", { id: "introduction" });
    this.prompt = make("b", { id: "prompt" });
    this.earlier = make("span", { className: "dim" });
    this.latest = make("span");
    const headline = make("p", { className: "headline" }, this.swatch, this.introduction, " ", this.prompt);
    this.storyBox = make("div", { id: "story" }, make("p", {}, this.earlier, " ", this.latest));

    this.progress = make("progress", { max: 1 });
    this.stop = button("Stop", () => match.stopWork());
    this.back = button("Back to the match", () => match.backToMatch(), { name: "back" });
    this.again = button("Play again", () => match.playAgain(), { className: "primary" });
    this.review = button("Review", () => match.startReview());
    this.onlyMove = button("", () => match.move(this.forcedMove.name), { name: "only move", className: "primary" });
    const offers = [this.progress, this.stop, this.onlyMove, this.again, this.review, this.back];
    this.buttons = make("div", { className: "offers" }, offers);
    const status = make("div", { id: "status", role: "status" }, headline, this.storyBox);
    this.element = make("section", { className: "banner" }, status, this.buttons);
  }

  show() {
    const { view, work } = this.match;
    const ownSide = view.seat === null ? "" : view.seats[view.seat].side;
    const isIntroduced = !this.match.isCovered && !this.match.trial;
    this.swatch.replaceChildren(isIntroduced ? swatch(ownSide) : "");
    setText(this.introduction, isIntroduced ? view.introduction : "");
    setText(this.prompt, work.current ? `${work.current.label}…` : this.promptText());
    const [earlier, latest] = this.story();
    setText(this.latest, latest);
    this.element.classList.toggle("over", view.isOver);
    this.element.classList.toggle("yours", this.match.canMove);
    this.showButtons();
    this.showEarlier(earlier);
  }

  /** Where there is no room for all the earlier steps, the oldest are left to the list of moves. */
  showEarlier(steps) {
    const layout = JSON.stringify([steps, this.latest.textContent, this.prompt.textContent, innerWidth]);
    if (layout === this.layout) {
      return;
    }
    this.layout = layout;
    for (let first = 0; first < Math.max(1, steps.length); first += 1) {
      setText(this.earlier, steps.slice(first).join(" "));
      if (this.storyBox.scrollHeight <= this.storyBox.clientHeight) {
        break;
      }
    }
  }

  /** The user's only legal move, such as a pass, if it has no spot on the board. */
  get forcedMove() {
    const moves = this.match.canMove ? this.match.view.frame.moves : [];
    return moves.length === 1 && moves[0].clicks.length === 0 ? moves[0] : null;
  }

  promptText() {
    const { view, trial, mistake, isLookingBack, at, isCovered } = this.match;
    if (mistake) {
      return `Before move ${mistake.ply}.`;
    }
    if (trial) {
      return `Analysis. ${trial.view.prompt}`;
    }
    if (isLookingBack) {
      return `Looking back, at ${at} of ${view.history.length}.`;
    }
    if (this.forcedMove) {
      return `${view.prompt} You have only one choice.`;
    }
    return isCovered ? "" : view.prompt;
  }

  /** Returns a list of what happened a little earlier, and then the latest thing to say. */
  story() {
    const { view, shown, values, isHint, mistake, remark, review, trial, isLookingBack } = this.match;
    if (this.match.isCovered) {
      return [[], ""];
    }
    const told = shown.history.slice(0, shown.frame.at).map((step) => step.text);
    if (remark) {
      return [[], remark];
    }
    if (mistake) {
      return [[view.history[mistake.ply - 1].text], commentOn(mistake)];
    }
    if (values?.isDone && isHint) {
      return [told.slice(-1), hintText(values, view.isSecret)];
    }
    if (view.isOver && !trial && !isLookingBack) {
      const verdict = view.isSolved ? this.match.verdict : "";
      const offer = view.hasRematch ? "A new match is waiting: press Play again." : "";
      return [told.slice(-RECENT_STEPS), [view.why, verdict, offer].join(" ").trim()];
    }
    const row = !trial && review?.moves.find((each) => each.ply === told.length);
    if (row) {
      return [told.slice(-1), commentOn(row)];
    }
    return [told.slice(-RECENT_STEPS, -1), told.at(-1) ?? ""];
  }

  showButtons() {
    const { view, work, trial, isLookingBack } = this.match;
    const hadFocus = hasFocus(this.buttons);
    const job = work.current;
    const isAway = Boolean(trial) || isLookingBack;
    this.progress.hidden = this.stop.hidden = !job;
    if (job?.progress) {
      this.progress.value = job.progress;
    } else {
      this.progress.removeAttribute("value"); // The bar then just shows that work goes on.
    }
    this.back.hidden = !isAway;
    this.review.hidden = !view.isOver || isAway || Boolean(job);
    this.again.hidden = this.review.hidden || !view.canPlayAgain;
    this.onlyMove.hidden = !this.forcedMove || Boolean(job);
    setText(this.onlyMove, capitalized(this.forcedMove?.name ?? ""));
    if (hadFocus && !this.buttons.querySelector(":focus:not([hidden])")) {
      this.takeFocus();
    }
  }

  /** Play again never gets the focus by itself, since one more Enter would leave the match. */
  takeFocus() {
    const offer = [this.stop, this.back, this.review].find((each) => !each.hidden);
    if (offer) {
      offer.focus({ preventScroll: true });
    } else {
      this.match.focusBoard();
    }
  }
}

function hintText({ values }, isSecret) {
  if (isSecret) {
    const worthPlaying = values.filter((row) => !/\D0%$/.test(row.label));
    const choices = worthPlaying.map((row) => `${row.advice} (${row.words})`).join(", or ");
    const isMix = worthPlaying.length > 1 && values[0].label.endsWith("%");
    return isMix ? `Hint: vary your play at random. ${capitalized(choices)}.` : `Hint: ${choices}.`;
  }
  const best = values.find((row) => row.isBest);
  if (best) {
    return `Hint: ${best.advice}. For you, that means ${best.words}.`;
  }
  if (values.every((row) => row.kind === "exact")) {
    return `There is no hint. ${capitalized(values[0].words)} is left from here.`;
  }
  return "There is no hint: the search found no solution within its limit.";
}
