// pf1's own damage buttons and their dialog, which take the same way as a row's Apply.

import { ID, tokenAt } from "../common/world.js";
import { cardOf } from "./card.js";
import { ask } from "./controls.js";
import { selectedTokens } from "./records.js";

/**
 * pf1's hook cannot wait to learn whether the row is still open. So pf1 is left nothing to apply here,
 * and the referee applies the hit.
 * @param {Actor} actor
 * @param {Stored} options
 */
export function takeOverDamage(actor, options) {
  const { asNonlethal, attackIndex: index, dialog, element, message, ratio = 1, reduction = 0, value } = options;
  const card = element && message && cardOf(element);
  if (!card || !(value > 0) || !Number.isInteger(index) || game.settings.get(ID, "paused")) return;
  const tokens = [...card.targets.map(tokenAt), ...selectedTokens(), ...game.scenes.contents.flatMap((scene) => scene.tokens.contents)];
  const target = (actor.parent ?? tokens.find((token) => token?.actorLink && token.actor === actor))?.uuid;
  if (!target) return;

  const amount = Math.max(0, Math.floor(value * ratio) - reduction);
  /** @type {Press["choices"]} */
  const choices = {
    pressed: element.dataset.type === "critical" ? "critical" : "hit",
    half: Number(dialog ? ratio : element.dataset.ratio) === 0.5,
    dialog: dialog ? amount : null,
  };
  Object.assign(options, { value: 0, reduction: 0 });
  ask({ message, index, target }, { press: { choices, amount, isNonlethal: Boolean(asNonlethal) } });
}
