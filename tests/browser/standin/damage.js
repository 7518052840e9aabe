// pf1's hit points, damage buttons and damage dialog, with their hooks.

const MAXIMUM = 40;
const HP = "system.attributes.hp";

/** Only the distance from the maximum is stored. */
export function prepareHealth(actor) {
  if (game.system.id !== "pf1") return actor;
  const stored = actor.source.system?.attributes?.hp;
  const hp = { nonlethal: 0, temp: 0, ...stored, max: MAXIMUM, value: MAXIMUM + (stored?.offset ?? 0) };
  return Object.assign(actor, { system: { ...actor.system, attributes: { ...actor.system.attributes, hp } } });
}

export function storeHealth(actor, { [`${HP}.value`]: value, ...changes }, options) {
  if (value != null) changes[`${HP}.offset`] = value - MAXIMUM;
  const changed = ["offset", "temp", "nonlethal"].filter((key) => `${HP}.${key}` in changes);
  const hp = Object.fromEntries(changed.map((key) => [key, changes[`${HP}.${key}`] - (actor.system.attributes.hp[key] ?? 0)]));
  return [changes, changed.length ? { ...options, pf1: { deltas: { hp } } } : options];
}

/** No reduction but the caller's. Nonlethal damage fills up to the maximum, and the rest is lethal. */
export async function applyDamage(actor, value, given = {}) {
  if (!value || !actor.testUserPermission(game.user, "OWNER")) return false;
  const options = { ratio: 1, reduction: 0, ...given, value };
  Hooks.callAll("pf1ApplyDamage", actor, options);
  const rolled = Math.floor(options.value * options.ratio);
  const amount = rolled < 0 ? rolled : Math.max(0, rolled - options.reduction);
  if (!amount) return false;
  const { hp } = actor.system.attributes;
  const nonlethal = options.asNonlethal ? Math.min(amount, hp.max - hp.nonlethal) : 0;
  const temp = Math.max(0, Math.min(hp.temp, amount - nonlethal));
  const lethal = amount - nonlethal - temp;
  return actor.update({
    ...nonlethal && { [`${HP}.nonlethal`]: hp.nonlethal + nonlethal },
    ...temp && { [`${HP}.temp`]: hp.temp - temp },
    ...lethal && { [`${HP}.value`]: Math.min(hp.max, hp.value - lethal) },
  });
}

/** The user types in all that pf1's dialog would add up: DR, resistance and a reduction of their own. */
function openDialog(actors, value, context) {
  const dialog = document.createRange().createContextualFragment(
    '<dialog><form method="dialog"><label>Reduction <input value="0"></label><button>Deal</button></form></dialog>',
  ).firstElementChild;
  document.body.append(dialog);
  dialog.showModal();
  dialog.addEventListener("close", () => {
    dialog.remove();
    for (const actor of actors) {
      const options = { ...context, isCritical: undefined, dialog: true, reduction: Number(dialog.querySelector("input").value) };
      Hooks.callAll("pf1ApplyDamageTargetOptions", { extraOptions: context }, { actor }, options);
      actor.applyDamage(value, options);
    }
  });
}

// The buttons act on the selected tokens, any number of times.
addEventListener("click", ({ shiftKey, target: element }) => {
  if (element.dataset.action !== "applyDamage") return;
  const message = standin.find(element.closest(".message").dataset.uuid);
  const { ratio, tags, type, value } = element.dataset;
  const context = {
    element, message, item: message.itemSource, action: message.actionSource, reference: message.uuid,
    attackIndex: Number(element.closest("[data-index]").dataset.index),
    isCritical: type === "critical", asNonlethal: tags.includes("nonlethal"), ratio: Number(ratio),
  };
  const actors = canvas.tokens.controlled.map((token) => token.document.actor);
  if (shiftKey) openDialog(actors, value / ratio, context);
  else for (const actor of actors) actor.applyDamage(value / ratio, context);
});
