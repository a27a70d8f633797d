// The banner above the board. It tells the story: who you are, what has happened, and what is next.
// Its height is fixed, so the board never moves.
import { button, capitalized, enable, hasFocus, make, setText } from "./dom.js";
import { swatch } from "./seats.js";
import { commentOn } from "./study.js";

const RECENT_STEPS = 3;

export class Banner {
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
    this.buttons = make("div", { className: "offers" }, this.progress, this.stop, this.again, this.review, this.back);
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
    setText(this.earlier, earlier);
    setText(this.latest, latest);
    this.element.classList.toggle("over", view.isOver);
    this.element.classList.toggle("yours", this.match.canMove);
    this.showButtons();
    // Where there is no room for all, the earlier steps are left to the list of moves.
    this.earlier.hidden = false;
    this.earlier.hidden = this.storyBox.scrollHeight > this.storyBox.clientHeight;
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
    return isCovered ? "" : view.prompt;
  }

  /** Returns two texts: what happened a little earlier, and the latest thing to say. */
  story() {
    const { view, shown, values, isHint, mistake, remark, review, trial, isLookingBack } = this.match;
    if (this.match.isCovered) {
      return ["", ""];
    }
    const told = shown.history.slice(0, shown.frame.at).map((step) => step.text);
    if (remark) {
      return ["", remark];
    }
    if (mistake) {
      return [view.history[mistake.ply - 1].text, commentOn(mistake)];
    }
    if (values?.isDone && isHint) {
      return ["", hintText(values, view.isSecret)];
    }
    if (view.isOver && !trial && !isLookingBack) {
      const verdict = view.isSolved ? this.match.verdict : "";
      const offer = view.hasRematch ? "A new match is waiting: press Play again." : "";
      return [told.at(-1) ?? "", [view.why, verdict, offer].join(" ").trim()];
    }
    const row = !trial && review?.moves.find((each) => each.ply === told.length);
    if (row) {
      return [told.at(-1), commentOn(row)];
    }
    return [told.slice(-RECENT_STEPS, -1).join(" "), told.at(-1) ?? ""];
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
    this.again.hidden = this.review.hidden = !view.isOver || isAway || Boolean(job);
    enable(this.again, view.canPlayAgain);
    if (hadFocus && !this.buttons.querySelector(":focus:not([hidden])")) {
      this.buttons.querySelector("button:not([hidden])")?.focus({ preventScroll: true });
    }
  }
}

function hintText({ values }, isSecret) {
  if (isSecret) {
    const worthPlaying = values.filter((row) => !/^~?0%$/.test(row.label));
    return `Hint: ${worthPlaying.map((row) => `${row.advice}, ${row.words}`).join("; ")}.`;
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
