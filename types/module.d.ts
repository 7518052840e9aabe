// The module's own shapes, and what its tabs say to each other. messages.d.ts has the daemon's.

/** `offline` when the daemon did not answer. */
type Failure = Problem | { code: "offline"; message: string };

interface Exchanges {
  agreement: { request: AgreementRequest; reply: AgreementReply };
  derive: { request: DeriveRequest; reply: DeriveReply };
  attack: { request: AttackRequest; reply: AttackReply };
  rules: { request: RulesRequest; reply: RulesReply };
  report: { request: ReportRequest; reply: ReportReply };
}

type Check = NonNullable<Outcome["pending"]>;

/** One attack or damage roll of a card. */
interface CardEntry {
  index: number;
  facts: EntryFacts;
}

interface ReadCard {
  facts: Omit<CardFacts, "entries">;
  entries: CardEntry[];
}

/** What a message stores, under `flags.gambeson.facts`, of its attack as it was rolled. */
interface RolledFacts {
  item: CardItem | null;
  action: CardAction | null;
  /** Null if its numbers were stale. The daemon's next answer then has it, for `flags.gambeson.attacker`. */
  attacker: Attacker | null;
  /** One for each entry. */
  ammunition: (CardItem | null)[];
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
  /** The id of a landing whose warning the GM has dismissed. */
  stands?: string;
  /** The user typed the amount that was applied. */
  is_typed?: boolean;
  /** Under Wounds and Vigor, it skips vigor. */
  as_wounds?: boolean | null;
  /** Each attempt to apply it, by an id, in the order in which Foundry's server took them. */
  landings?: Record<string, Landing | null>;
  /** As version 0.1 stored an applied row. */
  applied?: number | null;
  nonlethal?: number | null;
}

interface Landing {
  /** The id of the request, which several tabs may have heard. */
  request?: string;
  amount: number;
  /** What the row said. Another module's temporary hit points may leave less for `amount`. */
  due?: number;
  /** The part of it that was nonlethal. */
  nonlethal?: number | null;
  choices: RowRecord;
  /** What each pool of health lost. Missing until the actor has been updated. */
  taken?: number[];
  /** Each attempt to undo it, with the id of its request. */
  undone?: Record<string, string> | null;
}

/** One entry of a card on one target. */
interface Place {
  message: ChatMessage;
  index: number;
  /** A token's UUID, or that of a character without one. */
  target: string;
}

interface Row extends Omit<CardRow, "discreet_steps">, Omit<Place, "message"> {
  /** A fingerprint of the choices that it was resolved with. */
  basis: string;
  /** The daemon did not answer the last request for it. */
  isFromEarlier?: boolean;
}

/** A row in the writer's tab, before it is handed on. */
type ResolvedRow = CardRow & Row & { isCurrent(): boolean };

type NumberKey = "amount" | "defense_modifier";

type Amount = Pick<CardRow, "taken" | "nonlethal" | "critical_multiplier">;

/** An amount that the daemon once gave to the tab that asks. */
type ShownAmount = Amount &
  Pick<Row, "basis" | "has_sneak_attack" | "is_sneak_attack" | "kept"> & { isAsOnTheRow: boolean };

/** A click on one of pf1's own damage buttons. */
type Press = Pick<RowRecord, "pressed" | "half" | "dialog" | "as_nonlethal" | "as_wounds">;

interface RowAction {
  adjust?: RowRecord;
  roll?: Check;
  /** The damage that the user saw on the button. */
  apply?: number;
  press?: Press;
  /** What `apply` or `press` comes to if the daemon does not answer. */
  shown?: ShownAmount;
  typed?: Amount;
  /** The id of the landing that the user saw. */
  undo?: string;
}

/** All but the first three are keys under `Row.Outcome` in the language file. */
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
