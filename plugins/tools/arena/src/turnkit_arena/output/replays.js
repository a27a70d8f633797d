// The report's one script: a click on a cell of the cross-table opens those two players' matches.
// This file is a Jinja template, which report.py fills in.

const reel = {{ reel.data }};
const replays = {{ replays | tojson }};

// This defines showFilm(element, reel, number).
{{ reel.script }}

const dialog = document.getElementById("replay");
const matchList = dialog.querySelector("select");
const film = document.getElementById("film");

function showChosenMatch() {
  showFilm(film, reel, Number(matchList.value));
}

// `places` are the two players' places in the standings, the better one first, as in "0 3".
function openMatchesBetween(places) {
  const theirs = replays.filter((replay) => replay.places.join(" ") === places);
  matchList.replaceChildren(...theirs.map((replay) => new Option(replay.title, replay.film)));
  showChosenMatch();
  dialog.showModal();
  film.querySelector("input").focus(); // The arrow keys then step through the match.
}

matchList.onchange = showChosenMatch;
document.getElementById("close").onclick = () => dialog.close();
document.getElementById("cross").onclick = (event) => {
  const places = event.target.dataset.places;
  if (places) {
    openMatchesBetween(places);
  }
};
