// A cell of the cross-table opens the matches between its two players.
const dialog = document.getElementById("replay");
const choice = dialog.querySelector("select");
const film = document.getElementById("film");
choice.onchange = () => showFilm(film, reel, Number(choice.value));
document.getElementById("close").onclick = () => dialog.close();
document.getElementById("cross").onclick = ({ target }) => {
  if (!target.dataset.pair) return;
  const pair = target.dataset.pair.split(" ").map(Number);
  const theirs = matches.filter(([, first, second]) => pair.includes(first) && pair.includes(second));
  choice.replaceChildren(...theirs.map(([film, , , title]) => new Option(title, film)));
  choice.onchange();
  dialog.showModal();
  film.querySelector("input").focus(); // The arrow keys then step through the match.
};
