// The home page: this browser's matches, and the form for a new one.
import { request } from "./api.js";
import { button, fill, make } from "./dom.js";
import { SetupForm } from "./setup.js";
import { addressOf, allTickets, forgetTicket } from "./tickets.js";

export async function showHome(main, catalogue, leaving) {
  const body = { tickets: allTickets() };
  const { matches } = await request("home/mine", { body, signal: leaving });
  const form = new SetupForm(catalogue, matchLists(matches, catalogue.keptDays), leaving);
  fill(main, form.element);
  document.title = "Turnkit";
  await form.chooseFirstGame();
}

/** Returns the list of the running matches, and that of the finished ones. */
function matchLists(matches, keptDays) {
  const running = matches.filter((match) => !match.isOver);
  const finished = matches.filter((match) => match.isOver);
  const list = (some) => make("ul", { className: "my-matches" }, some.map(matchItem));
  const summary = make("summary", {}, `Finished matches (${finished.length}), kept for ${keptDays} days`);
  return [
    running.length > 0 && make("section", { id: "running" }, make("h2", {}, "Your matches"), list(running)),
    finished.length > 0 && make("details", { id: "finished" }, summary, list(finished)),
  ];
}

function matchItem({ ticket, game, players, state, changed }) {
  const when = new Date(1000 * changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const link = make("a", { href: addressOf(ticket) }, [
    make("b", {}, game),
    make("span", { className: state === "Your move" ? "badge urgent" : "badge" }, state),
    make("small", {}, `${players} · ${when}`),
  ]);
  const remove = async () => {
    if (confirm(`Delete this match of ${game}? That can't be undone.`)) {
      await request("home/delete", { body: ticket });
      forgetTicket(ticket);
      // The row stays until the page is left, so that no other row slides under the pointer.
      item.style.minHeight = `${item.offsetHeight}px`;
      fill(item, make("span", { className: "dim", role: "status", tabIndex: -1 }, "Deleted."));
      item.firstChild.focus(); // The keyboard keeps its place in the list.
    }
  };
  const item = make("li", {}, link, button("Delete", remove, { ariaLabel: `Delete this match of ${game}` }));
  return item;
}
