// Takes over pf1's own damage buttons and their dialog, so that they apply a row as its Apply does.

import { localize, notify } from "../common/dom.js";
import { CREATURE_TYPES, ID } from "../common/world.js";
import { relay } from "../connection/relay.js";
import { applyPress } from "./actions.js";
import { isSuiteActive, reportTaken, restoreRatio, sparePools } from "./automation-suite.js";
import { cardOf } from "./card.js";
import { appliedDamage } from "./records.js";
import { nameOf, owns, targetFor } from "./targets.js";

/**
 * Wraps `applyDamage` on the classes of characters and NPCs, which puts us ahead of the modules
 * that wrap their common base class. pf1's hook for damage would not do: it cannot wait for the
 * daemon, and pf1 and other modules go by what `applyDamage` returns.
 */
export function takeOverDamage() {
  for (const type of CREATURE_TYPES) {
    const { prototype } = CONFIG.Actor.documentClasses[type];
    const own = Object.hasOwn(prototype, "applyDamage") ? prototype.applyDamage : null;
    prototype.applyDamage = function (value = 0, options = {}) {
      const applyAsPf1Would = () =>
        (own ?? Object.getPrototypeOf(prototype).applyDamage).call(this, value, options);
      restoreRatio(options);
      return value > 0 && isFromACard(options)
        ? applyFromCard(this, value, options, applyAsPf1Would)
        : applyAsPf1Would();
    };
  }
}

/**
 * Marks the options that come from pf1's damage dialog, if that was on screen. Other modules build
 * a dialog without showing it, and then the user has had no say in it.
 * @param {{rendered: boolean, isHealing: boolean, asNonlethal: boolean}} dialog
 * @param {{actor: Actor}} target
 * @param {AnyObject} options
 */
export function noteDialog({ asNonlethal, isHealing, rendered }, { actor }, options) {
  if (isHealing || !isFromACard(options) || !CREATURE_TYPES.includes(actor.type)) return;
  if (rendered) options[ID] = { openedAsNonlethal: asNonlethal };
  else if (isSuiteActive() && Number.isInteger(options.attackIndex)) sparePools(options);
}

/**
 * Returns whether these options of `applyDamage` come from a card that Gambeson handles now.
 * @param {AnyObject} options
 */
function isFromACard({ element, message }) {
  return (
    Boolean(element && message && cardOf(element)) &&
    !relay.isDryRun &&
    !game.settings.get(ID, "paused")
  );
}

/**
 * Applies the row that a button belongs to. Like pf1's own method, it resolves to the actor if that
 * took damage, and else to false.
 * @param {Actor} actor
 * @param {number} value
 * @param {AnyObject} options
 * @param {() => Promise<unknown>} applyAsPf1Would
 * @returns {Promise<unknown>}
 */
async function applyFromCard(actor, value, options, applyAsPf1Would) {
  const { attackIndex: index, message } = options;
  const rowId = { message, index, target: targetFor(message, actor) };
  if (!owns(game.user, rowId.target)) return applyAsPf1Would();
  if (!Number.isInteger(index)) {
    notify("warn", localize("Row.ByAnotherModule", { name: nameOf(rowId.target) }));
    return applyAsPf1Would();
  }
  const outcome = await applyPress(
    rowId,
    buttonPressOf(value, options),
    Boolean(options.asNonlethal),
  );
  if (outcome === "idle") return applyAsPf1Would();
  const taken = outcome === "done" ? (appliedDamage(rowId)?.due ?? 0) : 0;
  reportTaken(options, value, taken);
  return taken > 0 && actor;
}

/**
 * Returns which button was clicked, and the total that pf1's dialog showed, if it was used. The
 * half button passes its value already halved, so only its element tells it from the full one.
 * @param {number} value
 * @param {AnyObject} options
 * @returns {ButtonPress}
 */
function buttonPressOf(value, options) {
  const { asNonlethal, asWounds, element, ratio = 1, reduction = 0, [ID]: dialog } = options;
  const hasToggledNonlethal = dialog && Boolean(asNonlethal) !== dialog.openedAsNonlethal;
  return {
    pressed: element.dataset.type === "critical" ? "critical" : "hit",
    half: Number(element.dataset.ratio) === 0.5 || Boolean(dialog && Number(ratio) === 0.5),
    dialog: dialog ? Math.max(0, Math.floor(value * ratio) - reduction) : null,
    as_nonlethal: hasToggledNonlethal ? Boolean(asNonlethal) : null,
    as_wounds: asWounds ? true : null,
  };
}
