// The module's own shapes, and what its tabs say to each other. messages.d.ts has the daemon's.

/** `offline` when the daemon did not answer. */
type Failure = Problem | { code: "offline"; message: string };

interface Exchanges {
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

/** What a message stores of one entry and target, under `flags.gambeson.rows`. */
interface RowRecord extends Choices {
  target?: string;
  /** The id of the user who last set `half`. */
  half_by?: string;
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
  /** A token's UUID. */
  target: string;
}

type Row = Omit<CardRow, "discreet_steps"> & Omit<Place, "message">;

/** A click on one of pf1's own damage buttons. */
interface Press {
  choices: Pick<Choices, "pressed" | "half" | "dialog">;
  /** What pf1 would have taken off. */
  amount: number;
  isNonlethal: boolean;
}

interface RowAction {
  adjust?: Choices;
  roll?: Check;
  /** The damage that the user saw on the button. */
  apply?: number;
  press?: Press;
  /** The id of the landing that the user saw. */
  undo?: string;
}

/** What the writer's tab does for the others. */
interface Services {
  resolve: { request: { messageId: string; targets: string[] }; answer: Row[] | null };
  act: { request: RowAction & { id: string; messageId: string; index: number; target: string }; answer: boolean | null };
  rules: {
    request: Pick<RulesRequest, "choice" | "save">;
    answer: (RulesReply & { changes: string[] }) | { error: Failure } | null;
  };
  report: { request: { sceneId?: string }; answer: ReportReply | { error: Failure } | null };
  resync: { request: {}; answer: boolean };
}

type Service<Name extends keyof Services> = (
  request: Services[Name]["request"],
  user: User,
) => Promise<Services[Name]["answer"]>;
