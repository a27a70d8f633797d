// Shows the page that the address asks for: the home page, an invitation, or a match.
import { pause, request } from "./api.js";
import { fill, make, reportingErrors, showError } from "./dom.js";
import { showHome } from "./home.js";
import { showInvitation } from "./invitation.js";
import { showMatch } from "./match.js";
import { showRecord } from "./record.js";
import { ignoreRepeats } from "./repeats.js";
import { allTickets, findTicket } from "./tickets.js";

const RETRY_MILLISECONDS = 2000;

const main = document.querySelector("main");
const fileInput = document.getElementById("file");

// Aborting this ends the requests and the event listeners of the page that is shown.
let currentPage = new AbortController();

/** Ends the page that is shown, and returns the signal that will end the next one. */
function leavePage() {
  currentPage.abort();
  currentPage = new AbortController();
  showError("");
  return currentPage.signal;
}

async function showPage() {
  const leaving = leavePage();
  try {
    const catalogue = await request("catalogue", { signal: leaving });
    await showAddress(new URLSearchParams(location.hash.slice(1)), catalogue, leaving);
    scrollTo(0, 0);
  } catch (error) {
    if (leaving.aborted) {
      return;
    }
    const home = make("a", { href: "#" }, "Go to the home page");
    fill(main, make("section", { className: "card" }, make("p", { role: "alert" }, error.message), home));
    if (!error.status) { // The server didn't answer at all.
      await pause(RETRY_MILLISECONDS);
      if (!leaving.aborted) {
        showPage();
      }
    }
  }
}

function showAddress(address, catalogue, leaving) {
  const id = address.get("match");
  const guest = address.has("guest") ? Number(address.get("guest")) : null;
  if (!id) {
    return showHome(main, catalogue, leaving);
  }
  if (address.has("join")) {
    return showInvitation(main, id, guest, address.get("join"));
  }
  const ticket = findTicket(id, guest);
  if (ticket) {
    return showMatch(main, catalogue, ticket, leaving);
  }
  const hasOtherSeat = allTickets().some((each) => each.id === id);
  const message = hasOtherSeat
    ? "This address is another player's. Your own seat in the match is on the home page."
    : "This match is somebody else's. To play in it, ask its host for the invitation link.";
  throw Object.assign(new Error(message), { status: 403 });
}

/** Opens the record that the user has chosen. */
async function openRecord() {
  const text = await fileInput.files[0].text();
  fileInput.value = ""; // Otherwise, choosing the same file again would be no change.
  try {
    JSON.parse(text);
  } catch {
    throw new Error("That is not a match record. Open a file that --save or Download wrote.");
  }
  await showRecord(main, await request("catalogue"), text, leavePage);
}

ignoreRepeats();
document.getElementById("open").onclick = () => fileInput.click();
document.getElementById("error").onclick = () => showError("");
fileInput.onchange = reportingErrors(openRecord);
addEventListener("hashchange", showPage);
showPage();
