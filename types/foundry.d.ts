// The part of Foundry VTT (12 to 14) and of the pf1 system (11) that the module uses.
// The test page in tests/browser/standin implements the same part.

/** Data whose shape belongs to a game system or to the user. */
type AnyObject = Record<string, any>;

interface Collection<T> {
  contents: T[];
  get(id: string): T | undefined;
}

interface FoundryDocument {
  id: string;
  uuid: string;
  documentName: string;
  parent: FoundryDocument | null;
  flags: Record<string, AnyObject | undefined>;
  /** Merges the changes in. Resolves to undefined if nothing changed or a hook cancelled it. */
  update(changes: AnyObject, options?: AnyObject): Promise<this | undefined>;
}

interface Actor extends FoundryDocument {
  name: string;
  type: string;
  isToken: boolean;
  token: TokenDocument | null;
  /** Prepared data, with the system's totals. */
  system: AnyObject;
  items: Collection<Item>;
  toObject(): AnyObject;
  testUserPermission(user: User, level: "OBSERVER" | "OWNER"): boolean;
  /** pf1 adds this. */
  applyDamage(this: Actor, amount?: number, options?: AnyObject): Promise<unknown>;
}
declare const Actor: {
  updateDocuments(updates: AnyObject[], options?: AnyObject): Promise<Actor[]>;
};

interface Item extends FoundryDocument {
  name: string;
  toObject(): AnyObject;
  system: AnyObject;
  type: string;
  /** pf1 adds this. */
  isActive: boolean;
  /** pf1 adds this. */
  subType?: string;
  /** pf1 adds this. */
  alignments?: Record<string, boolean>;
}

interface TokenDocument extends FoundryDocument {
  name: string;
  actorId: string | null;
  actorLink: boolean;
  baseActor: Actor;
  /** What an unlinked token has of its own. */
  delta: FoundryDocument & {
    items: { restoreDocuments(ids: string[]): Promise<unknown> };
    unsetFlag(scope: string, key: string): Promise<unknown>;
  };
  actor: Actor | null;
}

interface Scene extends FoundryDocument {
  tokens: Collection<TokenDocument>;
}

interface User {
  id: string;
  name: string;
  isGM: boolean;
  isSelf: boolean;
}

/** A d20 roll or a damage roll, as pf1 stores it in an attack card. */
interface SystemRoll {
  total: number;
  natural?: number;
  isMisfire?: boolean;
  options: { critical?: number; damageType?: Iterable<string> };
}

/** The rolls of one attack on a pf1 card. */
interface RolledAttack {
  attack?: SystemRoll | null;
  critConfirm?: SystemRoll | null;
  damage?: SystemRoll[] | null;
  critDamage?: SystemRoll[] | null;
  ammo?: { id?: string | null } | null;
}

interface ChatMessage extends FoundryDocument {
  type: string;
  content: string;
  system: AnyObject;
  timestamp: number;
  rolls: AnyObject[];
  /** Changes a message that is not yet stored. */
  updateSource(changes: AnyObject): unknown;
  speaker: { scene?: string | null; token?: string | null; actor?: string | null };
  author: User | null;
  whisper: string[];
  blind: boolean;
  isContentVisible: boolean;
  /** pf1 adds this. */
  systemRolls?: { attacks?: RolledAttack[] };
  /** pf1 adds this. */
  itemSource?: Item | null;
  /** pf1 adds this. */
  actionSource?: AnyObject | null;
}

declare const game: {
  actors: Collection<Actor>;
  items: Collection<Item>;
  messages: Collection<ChatMessage>;
  modules: { get(id: string): { active: boolean } | undefined };
  scenes: Collection<Scene>;
  user: User;
  users: Collection<User> & { activeGM: User | null };
  system: { id: string; version: string };
  world: { id: string };
  i18n: { format(key: string, values: Record<string, unknown>): string };
  settings: {
    settings: Map<string, unknown>;
    register(namespace: string, key: string, options: AnyObject): void;
    registerMenu(namespace: string, key: string, options: AnyObject): void;
    get(namespace: string, key: string): any;
    set(namespace: string, key: string, value: unknown): Promise<unknown>;
  };
  /** Foundry's own connection, whose server passes a module's packets on to other clients. */
  socket: {
    emit(channel: string, packet: AnyObject, options?: { recipients: string[] }): void;
    on(channel: string, listener: (packet: AnyObject, senderId: string) => void): void;
  };
};

/** Foundry's configuration, in which pf1 lists its class for each type of actor. */
declare const CONFIG: { Actor: { documentClasses: Record<string, { prototype: Actor }> } };

declare const canvas: {
  scene?: Scene | null;
  tokens?: { controlled: { document: TokenDocument }[] };
};

declare const ui: {
  chat?: { isAtBottom: boolean; scrollBottom(): void };
  notifications: Record<"info" | "warn", (html: string, options?: { permanent?: boolean }) => void>;
};

declare const Hooks: Record<
  "on" | "once",
  (hook: string, listener: (...args: any[]) => void) => number
>;

declare class Roll {
  constructor(formula: string);
  total: number;
  evaluate(options?: { allowInteractive: boolean }): Promise<this>;
}

declare namespace foundry {
  namespace utils {
    function randomID(): string;
  }
  namespace applications.api {
    class ApplicationV2 {
      constructor(options?: AnyObject);
      render(options?: { force: boolean }): Promise<this>;
      bringToFront(): void;
      close(): Promise<this>;
    }
    class DialogV2 {
      static confirm(options: AnyObject): Promise<boolean | null>;
    }
  }
}

declare const pf1: {
  migrations: { isMigrating: boolean };
  registry: { materials: { get(id: string): { treatedAs?: string } | undefined } };
};

/** The Socket.IO client that Foundry puts on the page. */
declare function io(address: string, options: AnyObject): Socket;

interface Socket {
  active: boolean;
  connected: boolean;
  connect(): this;
  disconnect(): this;
  on(event: string, listener: (...args: any[]) => void): this;
  off(): this;
  timeout(milliseconds: number): this;
  emitWithAck(event: string, message: unknown): Promise<any>;
}
