// Functions that are sent to the page as text. Each must stand alone.

/** @typedef {{ timers: Set<unknown>, stop(): void }} Watch */

/** Notes the short timers that an action sets, such as a search box's debounce. */
function watch() {
  const key = Symbol.for("athena.watch");
  const scope = /** @type {any} */ (window);
  scope[key]?.stop();
  const { setTimeout: set, clearTimeout: clear } = scope;
  const timers = new Set();
  /** @type {(work: unknown, delay?: number, ...rest: unknown[]) => unknown} */
  const setNoted = (work, delay = 0, ...rest) => {
    const timer = set(work, delay, ...rest);
    if (delay <= 500 && scope[key]?.timers === timers && timers.size < 1000) {
      timers.add(timer);
      set(() => timers.delete(timer), delay);
    }
    return timer;
  };
  /** @param {unknown} timer */
  const clearNoted = (timer) => {
    timers.delete(timer);
    clear(timer);
  };
  const stop = () => {
    if (scope.setTimeout === setNoted) scope.setTimeout = set;
    if (scope.clearTimeout === clearNoted) scope.clearTimeout = clear;
    if (scope[key]?.timers === timers) delete scope[key];
  };
  // In case the action fails, and nothing waits for it.
  set(stop, 10_000);
  Object.assign(scope, { setTimeout: setNoted, clearTimeout: clearNoted, [key]: { timers, stop } });
}

/**
 * Waits until the page has loaded, and has stopped changing and moving.
 * @param {number} patience the longest wait for the load or a timer, in milliseconds
 */
async function rest(patience) {
  /** @type {Watch | undefined} */
  const watch = /** @type {any} */ (window)[Symbol.for("athena.watch")];
  const start = performance.now();
  let quietFrames = 0;
  const stir = () => {
    quietFrames = 0;
  };
  const observer = new MutationObserver(stir);
  observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  addEventListener("scroll", stir, true);
  /** @param {Animation} animation */
  const matters = (animation) =>
    animation.playState === "running" &&
    Number(animation.effect?.getComputedTiming().endTime) <= 1000 &&
    !/color|background|border|shadow|outline|fill|stroke|filter/.test(
      /** @type {CSSTransition} */ (animation).transitionProperty,
    );
  for (let frames = 0; ; frames++) {
    // A hidden tab or frame draws nothing.
    await new Promise((wake) => {
      requestAnimationFrame(wake);
      AbortSignal.timeout(100).onabort = wake;
    });
    if (frames === 1) watch?.stop();
    const waited = performance.now() - start;
    const isBusy = watch?.timers.size || document.readyState !== "complete";
    const isMoving = ++quietFrames < 2 || document.getAnimations().some(matters);
    if (frames > 0 && (isBusy ? waited > patience : !isMoving || waited > 700)) break;
  }
  observer.disconnect();
  removeEventListener("scroll", stir, true);
}

function focused() {
  /** @type {Element | null | undefined} */
  let element;
  for (let next = document.activeElement; next; ) {
    element = next;
    const inner = next.shadowRoot ?? /** @type {HTMLIFrameElement} */ (next).contentDocument;
    next = inner?.activeElement ?? null;
  }
  return element;
}

/**
 * What the browser says in its bubble when a form is refused, which is no part of the page.
 * @param {HTMLInputElement | undefined} field
 */
function complaint(field) {
  return field?.matches(":user-invalid") ? field.validationMessage : "";
}

function viewport() {
  return [scrollX, scrollY, innerWidth, innerHeight];
}

/**
 * Focuses a field, and selects its text or goes to the end. Gives whether it has the focus.
 * @this {HTMLInputElement}
 * @param {boolean} selectAll
 */
function enter(selectAll) {
  this.focus();
  const selection = getSelection();
  if (this.isContentEditable) selection?.selectAllChildren(this);
  else this.select?.();
  if (!selectAll) selection?.modify("move", "forward", "documentboundary");
  const active = /** @type {Document} */ (this.getRootNode()).activeElement;
  return this.contains(active) || (this.isContentEditable && !!active?.contains(this));
}

/**
 * Sets a field that takes no typing, such as a date. Gives whether it took the value.
 * @this {HTMLInputElement}
 * @param {string} value
 */
function setValue(value) {
  const before = this.value;
  // React watches the element's own setter, and ignores a change that went through it.
  const set = (/** @type {string} */ to) => Reflect.set(HTMLInputElement.prototype, "value", to, this);
  set(value);
  if (this.value.toLowerCase() !== value.toLowerCase()) {
    set(before);
    return false;
  }
  for (const type of ["input", "change"]) {
    this.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
  }
  return true;
}

/** @this {HTMLOptionElement} */
function choose() {
  const list = this.closest("select");
  list?.focus();
  this.selected = true;
  for (const type of ["input", "change"]) {
    list?.dispatchEvent(new Event(type, { bubbles: true, composed: type === "input" }));
  }
}

/**
 * Scrolls the page, or the pane in the middle of it.
 * @param {number} top
 */
function scroll(top) {
  let pane = document.elementFromPoint(innerWidth / 2, innerHeight / 2);
  for (let inner = pane; inner; ) {
    pane = inner;
    const next = inner.shadowRoot?.elementFromPoint(innerWidth / 2, innerHeight / 2) ?? null;
    inner = next === pane ? null : next;
  }
  for (; pane; pane = pane.parentElement ?? /** @type {ShadowRoot} */ (pane.getRootNode()).host) {
    const before = pane.scrollTop;
    if (/auto|scroll/.test(getComputedStyle(pane).overflowY)) pane.scrollBy({ top, behavior: "instant" });
    if (pane.scrollTop !== before) return;
  }
  scrollBy({ top, behavior: "instant" });
}

/**
 * Lays a numbered grid over an element, and gives the grid.
 * @this {Element}
 * @param {number} spacing
 */
function drawGrid(spacing) {
  const { left, top, width, height } = this.getBoundingClientRect();
  const grid = Object.assign(document.createElement("canvas"), { width, height, popover: "manual" });
  grid.style.cssText = `all:initial;position:fixed;left:${left}px;top:${top}px;pointer-events:none`;
  const pen = /** @type {CanvasRenderingContext2D} */ (grid.getContext("2d"));
  pen.fillStyle = "#e0f";
  for (let x = 0; x < width; x += spacing) {
    pen.fillRect(x, 0, 1, height);
    pen.fillText(`${x}`, x + 3, 10);
  }
  for (let y = spacing; y < height; y += spacing) {
    pen.fillRect(0, y, width, 1);
    pen.fillText(`${y}`, 3, y - 3);
  }
  document.documentElement.appendChild(grid).showPopover();
  return grid;
}

/** @this {Node} */
function centre() {
  const element = this instanceof Element ? this : this.parentElement;
  element?.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
}

/** @this {Element} */
function remove() {
  this.remove();
}

module.exports = {
  centre,
  choose,
  complaint,
  drawGrid,
  enter,
  focused,
  remove,
  rest,
  scroll,
  setValue,
  viewport,
  watch,
};
