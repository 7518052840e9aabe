// What the module reads of the daemon's messages (schemas/ has them in full), and what its own
// tabs say to each other.

interface Problem {
  /** One of the daemon's codes, or `offline` when it did not answer. */
  code: string;
  message: string;
}

interface Role {
  writer: boolean;
  dry_run: boolean;
  actor_limit: number;
}

interface WorldSettings {
  fractional_base_bonuses: boolean;
  coin_weight: number;
  metric: boolean;
}

interface LiveActor {
  uuid: string;
  actor: string;
  seen: Stored;
}

interface Entry {
  label: string;
  value?: number | string | null;
  lines: { label: string; value: number; type?: string | null }[] | null;
  ignored: { label: string; value: number; reason: string }[] | null;
  note?: string | null;
}

interface Derived {
  format: number;
  variant: string;
  card: Record<"normal" | "touch" | "flat_footed" | "maneuver" | "maneuver_flat_footed", number> & {
    reduction: string;
  };
  breakdown: Entry[];
  notes: string[] | null;
  warnings: string[] | null;
  seen?: Stored | null;
}

interface DeriveResult {
  uuid: string;
  derived?: Derived | null;
  error?: Problem | null;
}

type Check = "defense" | "confirmation" | "fortification";

interface Outcome {
  hit: boolean;
  critical: boolean;
  pending: Check | null;
  taken: number | null;
  steps: string[];
}

interface Replies {
  derive: { results: DeriveResult[] };
  attack: { outcomes: Outcome[] };
}

/** One attack or damage roll of a card. */
interface CardEntry {
  index: number;
  /** The entry whose attack roll decides this one; -1 if there is none. */
  rollIndex: number;
  nonlethal: boolean;
  misfire: boolean;
  /** The part of the daemon's `Attack` that is the same for every target. */
  facts: {
    roll: number | null;
    multiplier: number;
    damage: { amount: number; types: string[] }[];
    confirmation_roll?: number | null;
  };
}

interface Adjustments {
  defense_modifier?: number;
  flat_footed?: boolean;
  half?: boolean;
}

/** What a message stores of one entry and target, under `flags.gambeson.rows`. */
interface RowRecord extends Adjustments, Partial<Record<`${Check}_roll`, number>> {
  target?: string;
  applied?: number | null;
}

interface Row {
  entry: CardEntry;
  /** A token's UUID. */
  target: string;
  outcome: Outcome;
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
