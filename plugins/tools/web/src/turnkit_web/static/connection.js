// Keeps one match's view up to date, by long polling.
import { matchPath, pause, request } from "./api.js";
import { showError } from "./dom.js";

const FINAL_STATUSES = [403, 404];
const RETRY_MILLISECONDS = 1000;

export class Connection {
  gaze = { at: null, seat: null, whole: false }; // what the user is looking at; see views.py
  tag = ""; // the tag of the latest view
  watching = null; // the AbortController of the request that waits for a change

  /** `onView` is called with each new view. `leaving` aborts when the user goes to another page. */
  constructor(ticket, leaving, onView) {
    this.ticket = ticket;
    this.leaving = leaving;
    this.onView = onView;
  }

  /** Sends one of the server's actions, and returns its answer. */
  ask(action, body, signal = this.leaving) {
    const { id, token } = this.ticket;
    return request(`${matchPath(id)}/${action}`, { body: { seat: this.gaze.seat, ...body }, token, signal });
  }

  /** Sends an action that changes the match, and shows the view that comes back. */
  async act(action, body) {
    this.watching?.abort(); // Otherwise, an older view could arrive after the newer one.
    try {
      const view = await this.ask(action, body);
      Object.assign(this.gaze, { at: null, whole: false });
      this.accept(view);
    } finally {
      this.watch();
    }
  }

  /** Looks at something else. */
  look(changes) {
    Object.assign(this.gaze, changes);
    this.watch("");
  }

  /** Fetches the view. Given the `tag` of a view, the server waits until it has a different one. */
  async load(tag = "", signal = this.leaving) {
    const { at, seat, whole } = this.gaze;
    const query = new URLSearchParams({ tag, at: at ?? "", seat: seat ?? "", whole });
    const { id, token } = this.ticket;
    const view = await request(`${matchPath(id)}?${query}`, { token, signal });
    if (!signal.aborted && (view.tag !== this.tag || !tag)) {
      this.accept(view);
    }
  }

  accept(view) {
    this.tag = view.tag;
    this.onView(view);
  }

  /**
   * Waits for changes, again and again, also while the server is down.
   * A browser has few connections for one server, so a tab that is out of sight doesn't wait.
   */
  async watch(firstTag = this.tag) {
    this.watching?.abort();
    this.watching = new AbortController();
    const signal = AbortSignal.any([this.watching.signal, this.leaving]);
    let tag = firstTag;
    let hasFailed = false;
    while (!signal.aborted && (!document.hidden || !tag)) {
      try {
        await this.load(tag, signal);
        tag = this.tag;
        if (hasFailed) {
          showError("");
          hasFailed = false;
        }
      } catch (error) {
        if (signal.aborted) {
          return;
        }
        showError(error.message);
        if (FINAL_STATUSES.includes(error.status)) {
          return;
        }
        hasFailed = true;
        tag = ""; // With no tag, the server answers at once when it is back.
        await pause(RETRY_MILLISECONDS);
      }
    }
  }
}
