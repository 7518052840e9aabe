// Generated from schemas/bridge.schema.json by scripts/schemas.py. Do not edit.

interface AbilityTotals {
  total?: number | null;
  mod?: number | null;
}

/** The facts of the action that attacks, with what it inherits from its item. */
interface ActionFacts {
  /** pf1's `actionType`, such as `mwak`. */
  type?: string | null;
  touch?: boolean;
  splash?: boolean;
  enhancement?: number | null;
  multiplier?: number | null;
  materials?: Array<MaterialFacts>;
  /** The action's own alignments. Where one is null, the item's counts. */
  alignments?: Record<string, boolean | null>;
  /** The text of its saving throw, such as "Reflex half". */
  save_description?: string;
}

interface AgreementReply {
  /** The rules that differ. The module writes nothing while there are any. */
  differences?: Array<RuleDifference>;
  /** The text for the world to store. Null means that the world keeps what it has. */
  to_remember?: string | null;
}

/** Event `agreement`: whether this daemon's rules are those that the world remembers. */
interface AgreementRequest {
  /** The last `to_remember` that the world was given, by any daemon. */
  remembered?: string;
  /** The variants that the actors' overrides name. */
  variants_of_actors?: Array<string>;
  /** For a world that remembers nothing yet, the variant that its characters show. */
  variant_on_sheets?: string | null;
  /** For such a world, some actors with current results, whose numbers reveal its options. */
  sheets?: Array<LiveActor>;
  settings?: WorldSettings;
  /** Whether a GM has changed or chosen this daemon's rules, which then replace the world's. */
  prevails?: boolean;
}

/** The part of a result that only the Foundry module needs. */
interface AtTheTable {
  /** The figures to show on the actor's sheet, the main one first. */
  figures: Array<Figure>;
  /** The facts to store with each attack card that this creature rolls. */
  attacker: Attacker;
}

/** Everything that is known of one attack. Dice are rolled by the caller. */
interface Attack {
  /** The natural die, or None for damage that needs no attack roll. */
  roll?: number | null;
  bonus?: number;
  /** The lowest natural roll that threatens. */
  threat?: number;
  /** The critical multiplier, which is 1 if the attack cannot threaten. */
  multiplier?: number;
  /** The damage of a normal hit. */
  damage?: Array<Damage>;
  /** What a critical adds, if that was rolled. Otherwise `damage` is multiplied. */
  critical_extra?: Array<Damage> | null;
  enhancement?: number;
  /** The size of the attacker, or of a swarm's members. The default is Medium, or Tiny. */
  size?: "fine" | "diminutive" | "tiny" | "small" | "medium" | "large" | "huge" | "gargantuan" | "colossal" | null;
  /** Materials, alignments, `natural`, `spell`, `area`, `ghost-touch`, `nonlethal` and so on. */
  traits?: Array<string>;
  /** This counts for the critical DC, in place of an attacking actor's own. */
  base_attack_bonus?: number | null;
  /** This number counts for the critical DC, in place of an attacking actor's own. */
  critical_feats?: number | null;
  maneuver?: boolean;
  touch?: boolean;
  /** The target is caught flat-footed. */
  flat_footed?: boolean;
  /** This is added to the number to hit, as for cover or being prone. */
  defense_modifier?: number;
  /** The damage is halved before any reduction. */
  half?: boolean;
  /** The attack ignores DR as a smite does, and the variant's own reduction too. */
  ignores_dr?: boolean;
  /** The GM's word, whatever the dice say. `hit` is a normal hit. */
  verdict?: "miss" | "hit" | "critical" | null;
  /** The natural die of the attacker's confirmation roll. */
  confirmation_roll?: number | null;
  /** The bonus of the confirmation roll, if it differs from `bonus`. */
  confirmation_bonus?: number | null;
  /** The natural die of the target's critical defense check. */
  defense_roll?: number | null;
  fortification_roll?: number | null;
  /** The target's save. Unlike `half`, it lets Evasion count. */
  save?: SavingThrow | null;
  /** It takes the place of what `base_attack_bonus` and `critical_feats` come to. */
  critical_dc_modifier?: number | null;
  /** This counts for a house rule, in place of an attacking actor's own Hit Dice. */
  attacker_level?: number | null;
  /** The natural die of a target that rolls instead of its attacker. */
  defender_roll?: number | null;
  /** The sum of the dice in a house rule's reduction. */
  armor_roll?: number | null;
  /** Only a house rule asks for this. A trait such as `ranged` or `thrown` says it too. */
  ranged?: boolean;
}

interface AttackReply {
  /** An outcome for each of the request's `attacks`. */
  outcomes?: Array<Outcome>;
  /** A row for each entry of the `card`, or null for one that cannot be resolved. */
  rows?: Array<CardRow | null>;
  /** The attacker's facts, if the card came without them. The module stores them in the card. */
  attacker?: Attacker | null;
}

/** Event `attack`: the attacks of one card on one target, as `card` or as `attacks`. */
interface AttackRequest {
  settings?: WorldSettings;
  target: Target;
  attacker?: LiveActor | null;
  card?: CardFacts | null;
  attacks?: Array<Attack> | null;
  /** The same attacker's cards on this target just before this one, in order. With `later`, they tell which hit a sneak attack on a card of its own is part of. */
  earlier?: Array<CardFacts>;
  later?: Array<CardFacts>;
}

interface AttackRoll {
  natural: number;
  total: number;
  /** The lowest face of the die that threatens a critical hit. */
  critical?: number | null;
  misfire?: boolean;
}

/** All that the rules ask of whoever attacks, so that a card can outlast its token. */
interface Attacker {
  size: "fine" | "diminutive" | "tiny" | "small" | "medium" | "large" | "huge" | "gargantuan" | "colossal";
  base_attack_bonus: number;
  critical_feats: number;
  /** What its attacks may count as: its subtypes, and `magic` or `epic` if it has that DR. */
  traits: Array<string>;
  /** There is one for each own variant, since its formulas may give another than the book. */
  critical_dc_modifiers: Array<CriticalDCModifier>;
  level?: number;
  /** What Critical Focus adds to a confirmation roll, for a threat that pf1 has not seen. */
  confirmation_bonus?: number;
}

/** What one of pf1's own buttons would apply, for a tab to use while the daemon is down. */
interface ButtonAmount {
  pressed: "hit" | "critical";
  half: boolean;
  taken: number;
  nonlethal: number;
  critical_multiplier: number;
}

/** What an attack card shows of this creature, so that the module needs no rules. */
interface Card {
  normal: number;
  touch: number;
  flat_footed: number;
  maneuver: number;
  maneuver_flat_footed: number;
  /** What comes off physical damage, in words. Empty if nothing does. */
  reduction: string;
}

/** A pf1 attack card. Its item and action are null if they were deleted or never saved. */
interface CardFacts {
  /** The id of the chat message, by which a sneak attack remembers its hit. */
  id?: string;
  item?: ItemFacts | null;
  action?: ActionFacts | null;
  /** The attacker at the time of the roll. It takes the place of the request's `attacker`. */
  attacker?: Attacker | null;
  save?: CardSave | null;
  /** The message's `config.nonlethal`. */
  nonlethal?: boolean;
  /** Whether the action has a measured template, or one was placed. */
  has_template?: boolean;
  /** Whether the message has a spell level, which marks a spell even after its item is deleted. */
  has_spell_level?: boolean;
  /** Whether the card lists its targets' CMD, which marks a maneuver. */
  shows_cmd?: boolean;
  entries: Array<EntryFacts>;
}

/** One entry of a card on one target, as the table sees it. */
interface CardRow {
  verdict: "miss" | "misfire" | "undecided" | "threat" | "waiting" | "hit" | "critical" | "immune" | "harmless" | "saved" | "heals";
  steps: Array<string>;
  /** The steps without the attacker's dice and bonuses, for users who may not see those. */
  discreet_steps: Array<string>;
  pending: "defender" | "defense" | "confirmation" | "fortification" | "armor" | null;
  taken: number;
  /** The part of `taken` that is nonlethal. */
  nonlethal: number;
  /** The multiplier of a critical hit, and 0 for any other row. */
  critical_multiplier: number;
  /** The dice to roll while `pending` is `armor`. */
  armor_dice?: string | null;
  /** The row's verdict before one of pf1's buttons applied it with another. */
  overruled?: "miss" | "misfire" | "undecided" | "threat" | "waiting" | "hit" | "critical" | "immune" | "harmless" | "saved" | "heals" | null;
  /** Whether the target made its save. It is null unless a save affects the damage. */
  saved?: boolean | null;
  /** What the user should look at before, or after, the row is applied. */
  warnings?: Array<string>;
  buttons?: Array<ButtonAmount>;
  /** Whether the entry is precision damage alone, whose amount follows an earlier card's hit. */
  is_sneak_attack?: boolean;
  /** Whether a later card's sneak attack is part of this hit. Applying that outdates `buttons`. */
  has_sneak_attack?: boolean;
  /** Whether the row would come out otherwise against the target as it is now. */
  is_outdated?: boolean;
  /** Every row of a reply has this. The row inside a sealed ruling does not. */
  display?: RowDisplay | null;
  /** The sealed ruling, which the module stores and sends back among the entry's choices. */
  kept?: string | null;
}

interface CardSave {
  /** The kind of save: `fort`, `ref` or `will`. */
  type: string;
  dc: number;
}

/** What was set or rolled at the table for one entry and target. */
interface Choices {
  defense_modifier?: number;
  flat_footed?: boolean;
  half?: boolean;
  defender_roll?: number | null;
  confirmation_roll?: number | null;
  defense_roll?: number | null;
  fortification_roll?: number | null;
  /** Each sum under its dice, such as "1d6", since a changed row may call for other dice. */
  armor_rolls?: Record<string, number>;
  ignores_dr?: boolean;
  verdict?: "miss" | "hit" | "critical" | null;
  /** The damage that the GM wants taken. */
  amount?: number | null;
  save_roll?: SaveRoll | null;
  /** The GM's word on whether the save was made, which beats `save_roll`. */
  saved?: boolean | null;
  /** For an applied row, the target's latest save, which may have been rolled since. */
  later_save_roll?: SaveRoll | null;
  /** Which of pf1's own damage buttons was clicked to apply the row. */
  pressed?: "hit" | "critical" | null;
  /** The total of pf1's damage dialog, after the reductions that the dialog knows of. */
  dialog?: number | null;
  /** The dialog's Nonlethal box, if the user changed it. */
  as_nonlethal?: boolean | null;
  /** The sealed ruling that an earlier reply gave for this row. */
  kept?: string | null;
  is_applied?: boolean;
  /** Whether this attack was applied to another of the card's targets. */
  is_spent?: boolean;
}

interface ConfirmationRoll {
  /** The die's face. It is null if pf1's setting for confirmation rolls is off. */
  natural?: number | null;
  total: number;
}

/** What an attacker adds to the critical DC under one own variant. */
interface CriticalDCModifier {
  variant: string;
  value: number;
}

/** One rolled part of a hit, such as 12 slashing. */
interface Damage {
  amount?: number;
  /** The rulebook's words or pf1's ids. With none, it is the weapon's untyped damage. */
  types?: Array<string>;
}

interface DamageRoll {
  total: number;
  types?: Array<string>;
}

interface DeriveReply {
  results: Array<DeriveResult>;
}

/** Event `derive`, from the writer. */
interface DeriveRequest {
  settings?: WorldSettings;
  actors: Array<LiveActor>;
}

/** One actor's result, which has either `derived` or `error`. In a dry run it has neither. */
interface DeriveResult {
  uuid: string;
  derived?: Derived | null;
  error?: Problem | null;
}

/** An actor's defenses under one variant. A missing key and a null mean the same. */
interface Derived {
  format?: number;
  system: string;
  variant: string;
  values: Record<string, unknown>;
  /** What the game system's own sheet shows. */
  standard: Record<string, number>;
  card: Card;
  breakdown: Array<Entry>;
  /** Remarks on overrides, on the cap on Dex, and on where we depart from the sheet. */
  notes: Array<string>;
  warnings: Array<string>;
  /** Notes that would give an unidentified item away. */
  gm_notes?: Array<string> | null;
  /** Foundry's totals at the time, in a live world. The result is stale once they change. */
  seen?: FoundryTotals | null;
  /** What the Foundry module needs besides. Only a live world stores it. */
  at_the_table?: AtTheTable | null;
}

/** The button for the roll that a row waits for. */
interface DieToRoll {
  formula: string;
  label: string;
  /** The label in full, for a tooltip and a screen reader. */
  title: string;
  /** The path among the row's choices under which the module stores the result. */
  stored_as: string;
}

/** One value and its explanation. A number is the sum of its lines. */
interface Entry {
  key: string;
  label: string;
  value?: number | string | null;
  lines?: Array<Line>;
  ignored?: Array<Ignored>;
  note?: string | null;
  /** Whether players must not see it, because it would give an unidentified item away. */
  gm_only?: boolean | null;
}

/** One attack or damage roll of a card. */
interface EntryFacts {
  attack?: AttackRoll | null;
  confirmation?: ConfirmationRoll | null;
  damage?: Array<DamageRoll>;
  /** The damage that a critical hit adds to `damage`. */
  critical_damage?: Array<DamageRoll>;
  /** The arrow or bullet that was used. It has no name if the item has been deleted. */
  ammunition?: ItemFacts | null;
  /** The `data-tags` of the entry's damage buttons, such as `nonlethal`. */
  tags?: Array<string>;
  choices?: Choices;
}

/** The reply to any request that fails as a whole. */
interface ErrorReply {
  error: Problem;
}

/** One part of a stat line, such as `DR` and `11/adamantine (Huge)`. */
interface Figure {
  label: string;
  text: string;
  /** What players see if `text` would give an unidentified item away. Empty hides the figure. */
  for_players?: string | null;
}

/** The totals that Foundry computed. An ose actor has only `ac`, `aac` and `inputs`. */
interface FoundryTotals {
  ac?: number | null;
  aac?: number | null;
  touch?: number | null;
  flat_footed?: number | null;
  cmd?: number | null;
  cmd_flat_footed?: number | null;
  armor?: number | null;
  shield?: number | null;
  natural?: number | null;
  base_attack_bonus?: number | null;
  hit_dice?: number | null;
  /** 0 is Fine, 4 Medium, 8 Colossal. */
  size?: number | null;
  /** The cap on the Dex bonus, or null when nothing caps it. */
  max_dex?: number | null;
  abilities?: Record<string, AbilityTotals> | null;
  /** The module's digest of what changes our numbers but not Foundry's, such as DR. */
  inputs?: string | null;
}

/** What the module sends as Socket.IO's `auth` when it connects. */
interface Hello {
  token: string;
  protocol: number;
  world: string;
  system: string;
  system_version: string;
}

/** A modifier that does not count, and why. */
interface Ignored {
  label: string;
  value: number;
  reason: string;
}

/** The facts of the item that attacks, or of its ammunition. */
interface ItemFacts {
  type: string;
  name?: string;
  sub_type?: string | null;
  weapon_subtype?: string | null;
  /** The kind of a feature: `ex`, `su` or `sp`. */
  ability_type?: string | null;
  enhancement?: number | null;
  /** This and `enhancement` count only for ammunition. A weapon's come with its action. */
  material?: string | null;
  alignments?: Record<string, boolean | null>;
  /** The item's `flags.gambeson.overrides`, as stored. */
  overrides?: Record<string, unknown> | null;
}

/** One named part of a number. */
interface Line {
  label: string;
  value: number;
  /** The bonus type, where it has one. */
  type?: string | null;
}

interface LiveActor {
  uuid: string;
  /** The stored actor without its prose, as JSON text. */
  actor: string;
  seen?: FoundryTotals | null;
}

interface MaterialFacts {
  id: string;
  treated_as?: string | null;
}

interface OfferedVariant {
  name: string;
  title: string;
}

/** A resolved attack. The `critical_` fields are set only on a threat. */
interface Outcome {
  variant: string;
  /** It is None until a target that rolls instead of its attacker has done so. */
  hit: boolean | null;
  /** The number that the attack had to reach. */
  against: number;
  against_label: string;
  /** The damage of a normal hit after reduction, 0 on a miss, or None if it waits for a roll. */
  damage: number | null;
  /** How much of `damage` is nonlethal. */
  nonlethal?: number;
  threat?: boolean;
  critical_damage?: number | null;
  critical_nonlethal?: number | null;
  /** Who rolls next: the target to turn the critical, or the attacker to confirm it. */
  critical_check?: "defense" | "confirmation" | null;
  critical_dc?: number | null;
  /** What that roll adds to its d20. */
  critical_bonus?: number | null;
  /** The lowest natural die with which that roll succeeds, or 21 if none does. */
  critical_needs?: number | null;
  /** The percent chance to negate a critical that still stands, and sneak attack. */
  fortification?: number;
  /** The damage of a normal hit without its sneak attack, which fortification may negate. */
  fortified_damage?: number | null;
  /** The next roll that is needed to tell what the target takes. */
  required_roll?: RequiredRoll | null;
  /** The name of that roll. */
  pending?: "defender" | "defense" | "confirmation" | "fortification" | "armor" | null;
  /** True once the critical stands. */
  critical?: boolean;
  /** The damage to apply, or None while a roll is pending. */
  taken: number | null;
  /** How much of `taken` is nonlethal. */
  taken_nonlethal?: number;
  steps: Array<string>;
}

/** An error with a code. A refused connection gets one as its `data`. */
interface Problem {
  code: "bad_token" | "bad_version" | "bad_message" | "unknown_event" | "not_writer" | "dry_run" | "too_large" | "bad_actor" | "unsupported" | "newer_format" | "bad_config" | "unknown_actor" | "internal";
  message: string;
}

/** Event `refresh`, from the daemon to the writer: send these actors again. */
interface Refresh {
  /** The actors to send. Null means every actor and token. */
  uuids?: Array<string> | null;
}

interface ReportReply {
  /** The page as HTML. It holds every actor's numbers, so it is for a GM alone. */
  page: string;
}

/** Event `report`: the page of `gambeson report --against`. */
interface ReportRequest {
  settings?: WorldSettings;
  party: Array<LiveActor>;
  opponents: Array<LiveActor>;
  /** How many tokens an opponent stands for, by its UUID, where that is more than one. */
  tokens?: Record<string, number>;
}

/** A roll that an attack waits for. Its result goes into the `Attack` as `NAME_roll`. */
interface RequiredRoll {
  name: "defender" | "defense" | "confirmation" | "fortification" | "armor";
  roller: "attacker" | "target";
  /** Such as "1d20". The result is what the dice show, without `bonus`. */
  dice: string;
  bonus?: number;
  /** The DC, or the percent chance of fortification. Armor dice are rolled against nothing. */
  against?: number | null;
}

/** Event `role`, from the daemon: on connecting, and whenever any of it changes. */
interface Role {
  writer: boolean;
  dry_run: boolean;
  version: string;
  /** The most bytes that one actor's JSON text may have. */
  actor_limit?: number;
  /** The variants that fit the world's game system. */
  variants?: Array<OfferedVariant>;
  /** The JSON schemas from which the overrides form is built, under `actor` and `item`. */
  overrides?: Record<string, Record<string, unknown>>;
  /** Why the daemon keeps its last good settings, if it does. */
  config_problem?: string | null;
}

/** Which badge and controls the module shows for a row. */
interface RowDisplay {
  is_miss: boolean;
  is_waiting: boolean;
  /** Whether the row has an Apply button. An Amount of 0 closes a hit with no damage. */
  can_apply: boolean;
  die_to_roll: DieToRoll | null;
  /** What is shown in place of "Hit" on a card that has a save and no attack roll. */
  save_state: "not_rolled" | "failed" | "made" | null;
}

interface RuleDifference {
  rule: string;
  world: string;
  here: string;
}

interface RulesReply {
  /** The world's choices and its sections of options, as config.toml would give them. */
  rules?: Record<string, unknown>;
  /** A JSON schema of the choices that belong to no section, such as `variant`. */
  form?: Record<string, unknown>;
  variants?: Record<string, VariantHelp>;
  /** A JSON schema of each section of options. */
  sections?: Record<string, Record<string, unknown>>;
  /** A sentence for each rule that the command line or a variable sets. */
  overruled?: Array<string>;
  /** How to add a rule that the window does not offer. */
  footnote?: string;
  /** How the choice would change the request's `actor`, in words. */
  change?: string | null;
}

/** Event `rules`. With an `actor`, it asks only what the choice would change for that one. */
interface RulesRequest {
  /** The rules that the GM has changed, in the shape of the reply's `rules`. */
  choice?: Record<string, unknown>;
  save?: boolean;
  /** The rules that the world remembers, to be taken over in place of a `choice`. */
  adopt?: AgreementRequest | null;
  settings?: WorldSettings;
  actor?: LiveActor | null;
}

interface SaveRoll {
  total: number;
  /** The die's face. It is null once the save's own chat message is deleted. */
  natural?: number | null;
}

/** The target's save against an attack's damage, such as Reflex half. */
interface SavingThrow {
  type: "fortitude" | "reflex" | "will";
  effect: "half" | "negates";
  succeeded: boolean;
}

interface Target {
  uuid: string;
  /** The stored actor. It may be left out if the daemon has had it with the same `seen`. If the daemon does not remember it, the error is `unknown_actor`. */
  actor?: string;
  seen?: FoundryTotals | null;
}

interface VariantHelp {
  help: string;
  /** The section of config.toml that holds the variant's options. */
  section: string | null;
}

/** The pf1 world settings that change the numbers. */
interface WorldSettings {
  fractional_base_bonuses?: boolean;
  /** This many coins weigh a pound. With 0 they weigh nothing. */
  coin_weight?: number;
  /** Whether weights are shown in kilograms, which rounds load limits differently. */
  metric?: boolean;
}
