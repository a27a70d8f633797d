// Makes a double click, or a key that is pressed twice or held, count once.
//
// The page changes within milliseconds of the first click. So the second would land on whatever
// is there by then: the other side's move, or the button that shows the other person's cards.

const REPEAT_MILLISECONDS = 450;
const DOUBLE_CLICK_MILLISECONDS = 900; // The system may count a slower pair as a double click.
const SAME_PLACE_PIXELS = 10;
const CLICKING_KEYS = ["Enter", " "];

let last = null; // the last click that counted

function isGuarded(element) {
  return Boolean(element.closest?.("button:not(.repeatable, [aria-disabled='true'])"));
}

function isRepeat(click) {
  if (last === null) {
    return false;
  }
  const isByKey = click.detail === 0;
  if (isByKey !== (last.detail === 0)) {
    return false;
  }
  const distance = Math.hypot(click.clientX - last.clientX, click.clientY - last.clientY);
  const limit = click.detail === 2 ? DOUBLE_CLICK_MILLISECONDS : REPEAT_MILLISECONDS;
  return (isByKey || distance < SAME_PLACE_PIXELS) && click.timeStamp - last.timeStamp < limit;
}

function onClick(event) {
  if (!isGuarded(event.target)) {
    return;
  }
  if (isRepeat(event)) {
    event.stopPropagation();
    event.preventDefault();
  } else {
    last = event;
  }
}

function onKey(event) {
  if (!CLICKING_KEYS.includes(event.key)) {
    last = null; // The person has moved on to something else.
  } else if (event.repeat && isGuarded(event.target)) {
    event.preventDefault();
  }
}

export function ignoreRepeats() {
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKey, { capture: true });
}
