// pf1's hit points, damage buttons and damage dialog, with their hooks.

const MAXIMUM = 40;
const GROUPS = ["hp", "vigor", "wounds"];
const path = (group, key) => `system.attributes.${group}.${key}`;

/** Only the distance from the maximum is stored. */
export function prepareHealth(actor) {
  if (game.system.id !== "pf1") return actor;
  const prepared = GROUPS.map((group) => {
    const stored = actor.source.system?.attributes?.[group];
    return [
      group,
      { nonlethal: 0, temp: 0, ...stored, max: MAXIMUM, value: MAXIMUM + (stored?.offset ?? 0) },
    ];
  });
  return Object.assign(actor, {
    system: {
      ...actor.system,
      attributes: { ...actor.system.attributes, ...Object.fromEntries(prepared) },
    },
  });
}

export function storeHealth(given) {
  const changes = { ...given };
  for (const group of GROUPS.filter((one) => path(one, "value") in changes)) {
    changes[path(group, "offset")] = changes[path(group, "value")] - MAXIMUM;
    delete changes[path(group, "value")];
  }
  return changes;
}

/** No reduction but the caller's. The hook fires even for nothing, and for someone else's actor. */
export async function applyDamage(actor, value = 0, given = {}) {
  const options = { ...given, value, ratio: given.ratio ?? 1, reduction: given.reduction ?? 0 };
  Hooks.callAll("pf1ApplyDamage", actor, options);
  const rolled = Math.floor(options.value * options.ratio);
  const amount = rolled < 0 ? rolled : Math.max(0, rolled - options.reduction);
  if (!amount || !actor.testUserPermission(game.user, "OWNER")) return false;
  const lose = game.settings.get("pf1", "woundsAndVigor") ? loseVigor : loseHitPoints;
  return actor.update(lose(actor.system.attributes, amount, options));
}

/** Nonlethal damage fills up to the maximum, and the rest is lethal. */
function loseHitPoints({ hp }, amount, { asNonlethal }) {
  const nonlethal = asNonlethal ? Math.min(amount, hp.max - hp.nonlethal) : 0;
  const temp = Math.max(0, Math.min(hp.temp, amount - nonlethal));
  const lethal = amount - nonlethal - temp;
  return {
    ...(nonlethal && { [path("hp", "nonlethal")]: hp.nonlethal + nonlethal }),
    ...(temp && { [path("hp", "temp")]: hp.temp - temp }),
    ...(lethal && { [path("hp", "value")]: Math.min(hp.max, hp.value - lethal) }),
  };
}

/** For lethal damage, and no temporary vigor. A critical's own wounds come once vigor runs out. */
function loseVigor({ vigor, wounds }, amount, { asWounds, critMult = 0 }) {
  const ofVigor = asWounds ? 0 : Math.min(vigor.value, amount);
  const ofWounds = amount - ofVigor + (!asWounds && amount > ofVigor ? critMult : 0);
  return {
    ...(ofVigor && { [path("vigor", "value")]: vigor.value - ofVigor }),
    ...(ofWounds && { [path("wounds", "value")]: Math.max(0, wounds.value - ofWounds) }),
  };
}

/** The user types in all that pf1's dialog would add up: DR, resistance and a reduction of their own. */
export class ApplyDamage {
  rendered = false;

  constructor({
    action,
    asNonlethal = false,
    asWounds = false,
    attackIndex,
    critMult = 0,
    element,
    event,
    instances,
    message,
    reference,
    targets,
    value,
  }) {
    Object.assign(this, { asNonlethal, instances, isHealing: value < 0, value: Math.abs(value) });
    this.damageOptions = { asNonlethal, asWounds, critMult };
    this.extraOptions = {
      action,
      attackIndex,
      reference,
      event,
      message,
      element,
      interactive: true,
      dialog: true,
    };
    this.targets = targets.map((actor) => ({ actor, ratio: 1, reduction: { total: 0 } }));
    this.targets.get = (uuid) => this.targets.find(({ actor }) => actor.uuid === uuid);
  }

  _getTargetDamageOptions(target) {
    const options = {
      ...this.damageOptions,
      ...this.extraOptions,
      reduction: target.reduction.total,
      ratio: target.ratio,
      instances: this.instances,
    };
    Hooks.callAll("pf1ApplyDamageTargetOptions", this, target, options);
    return options;
  }

  render() {
    const [box, label] = game.settings.get("pf1", "woundsAndVigor")
      ? ["asWounds", "As Wounds"]
      : ["asNonlethal", "Nonlethal"];
    const dialog = document.createRange().createContextualFragment(`<dialog><form>
      <label>Bonus <input name="bonus" value="0"></label><label>Reduction <input name="reduction" value="0"></label>
      <label>Ratio <select name="ratio"><option>1</option><option>1.5</option><option>0.5</option><option>0</option></select></label>
      <label><input name="box" type="checkbox"> ${label}</label><button>Deal</button></form></dialog>`).firstElementChild;
    const { elements } = dialog.firstElementChild;
    elements.box.checked = this.damageOptions[box];
    document.body.append(dialog);
    dialog.show();
    this.rendered = true;
    dialog.addEventListener("submit", async (event) => {
      event.preventDefault();
      dialog.inert = true;
      this.damageOptions[box] = elements.box.checked;
      const results = await Promise.all(
        this.targets.map((target) => {
          Object.assign(target, {
            ratio: Number(elements.ratio.value),
            reduction: { total: Number(elements.reduction.value) },
          });
          const value = (this.isHealing ? -this.value : this.value) + Number(elements.bonus.value);
          return target.actor.applyDamage(value, this._getTargetDamageOptions(target));
        }),
      );
      ui.notifications.info(`Applied damage to ${results.filter(Boolean).length} targets`);
      dialog.remove();
    });
  }
}

/** What a click on a damage button passes on. The half button's value is halved already. */
export function readButton(message, event) {
  const element = event.target;
  const { tags, type, value } = element.dataset;
  const attackIndex = Number(element.closest("[data-index]").dataset.index);
  const isCritical = type === "critical";
  const { critDamage = [], damage } = message.systemRolls.attacks[attackIndex];
  const selected = canvas.tokens.controlled.map((token) => token.document.actor);
  return {
    value: parseInt(value),
    event,
    element,
    message,
    attackIndex,
    isCritical,
    interactive: true,
    item: message.itemSource,
    action: message.actionSource,
    reference: message.uuid,
    asNonlethal: Boolean(message.system.config?.nonlethal) || tags.split(";").includes("nonlethal"),
    critMult: isCritical ? (message.system.config?.critMult ?? 0) : 0,
    instances: [...damage, ...(isCritical ? critDamage : [])].map((roll) => ({
      value: roll.total,
      types: new Set(roll.options.damageType),
    })),
    targets: selected.length ? selected : [game.user.character].filter(Boolean),
  };
}

/** The buttons act on the selected tokens or else the user's character, any number of times. */
export function onButton(message, event) {
  const options = readButton(message, event);
  if (!options.value) return;
  if (event.shiftKey) new ApplyDamage(options).render();
  else for (const actor of options.targets) actor.applyDamage(options.value, { ...options });
}
