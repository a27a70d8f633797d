// The stage, on which a position's picture stands.
//
// It keeps the size of the largest picture so far, so that the buttons below it stay in place.
// Where the spots are too small for a finger, the first tap zooms in.
import { arrowsFor } from "./arrows.js";
import { button, fill, make } from "./dom.js";

const SMALLEST_SPOT_PIXELS = 32;
const ZOOMED_SPOT_PIXELS = 46;
const HAS_FINGERS = matchMedia("(max-width: 50rem), (pointer: coarse)");

export class Stage {
  size = [0, 0];
  zoom = 1;

  /** `overlay` is laid over the picture. */
  constructor(overlay) {
    this.picture = make("div", { className: "picture" });
    this.arrows = make("div", { className: "arrows", ariaHidden: "true" });
    this.sheet = make("div", { className: "sheet" }, this.picture, this.arrows, overlay);
    this.window = make("div", { className: "window" }, this.sheet);
    this.zoomOut = button("Whole board", () => this.setZoom(1), { className: "zoom-out", hidden: true });
    this.element = make("div", { className: "stage" }, this.window, this.zoomOut);
  }

  show({ size: [width, height], svg, text }) {
    this.size = [Math.max(this.size[0], width), Math.max(this.size[1], height)];
    this.share = width / this.size[0];
    this.element.style.setProperty("--ratio", this.size[0] / this.size[1]);
    this.element.style.setProperty("--width", `${this.size[0]}px`);
    this.element.classList.toggle("text", !svg);
    this.setZoom(1);
    if (svg) {
      this.picture.innerHTML = svg; // The server has escaped all the text in it.
    } else {
      this.picture.style.minHeight = `${this.picture.offsetHeight}px`;
      fill(this.picture, make("pre", {}, text));
    }
  }

  showArrows(frame, values) {
    fill(this.arrows, arrowsFor(frame, values));
  }

  clear() {
    fill(this.picture);
    fill(this.arrows);
  }

  /** Returns whether this spot, which may be missing, is too small for a finger. */
  needsZoom(spot) {
    return HAS_FINGERS.matches && Boolean(spot) && this.zoom === 1 && sizeOf(spot) < SMALLEST_SPOT_PIXELS;
  }

  /** Zooms in around a tap on a small spot, and returns whether it has done so. */
  zoomsFor(click) {
    const isByKey = click.detail === 0;
    if (isByKey || !this.needsZoom(click.currentTarget)) {
      return false;
    }
    const box = this.window.getBoundingClientRect();
    this.setZoom(ZOOMED_SPOT_PIXELS / sizeOf(click.currentTarget));
    // What was under the finger stays under it.
    this.window.scrollTo((click.clientX - box.left) * (this.zoom - 1), (click.clientY - box.top) * (this.zoom - 1));
    return true;
  }

  setZoom(zoom) {
    this.zoom = zoom;
    this.sheet.style.setProperty("--share", `${100 * this.share * zoom}%`);
    this.element.classList.toggle("zoomed", zoom > 1);
    this.zoomOut.hidden = zoom === 1;
  }
}

function sizeOf(spot) {
  return Math.max(spot.offsetWidth, spot.offsetHeight);
}
