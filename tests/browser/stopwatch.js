// The part of tests/benchmarks/table.py that runs in the page. Each time ends once the result has been laid out.

const PATIENCE_MS = 10_000;

/** The edit: one point of natural armor comes or goes. A second one undoes it. */
const toggle = (actor) =>
  actor.update({ "system.attributes.naturalAC": actor.source.system.attributes.naturalAC ^ 1 });
const numbers = () => document.querySelector(".tab:not([hidden]) .gambeson-panel dl")?.textContent;

function since(began) {
  document.body.getBoundingClientRect();
  return performance.now() - began;
}

/** Milliseconds from now to the first change to the page that makes `isShown` true. */
function timeUntil(isShown) {
  const began = performance.now();
  return new Promise((resolve, reject) => {
    setTimeout(reject, PATIENCE_MS, new Error("it was never shown"));
    new MutationObserver((_, observer) => {
      if (!isShown()) return;
      observer.disconnect();
      resolve(since(began));
    }).observe(document.body, { childList: true, subtree: true });
  });
}

globalThis.stopwatch = {
  /** The same edit with no hook called, so that the module neither hears of it nor draws its strip. */
  async plain(uuid) {
    const [actor, { callAll }] = [standin.find(uuid), Hooks];
    Hooks.callAll = () => {};
    const began = performance.now();
    await toggle(actor);
    const taken = since(began);
    await toggle(actor);
    Hooks.callAll = callAll;
    standin.renderSheet(uuid);
    return taken;
  },

  edit(uuid) {
    const before = numbers();
    const taken = timeUntil(() => numbers() !== before);
    toggle(standin.find(uuid));
    return taken;
  },

  /** From the hook that tells of the next message until each of its rows has a verdict. */
  awaitCard(rows) {
    const { callAll } = Hooks;
    this.card = new Promise((resolve) => {
      Hooks.callAll = (hook, message, ...rest) => {
        if (hook === "createChatMessage") {
          Hooks.callAll = callAll;
          resolve(
            timeUntil(
              () =>
                document.querySelectorAll(
                  `[data-uuid="${message.uuid}"] .gambeson-row .gambeson-badge:not(.gambeson-warning)`,
                ).length === rows,
            ),
          );
        }
        callAll(hook, message, ...rest);
      };
    });
  },
};
