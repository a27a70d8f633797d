// Shows the page that the address asks for: the form for a new match, or "#match=ID".
import { keepToken, matchPath, request, startMatch, tokenOf } from "./api.js";
import { reportingErrors } from "./dom.js";
import { showMatch } from "./match.js";
import { showSetup } from "./setup.js";

const main = document.querySelector("main");
const fileInput = document.getElementById("file");

// Aborting this ends the requests and the event listeners of the page that is shown.
let currentPage = new AbortController();

async function showPage() {
  currentPage.abort();
  currentPage = new AbortController();
  const signal = currentPage.signal;
  const address = new URLSearchParams(location.hash.slice(1));
  const id = address.get("match");

  const catalogue = await request("catalogue", { signal });
  main.replaceChildren();
  if (!id) {
    showSetup(main, catalogue);
    return;
  }
  if (address.has("join")) {
    await join(id, address.get("join"));
  }
  await showMatch(main, catalogue, id, signal);
}

/** Exchanges an invitation for a seat, and takes the invitation out of the address. */
async function join(id, invitation) {
  try {
    const { token } = await request(`${matchPath(id)}/join`, { body: { invitation } });
    keepToken(id, token);
  } catch (error) {
    // A browser that has a token is the guest, who is coming back by the same link.
    if (!tokenOf(id)) {
      throw error;
    }
  }
  history.replaceState(null, "", `#match=${id}`);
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
  // The record goes as text, since parsing it would round a long seed.
  await startMatch(`{"record": ${text}}`);
}

document.getElementById("open").onclick = () => fileInput.click();
fileInput.onchange = reportingErrors(openRecord);
addEventListener("hashchange", reportingErrors(showPage));
reportingErrors(showPage)();
