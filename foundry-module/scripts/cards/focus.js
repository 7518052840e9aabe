// Every change draws a card again. This keeps that from costing the user a click or the focus.

/** @type {{control: HTMLElement, log: Element | null | undefined} | null} */
let focused = null;
/** @type {Promise<unknown>} */
let release = Promise.resolve();
/** Foundry puts a message that it has drawn again into the log only after our rows are in it. */
const replacements = new MutationObserver(restoreFocus);

/**
 * The listeners are on the card, because a popped-out chat log is another document.
 * @param {HTMLElement} card
 */
export function followInput(card) {
  card.addEventListener(
    "pointerdown",
    () => {
      const view = card.ownerDocument.defaultView;
      release = new Promise((done) => {
        // After the click, which follows the release.
        const later = () => view?.setTimeout(done);
        for (const type of ["pointerup", "pointercancel", "blur"])
          view?.addEventListener(type, later, { once: true });
      });
    },
    true,
  );
  card.addEventListener("focusin", ({ target }) => {
    const control = /** @type {HTMLElement} */ (target);
    focused = control.dataset.control
      ? { control, log: card.closest(".message")?.parentElement }
      : null;
    if (focused?.log) replacements.observe(focused.log, { childList: true });
  });
  card.addEventListener("focusout", ({ target }) =>
    setTimeout(() => {
      const { control } = focused ?? {};
      if (
        control &&
        control === target &&
        control.isConnected &&
        control.ownerDocument.activeElement !== control
      )
        focused = null;
    }),
  );
  // The second click of a double click would press the button that has replaced the first.
  card.addEventListener(
    "click",
    (event) => {
      if (
        event.detail > 1 &&
        /** @type {Element} */ (event.target).closest(".gambeson-rows button:not([aria-expanded])")
      )
        event.stopPropagation();
    },
    true,
  );
}

/** A click is lost if its button is replaced between press and release. */
export function clickEnded() {
  return release;
}

/**
 * Names a control, so that its successor can be found.
 * @template {HTMLElement} Control
 * @param {Place} place
 * @param {string} name
 * @param {Control} control
 */
export function named({ index, message, target }, name, control) {
  Object.assign(control.dataset, { control: name, row: `${message.id} ${target} ${index}` });
  return control;
}

/**
 * Gives the focus to the successor of the control that had it, or else to another of its row. Never
 * to Undo, which a second press of Enter would then set off.
 */
export function restoreFocus() {
  if (!focused?.log || focused.control.isConnected) return;
  const { activeElement, body } = focused.log.ownerDocument;
  if (activeElement !== body) return;
  const { control, row = "" } = focused.control.dataset;
  const ofCard = [
    .../** @type {NodeListOf<HTMLElement>} */ (
      focused.log.querySelectorAll(`[data-row^="${row.split(" ")[0]} "]`)
    ),
  ];
  const ofRow = ofCard.filter((one) => one.dataset.row === row);
  const [successor = ofCard[0]] = [control, "next", "details"].flatMap((name) =>
    ofRow.filter((one) => one.dataset.control === name),
  );
  const { selectionEnd, selectionStart } = /** @type {HTMLInputElement} */ (focused.control);
  successor?.focus({ preventScroll: true });
  if (selectionStart != null && successor?.dataset.control === control) {
    /** @type {HTMLInputElement} */ (successor).setSelectionRange(selectionStart, selectionEnd);
  }
}
