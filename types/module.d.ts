// The module's own shapes, and what its tabs say to each other. messages.d.ts has the daemon's.

/** `offline` when the daemon did not answer. */
type Failure = Problem | { code: "offline"; message: string };

interface Exchanges {
  derive: { request: DeriveRequest; reply: DeriveReply };
  attack: { request: AttackRequest; reply: AttackReply };
}

type Check = NonNullable<Outcome["pending"]>;

/** One attack or damage roll of a card. */
interface CardEntry {
  index: number;
  facts: EntryFacts;
}

type Adjustments = Pick<Choices, "defense_modifier" | "flat_footed" | "half">;

/** What a message stores of one entry and target, under `flags.gambeson.rows`. */
interface RowRecord extends Choices {
  target?: string;
  applied?: number | null;
  /** The part of it that was nonlethal. */
  nonlethal?: number | null;
}

interface Row {
  entry: CardEntry;
  /** A token's UUID. */
  target: string;
  outcome: Outcome;
  ruling: Ruling;
}

interface Resolution {
  /** Whether every target was resolved, those that the asker does not own included. */
  isComplete: boolean;
  rows: Row[];
}

interface RowAction {
  adjust?: Adjustments;
  roll?: Check;
  /** The damage that the user saw on the button. */
  apply?: number;
}

/** What the writer's tab does for the others. */
interface Services {
  resolve: { request: { messageId: string; targets: string[] }; answer: Resolution | null };
  act: { request: RowAction & { messageId: string; index: number; target: string }; answer: boolean };
  resync: { request: {}; answer: boolean };
}

type Service<Name extends keyof Services> = (
  request: Services[Name]["request"],
  user: User,
) => Promise<Services[Name]["answer"]>;
