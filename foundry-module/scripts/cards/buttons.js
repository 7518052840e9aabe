// pf1's own damage buttons and their dialog, which take the same way as a row's Apply.

import { localize, notify } from "../common/dom.js";
import { CREATURE_TYPES, ID } from "../common/world.js";
import { relay } from "../connection/relay.js";
import { applyPress } from "./actions.js";
import { cardOf } from "./card.js";
import { landingOf } from "./records.js";
import { isSuiteActive, reportTaken, restoreRatio, sparePools } from "./suite.js";
import { nameOf, owns, targetFor } from "./targets.js";

/**
 * pf1's hook for damage cannot wait for the daemon, and pf1 and other modules go by what
 * `applyDamage` gives. So that method is wrapped, on the classes of characters and NPCs, which puts
 * it ahead of the modules that wrap their common base class.
 */
export function takeOverDamage() {
  for (const type of CREATURE_TYPES) {
    const { prototype } = CONFIG.Actor.documentClasses[type];
    const own = Object.hasOwn(prototype, "applyDamage") ? prototype.applyDamage : null;
    prototype.applyDamage = function (value = 0, options = {}) {
      const asPf1Would = () =>
        (own ?? Object.getPrototypeOf(prototype).applyDamage).call(this, value, options);
      restoreRatio(options);
      return value > 0 && isFromACard(options)
        ? applyFromCard(this, value, options, asPf1Would)
        : asPf1Would();
    };
  }
}

/**
 * Only a dialog that is on screen has had the user's say. Other modules build one unseen.
 * @param {{rendered: boolean, isHealing: boolean, asNonlethal: boolean}} dialog
 * @param {{actor: Actor}} target
 * @param {Stored} options
 */
export function noteDialog({ asNonlethal, isHealing, rendered }, { actor }, options) {
  if (isHealing || !isFromACard(options) || !CREATURE_TYPES.includes(actor.type)) return;
  if (rendered) options[ID] = { openedAsNonlethal: asNonlethal };
  else if (isSuiteActive() && Number.isInteger(options.attackIndex)) sparePools(options);
}

/** @param {Stored} options */
function isFromACard({ element, message }) {
  return (
    Boolean(element && message && cardOf(element)) &&
    !relay.isDryRun &&
    !game.settings.get(ID, "paused")
  );
}

/**
 * @param {Actor} actor
 * @param {number} value
 * @param {Stored} options
 * @param {() => Promise<unknown>} asPf1Would
 * @returns {Promise<unknown>} as pf1's does: the actor if it took damage, and else false
 */
async function applyFromCard(actor, value, options, asPf1Would) {
  const { attackIndex: index, message } = options;
  const place = { message, index, target: targetFor(message, actor) };
  if (!owns(game.user, place.target)) return asPf1Would();
  if (!Number.isInteger(index)) {
    notify("warn", localize("Row.ByAnotherModule", { name: nameOf(place.target) }));
    return asPf1Would();
  }
  const outcome = await applyPress(place, pressOf(value, options), Boolean(options.asNonlethal));
  if (outcome === "idle") return asPf1Would();
  const taken = outcome === "done" ? (landingOf(place)?.due ?? 0) : 0;
  reportTaken(options, value, taken);
  return taken > 0 && actor;
}

/**
 * The half button passes its value already halved, so only the button itself tells.
 * @param {number} value
 * @param {Stored} options
 * @returns {Press}
 */
function pressOf(
  value,
  { asNonlethal, asWounds, element, ratio = 1, reduction = 0, [ID]: dialog },
) {
  const isChanged = dialog && Boolean(asNonlethal) !== dialog.openedAsNonlethal;
  return {
    pressed: element.dataset.type === "critical" ? "critical" : "hit",
    half: Number(element.dataset.ratio) === 0.5 || Boolean(dialog && Number(ratio) === 0.5),
    dialog: dialog ? Math.max(0, Math.floor(value * ratio) - reduction) : null,
    as_nonlethal: isChanged ? Boolean(asNonlethal) : null,
    as_wounds: asWounds ? true : null,
  };
}
