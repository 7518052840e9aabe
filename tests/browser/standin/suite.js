// Behaves as Nevela's Automation Suite 2.2.9 was seen to, as far as a stoneskin pool and critical immunity go.

import { ApplyDamage, readButton } from "./damage.js";

const ID = "nevelas-automation-suite";
const STONESKIN = 10;

const effectsOf = (item) => item.flags[ID]?.itemReactiveEffects ?? {};
const sum = (instances) => instances.reduce((total, { value }) => total + value, 0);

/** Gives what an active pool takes off, and spends it. A pool needs the damage types. */
async function absorb(actor, damage, instances = []) {
  const buff = actor.items.contents.find((item) => item.isActive && effectsOf(item).absorption);
  if (!buff || !instances.length || damage <= 0) return 0;
  const { remaining } = effectsOf(buff).absorption;
  const absorbed = Math.min(STONESKIN, damage, remaining);
  await buff.update({
    [`flags.${ID}.itemReactiveEffects.absorption.remaining`]: remaining - absorbed,
  });
  return absorbed;
}

export function installSuite(baseClass) {
  standin.modules.set(ID, { active: true });
  /** The damage that each run of its on-hit effects was told of. */
  standin.onHit = [];

  const { applyDamage } = baseClass.prototype;
  baseClass.prototype.applyDamage = async function (given, options = {}) {
    let [value, { reduction }] = [given, options];
    const items = this.items.contents;
    if (
      options.isCritical &&
      !options._nasFortificationApplied &&
      items.some((item) => effectsOf(item).grantedDefenses?.criticalImmunity)
    ) {
      value = options.message.systemRolls.attacks[options.attackIndex].damage.reduce(
        (total, roll) => total + roll.total,
        0,
      );
    }
    // Even a pool that is switched off makes it take the actor's own DR off.
    if (!options._nasAbsorptionApplied && items.some((item) => effectsOf(item).absorption)) {
      const absorbed = await absorb(this, value, options.instances);
      reduction =
        absorbed ||
        (reduction ?? 0) +
          Math.max(0, ...(this.system.traits.dr?.value.map(({ amount }) => amount) ?? []));
    }
    return applyDamage.call(this, value, { ...options, reduction });
  };

  // A plain click builds pf1's dialog unseen.
  const { onButton } = pf1.utils.chat;
  pf1.utils.chat.onButton = (message, event) => {
    if (event.shiftKey) return onButton(message, event);
    const click = readButton(message, event);
    return Promise.all(
      click.targets.map(async (actor) => {
        const dialog = new ApplyDamage({ ...click, value: sum(click.instances), targets: [actor] });
        dialog.targets[0].ratio = Number(click.element.dataset.ratio);
        const options = {
          ...dialog._getTargetDamageOptions(dialog.targets[0]),
          _nasAbsorptionApplied: true,
        };
        let { value } = dialog;
        const incoming = Math.floor(value * options.ratio);
        const absorbed = await absorb(actor, incoming, click.instances);
        if (absorbed) [value, options.ratio] = [incoming - absorbed, 1];
        if (value > 0 && (await actor.applyDamage(value, options)))
          standin.onHit.push(Math.floor(value * options.ratio) - options.reduction);
      }),
    );
  };
}
