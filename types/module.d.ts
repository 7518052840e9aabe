// The module's own types, and what its tabs say to each other. messages.d.ts has the daemon's.

/** The code is `offline` when the daemon did not answer. */
type Failure = Problem | { code: "offline"; message: string };

/** The request and the reply of each event that the module sends to the daemon. */
interface Exchanges {
  agreement: { request: AgreementRequest; reply: AgreementReply };
  derive: { request: DeriveRequest; reply: DeriveReply };
  attack: { request: AttackRequest; reply: AttackReply };
  rules: { request: RulesRequest; reply: RulesReply };
  report: { request: ReportRequest; reply: ReportReply };
}

/** One attack or damage roll of a card. */
interface CardEntry {
  index: number;
  facts: EntryFacts;
}

interface ParsedCard {
  facts: Omit<CardFacts, "entries">;
  entries: CardEntry[];
}

/** What a message stores, under `flags.gambeson.facts`, of its attack as it was rolled. */
interface RolledFacts {
  item: ItemFacts | null;
  action: ActionFacts | null;
  /**
   * This is null if the attacker's result was stale. The daemon's next reply then has it, and it is
   * stored under `flags.gambeson.attacker`.
   */
  attacker: Attacker | null;
  /** The ammunition of each entry. */
  ammunition: (ItemFacts | null)[];
  hasTemplate: boolean;
  isHealing: boolean;
}

/** What a message stores of one entry and target, under `flags.gambeson.rows`. */
interface RowRecord extends Choices {
  target?: string;
  /** The id of the user who last set `half`. */
  half_by?: string;
  /** The GM has taken this target off the card. */
  is_removed?: boolean | null;
  /** The id of the applied damage that the GM has let stand, which dismisses its warning. */
  stands?: string;
  /** The user typed the amount that was applied. */
  is_typed?: boolean;
  /** Under Wounds and Vigor, the damage skips vigor. */
  as_wounds?: boolean | null;
  /** Each attempt to apply the row, by id, in the order in which Foundry's server took them. */
  landings?: Record<string, AppliedDamage | null>;
  /** Version 0.1 stored an applied row's damage in this field and the next. */
  applied?: number | null;
  nonlethal?: number | null;
}

/** One attempt to apply a row. Only the first that has not been undone counts. */
interface AppliedDamage {
  /** The key under which this attempt is stored. A row that version 0.1 applied has none. */
  id?: string;
  /** The id of the request, which several tabs may have heard. */
  request?: string;
  amount: number;
  /** The row's damage. Another module's temporary hit points may leave less for `amount`. */
  due?: number;
  /** The part of `amount` that was nonlethal. */
  nonlethal?: number | null;
  choices: RowRecord;
  /** What each pool of health lost. It is missing until the actor has been updated. */
  taken?: number[];
  /** Each attempt to undo the damage, with the id of its request. */
  undone?: Record<string, string> | null;
}

interface RecordStore {
  record: RowRecord;
  update(change: AnyObject): Promise<unknown>;
}

/** Identifies a row, which is one entry of a card on one target. */
interface RowId {
  message: ChatMessage;
  index: number;
  /** A token's UUID, or that of a character without one. */
  target: string;
}

/** The daemon's answer for a row, as a user's tab has it. */
interface Row extends Omit<CardRow, "discreet_steps">, Omit<RowId, "message"> {
  display: RowDisplay;
  /** A hash of the choices that the row was resolved with. */
  fingerprint: string;
  /** The daemon did not answer the last request, so this row is from an earlier one. */
  isCached?: boolean;
}

/** A row in the writer's tab. It is current while its choices are those that were sent. */
type ResolvedRow = CardRow & Row & { isCurrent(): boolean };

type NumberKey = "amount" | "defense_modifier";

type Amount = Pick<CardRow, "taken" | "nonlethal" | "critical_multiplier">;

/** An amount that the daemon gave earlier to the tab that now asks to apply it. */
type ShownAmount = Amount &
  Pick<Row, "fingerprint" | "has_sneak_attack" | "is_sneak_attack" | "kept"> & {
    matchesTheRow: boolean;
  };

/** A click on one of pf1's own damage buttons. */
type ButtonPress = Pick<RowRecord, "pressed" | "half" | "dialog" | "as_nonlethal" | "as_wounds">;

/** What a user does with a row. */
interface RowAction {
  adjust?: RowRecord;
  roll?: string;
  /** The damage that the user saw on the button. */
  apply?: number;
  press?: ButtonPress;
  /** What `apply` or `press` comes to if the daemon does not answer. */
  shown?: ShownAmount;
  typed?: Amount;
  /** The id of the applied damage that the user saw. */
  undo?: string;
}

/** What came of an action. All but the first three are keys under `Row.Outcome` in en.json. */
type ActOutcome =
  "done" | "cancelled" | "unresolved" | "changed" | "applied" | "refused" | "undoFirst" | "idle";

/** What the writer's tab does for the others. */
interface Services {
  resolve: { request: { messageId: string; targets: string[] }; answer: Row[] | null };
  act: {
    request: RowAction & { id: string; messageId: string; index: number; target: string };
    answer: ActOutcome | null;
  };
  rules: {
    request: Pick<RulesRequest, "choice" | "save"> & { keep?: "world" | "daemon" };
    answer:
      | (RulesReply & { changes: string[]; differences?: RuleDifference[] })
      | { error: Failure }
      | null;
  };
  report: { request: { sceneId?: string }; answer: ReportReply | { error: Failure } | null };
  isDryRun: { request: {}; answer: boolean };
  resync: { request: {}; answer: boolean };
}

type Service<Name extends keyof Services> = (
  request: Services[Name]["request"],
  user: User,
) => Promise<Services[Name]["answer"]>;
