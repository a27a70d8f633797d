// Fills `root` with one film of a reel: its picture, its caption, and controls to step through it.
// `data` is what reels.py packs, and `number` says which film.
const showFilm = (root, data, number) => {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

  // A packed frame keeps the first elements of the frame before, and lists only those that it adds.
  const frames = [];
  let numbers = [];
  for (const [width, height, kept, added, caption] of data.films[number]) {
    numbers = numbers.slice(0, kept).concat(added);
    frames.push({ width, height, caption, numbers });
  }

  const stage = make("div", {});
  const caption = make("p", { ariaLive: "polite" });
  const slider = make("input", { type: "range", min: 0, max: frames.length - 1, ariaLabel: "Move" });

  const showFrame = (index) => {
    slider.value = index; // The slider keeps the index in range.
    const frame = frames[slider.valueAsNumber];
    const elements = frame.numbers.map((each) => data.elements[each]).join("");
    stage.innerHTML = `<svg viewBox="0 0 ${frame.width} ${frame.height}" role="img">${elements}</svg>`;
    const svg = stage.firstChild;
    Object.assign(svg.style, {
      width: `${frame.width}px`,
      maxWidth: "100%",
      maxHeight: "60vh",
      fontFamily: "system-ui, sans-serif",
    });
    svg.ariaLabel = frame.caption;
    caption.textContent = frame.caption;
  };

  const stepButton = (textContent, step) =>
    make("button", { textContent, onclick: () => showFrame(slider.valueAsNumber + step) });
  slider.oninput = () => showFrame(slider.valueAsNumber);
  const controls = make("div", {});
  Object.assign(controls.style, { display: "flex", gap: "0.5em", margin: "0.5em 0" });
  Object.assign(slider.style, { flex: "1", minWidth: "0", maxWidth: "30em" });
  controls.append(stepButton("Back", -1), slider, stepButton("Next", 1));

  // The controls come first, so that they stay in place when a picture or a caption changes size.
  root.replaceChildren(controls, stage, caption);
  showFrame(0);
};
