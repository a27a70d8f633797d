// Long work for one tab: an analysis, a review or a solution. There is one piece at a time.
//
// The page asks the same question again and again, and gets the answer as it stands each time.
import { pause, TAB } from "./api.js";

const STOPPED = 409;
const RETRY_MILLISECONDS = 200;

export class Work {
  current = null; // the work in hand: its `action`, its `label` and its `progress`

  constructor(match) {
    this.match = match;
  }

  /** Works until the answer is final, and passes each answer on. A failure is an answer's `problem`. */
  async run(action, body, label, onAnswer) {
    const job = { action, label, progress: null };
    this.current = job;
    this.match.render();
    while (this.current === job) {
      const answer = await this.step(action, body);
      if (answer && this.current === job) {
        job.progress = answer.progress ?? null;
        if (answer.isDone) {
          this.current = null;
        }
        onAnswer(answer);
        this.match.render();
      }
    }
  }

  /** Returns the next answer, or null if the server has dropped the work for an earlier request. */
  async step(action, body) {
    try {
      return await this.match.ask(action, { ...body, tab: TAB });
    } catch (error) {
      if (error.status === STOPPED) {
        await pause(RETRY_MILLISECONDS);
        return null;
      }
      return { isDone: true, problem: error.message };
    }
  }

  stop() {
    if (this.current) {
      this.current = null;
      // It must get through even when the page is being left, and nobody needs its answer.
      this.match.ask("stop", { tab: TAB }, null).catch(() => {});
    }
  }
}
