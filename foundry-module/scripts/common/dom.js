// Building elements. Text is only ever added as text, so a name cannot carry markup.

/**
 * @param {string} key
 * @param {Record<string, unknown>} [values]
 */
export function localize(key, values = {}) {
  return game.i18n.format(`GAMBESON.${key}`, values);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | Partial<HTMLElementTagNameMap[Tag]>} properties or just the class names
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
 * A button that is disabled while its action runs, and never submits the sheet around it.
 * @param {string} label
 * @param {() => unknown} action
 * @param {string} [className]
 */
export function button(label, action, className = "") {
  const node = element("button", { type: "button", className }, label);
  node.addEventListener("click", async () => {
    node.disabled = true;
    try {
      await action();
    } finally {
      node.disabled = false;
    }
  });
  return node;
}

/**
 * Foundry draws a notification as HTML, so its text is escaped first.
 * @param {"info" | "warn"} level
 * @param {string} text
 */
export function notify(level, text) {
  ui.notifications[level](element("p", {}, localize("Notification", { text })).innerHTML);
}

/**
 * One of Foundry's windows, filled with elements instead of a template.
 * A subclass implements `_renderHTML`.
 */
export class PlainWindow extends foundry.applications.api.ApplicationV2 {
  /** @type {Stored} */
  static DEFAULT_OPTIONS = { classes: ["gambeson-window"], position: { width: 480 } };

  /**
   * @param {HTMLElement} result
   * @param {HTMLElement} content
   */
  _replaceHTML(result, content) {
    content.replaceChildren(result);
  }
}
