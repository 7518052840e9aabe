// Shows the count of open rows at the head of each chat log. Clicks on it lead to them in turn.

import { element, localize, OnPage } from "../common/dom.js";
import { answers } from "./answers.js";
import { cardsInLogs } from "./card.js";
import { recentCards } from "./log.js";
import { isOpen } from "./status.js";
import { owns, targetsOf } from "./targets.js";

/** Counting waits this long, because Apply all changes a card once for each hit. */
const RECOUNT_MS = 50;

const buttons = new OnPage();
let timer = 0;
let clicks = 0;

answers.addEventListener("change", recount);

/**
 * Adds the count to a chat log that Foundry has rendered. Foundry 12 passes jQuery as `html`.
 * @param {unknown} _log
 * @param {HTMLElement | ArrayLike<HTMLElement>} html
 */
export function renderCount(_log, html) {
  if (game.system.id !== "pf1") return;
  const log = "length" in html ? html[0] : html;
  const node = element("button", {
    type: "button",
    title: localize("Row.CountHint"),
    hidden: true,
  });
  node.addEventListener("click", () => goToNext(log));
  log.querySelector(".gambeson-count")?.remove();
  log.prepend(element("div", "gambeson gambeson-count", node));
  buttons.add(node);
  recount();
}

export function recount() {
  clearTimeout(timer);
  timer = setTimeout(() => {
    const count = openRows().length;
    for (const node of buttons.connected()) {
      Object.assign(node, { hidden: !count, textContent: localize("Row.Count", { count }) });
    }
  }, RECOUNT_MS);
}

/**
 * Returns the rows that need this user. Those of a token that is merely selected are left out,
 * because nobody has said that it was attacked.
 */
function openRows() {
  return recentCards().flatMap((message) => {
    const targets = targetsOf(message).filter((target) => owns(game.user, target));
    return (message.systemRolls?.attacks ?? []).flatMap((_, index) =>
      targets.map((target) => ({ message, index, target })).filter(isOpen),
    );
  });
}

/**
 * Scrolls to the next open row in this log, and gives it the focus.
 * @param {HTMLElement} log
 */
function goToNext(log) {
  const messages = new Set(openRows().map(({ message }) => message));
  const cards = cardsInLogs().filter(
    ({ message, root }) => messages.has(message) && log.contains(root),
  );
  const rows = [...log.querySelectorAll(".gambeson-open")].filter((row) =>
    cards.some(({ root }) => root.contains(row)),
  );
  // Foundry draws older messages only once the log is scrolled to its top.
  const hasVisitedAll = clicks % (rows.length + 1) === rows.length;
  if (cards.length < messages.size && hasVisitedAll) {
    clicks = 0;
    log.querySelector(".message")?.scrollIntoView();
    return;
  }
  const row = rows[clicks++ % rows.length];
  row?.scrollIntoView({ block: "center" });
  const control = row?.querySelector('[data-control="next"]') ?? row?.querySelector("button");
  /** @type {HTMLElement | null} */ (control)?.focus({ preventScroll: true });
}
