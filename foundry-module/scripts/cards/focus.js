// Every change draws a card again. This file keeps that from costing the user a click or the focus.

/**
 * This is the control of a card that has the focus, with the chat log that it is in.
 * @type {{control: HTMLElement, log: Element | null | undefined} | null}
 */
let focused = null;
/**
 * This settles once the pointer that was last pressed on a card has been released.
 * @type {Promise<unknown>}
 */
let release = Promise.resolve();
/** This watches the log, because Foundry replaces a message only after our rows are drawn in it. */
const replacements = new MutationObserver(restoreFocus);

/**
 * Follows clicks and the focus on a card. The listeners are on the card itself, because a
 * popped-out chat log is another document.
 * @param {HTMLElement} card
 */
export function followInput(card) {
  card.addEventListener("pointerdown", () => awaitRelease(card.ownerDocument.defaultView), true);
  card.addEventListener("click", ignoreSecondClick, true);
  card.addEventListener("focusin", ({ target }) => {
    const control = /** @type {HTMLElement} */ (target);
    const log = card.closest(".message")?.parentElement;
    focused = control.dataset.control ? { control, log } : null;
    if (focused?.log) replacements.observe(focused.log, { childList: true });
  });
  card.addEventListener("focusout", ({ target }) => setTimeout(forgetIfLeft, 0, target));
}

/** @param {Window | null} view */
function awaitRelease(view) {
  release = new Promise((resolve) => {
    // The timeout lets the click happen first, which follows the release.
    const afterClick = () => view?.setTimeout(resolve);
    for (const type of ["pointerup", "pointercancel", "blur"]) {
      view?.addEventListener(type, afterClick, { once: true });
    }
  });
}

/**
 * Stops the second click of a double click, which would press the button that replaced the first.
 * @param {MouseEvent} event
 */
function ignoreSecondClick(event) {
  const target = /** @type {Element} */ (event.target);
  const isRowButton = target.closest(".gambeson-rows button:not([aria-expanded])");
  if (event.detail > 1 && isRowButton) event.stopPropagation();
}

/**
 * Forgets a control that the user has left. One that lost the focus by being replaced is kept.
 * @param {HTMLElement} control
 */
function forgetIfLeft(control) {
  const wasLeft = control.isConnected && control.ownerDocument.activeElement !== control;
  if (focused?.control === control && wasLeft) focused = null;
}

/** Resolves once no click is under way. A click is lost if its button is replaced in the middle. */
export function clickEnded() {
  return release;
}

/**
 * Names a control, so that the focus can be given to its successor when the row is drawn again.
 * @template {HTMLElement} Control
 * @param {RowId} rowId
 * @param {string} name
 * @param {Control} control
 */
export function trackFocus({ index, message, target }, name, control) {
  Object.assign(control.dataset, { control: name, row: `${message.id} ${target} ${index}` });
  return control;
}

/**
 * Gives the focus to the successor of the control that had it, or else to another control of its
 * row. It does not move on to Undo, which a second press of Enter would then set off.
 */
export function restoreFocus() {
  if (!focused?.log || focused.control.isConnected) return;
  const { activeElement, body } = focused.log.ownerDocument;
  if (activeElement !== body) return;
  const { control, row = "" } = focused.control.dataset;
  const [messageId] = row.split(" ");
  /** @type {NodeListOf<HTMLElement>} */
  const ofCard = focused.log.querySelectorAll(`[data-row^="${messageId} "]`);
  const inRow = (/** @type {string | undefined} */ name) =>
    [...ofCard].find(({ dataset }) => dataset.row === row && dataset.control === name);
  const successor = inRow(control) ?? inRow("next") ?? inRow("details") ?? ofCard[0];
  const { selectionEnd, selectionStart } = /** @type {HTMLInputElement} */ (focused.control);
  successor?.focus({ preventScroll: true });
  if (selectionStart != null && successor?.dataset.control === control) {
    /** @type {HTMLInputElement} */ (successor).setSelectionRange(selectionStart, selectionEnd);
  }
}
