// Helpers that build elements and windows. Text is only ever added as text, so that a name cannot
// carry markup.

/**
 * @param {string} key
 * @param {Record<string, unknown>} [values]
 */
export function localize(key, values = {}) {
  return game.i18n.format(`GAMBESON.${key}`, values);
}

/**
 * Creates an element. A string in place of `properties` is its class names. Children that are false
 * or null are skipped, so that a caller can write `condition && child`.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string | false | null | undefined)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  Object.assign(node, typeof properties === "string" ? { className: properties } : properties);
  for (const child of children) if (child) node.append(child);
  return node;
}

/**
 * Creates a button that ignores clicks while its action runs, and never submits the sheet around
 * it. It is not disabled meanwhile, because that would cost it the focus.
 * @param {Node | string} label
 * @param {() => unknown} action
 * @param {string} [className]
 */
export function button(label, action, className = "") {
  const node = element("button", { type: "button", className }, label);
  node.addEventListener("click", async () => {
    if (node.ariaDisabled) return;
    node.ariaDisabled = "true";
    try {
      await action();
    } finally {
      node.ariaDisabled = null;
    }
  });
  return node;
}

/**
 * @param {string} className
 * @param {string[]} texts
 */
export function list(className, texts) {
  return element("ul", className, ...texts.map((text) => element("li", {}, text)));
}

/**
 * Keeps track of elements without keeping them alive. Searching the page for them would miss a
 * popped-out window, which is another document.
 */
export class OnPage {
  /** @type {Set<WeakRef<HTMLElement>>} */
  #references = new Set();

  /** @param {HTMLElement} node */
  add(node) {
    this.#references.add(new WeakRef(node));
  }

  /** Returns the elements that are in a document now. */
  connected() {
    return [...this.#references].flatMap((reference) => {
      const node = reference.deref();
      if (!node) this.#references.delete(reference);
      return node?.isConnected ? [node] : [];
    });
  }
}

/** @type {WeakMap<Element, () => HTMLElement>} */
const drawers = new WeakMap();
const liveNodes = new OnPage();

/**
 * Draws an element that `redraw` keeps up to date, with no need to render its window again.
 * @param {() => HTMLElement} draw
 */
export function live(draw) {
  const node = draw();
  drawers.set(node, draw);
  liveNodes.add(node);
  return node;
}

/** Draws every `live` element again. */
export function redraw() {
  for (const old of liveNodes.connected()) {
    const draw = drawers.get(old);
    const fresh = draw && live(draw);
    // An element that has not changed is left alone, so that no click or focus is lost.
    if (fresh && !fresh.isEqualNode(old)) old.replaceWith(fresh);
  }
}

/**
 * Shows a notification. Its text is escaped, because Foundry draws it as HTML.
 * @param {"info" | "warn"} level
 * @param {string} text
 * @param {{permanent?: boolean}} [options]
 */
export function notify(level, text, options) {
  ui.notifications[level](element("p", {}, localize("Notification", { text })).innerHTML, options);
}

/**
 * A Foundry window that is filled with elements instead of a template. A subclass implements
 * `_renderHTML`.
 */
export class PlainWindow extends foundry.applications.api.ApplicationV2 {
  /** @type {AnyObject} */
  static DEFAULT_OPTIONS = { classes: ["gambeson-window"], position: { width: 480 } };
  /** @type {Map<string, Promise<PlainWindow>>} */
  static #open = new Map();
  #key = "";

  /**
   * Opens the one window of this kind for this actor, or brings it to the front as it is.
   * @param {Actor} [actor]
   */
  static async open(actor) {
    const key = `${this.name} ${actor?.uuid}`;
    const opened = PlainWindow.#open.get(key);
    if (opened) return (await opened).bringToFront();
    const window = new this(actor);
    window.#key = key;
    PlainWindow.#open.set(key, window.render({ force: true }));
  }

  _onClose() {
    PlainWindow.#open.delete(this.#key);
  }

  /**
   * @param {HTMLElement} result
   * @param {HTMLElement} content
   */
  _replaceHTML(result, content) {
    content.replaceChildren(result);
  }
}
