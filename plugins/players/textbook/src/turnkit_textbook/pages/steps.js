// Shows the parts of the page that belong to the present step.
const slider = document.querySelector("input");
const parts = document.querySelectorAll("[data-since]");

function show(wanted) {
  slider.value = wanted; // The slider keeps its value within bounds.
  const step = slider.valueAsNumber;
  for (const part of parts) {
    const { since, until } = part.dataset;
    part.classList.toggle("now", Number(since) <= step && step < Number(until));
  }
  document.querySelector("output").value = `Step ${step} of ${slider.max}`;
  document.querySelector(".ring.now")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

document.querySelector("#back").onclick = () => show(slider.valueAsNumber - 1);
document.querySelector("#next").onclick = () => show(slider.valueAsNumber + 1);
slider.oninput = () => show(slider.valueAsNumber);
// A presenter's remote control sends PageUp and PageDown.
const KEYS = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 };
document.onkeydown = (event) => {
  if (event.key in KEYS) {
    event.preventDefault();
    show(slider.valueAsNumber + KEYS[event.key]);
  }
};
show(0);
