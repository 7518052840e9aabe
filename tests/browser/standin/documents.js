// The client's side of Foundry's documents. The server merges and diffs; these only mirror it.

import { applyDamage, prepareHealth, storeHealth } from "./damage.js";

const byUuid = new Map();
const LEVELS = { OBSERVER: 2, OWNER: 3 };

export function collection(contents) {
  return { contents, get: (id) => contents.find((document) => document.id === id) };
}

/** The live documents of one kind, under a parent or at the top. */
export function documentsOf(kind, parent = null) {
  const prefix = parent ? `${parent.uuid}.${kind}.` : `${kind}.`;
  return {
    get contents() {
      return [...byUuid.values()].filter((document) => document.uuid === prefix + document.id);
    },
    get: (id) => byUuid.get(prefix + id),
  };
}

export function find(uuid) {
  if (byUuid.has(uuid)) return byUuid.get(uuid);
  const [, parentUuid, kind, id] = /^(.*)\.(\w+)\.(\w+)$/.exec(uuid) ?? [];
  const parent = parentUuid && find(parentUuid);
  return kind === "Actor" ? parent?.actor : parent?.children(kind).get(id);
}

export function mirror(snapshots) {
  for (const [uuid, snapshot] of Object.entries(snapshots)) {
    const kind = uuid.split(".").at(-2);
    const parent = kind === "Token" ? find(uuid.split(".", 2).join(".")) : null;
    if (!snapshot) byUuid.delete(uuid);
    else
      byUuid.set(
        uuid,
        (
          byUuid.get(uuid) ??
          new (kind === "Actor" ? classOf(snapshot) : CLASSES[kind])(uuid, parent)
        ).take(snapshot),
      );
  }
}

function overlay(stored, prepared) {
  if (typeof prepared !== "object" || !prepared || Array.isArray(prepared)) return prepared;
  if (prepared.standard)
    return {
      ...prepared,
      standard: new Set(prepared.standard),
      custom: new Set(prepared.custom),
      total: new Set(prepared.total),
    };
  return {
    ...stored,
    ...Object.fromEntries(
      Object.entries(prepared).map(([key, value]) => [key, overlay(stored?.[key], value)]),
    ),
  };
}

class Document {
  #children = new Map();

  constructor(uuid, parent) {
    [this.documentName, this.id] = uuid.split(".").slice(-2);
    this.uuid = uuid;
    this.parent = parent;
  }

  take({ source, prepared = {} }) {
    const { flags = {}, name, system = {}, type } = source;
    const isActive = type === "buff" ? Boolean(system.active) : system.equipped !== false;
    return Object.assign(this, {
      flags,
      isActive,
      name,
      source,
      type,
      system: overlay(system, prepared),
    });
  }

  children(kind) {
    return collection(
      (this.source[kind === "Item" ? "items" : "effects"] ?? []).map((source) => {
        const uuid = `${this.uuid}.${kind}.${source._id}`;
        if (!this.#children.has(uuid)) this.#children.set(uuid, new Document(uuid, this));
        return this.#children.get(uuid).take({ source });
      }),
    );
  }

  toObject() {
    return structuredClone(this.source);
  }

  async update(changes, options = {}) {
    return (await standin.request("update", this.uuid, changes, options)) ? this : undefined;
  }
}

export class ActorDocument extends Document {
  static updateDocuments(updates, options = {}) {
    return standin.request(
      "update_many",
      Object.fromEntries(updates.map(({ _id, ...changes }) => [`Actor.${_id}`, changes])),
      options,
    );
  }

  get isToken() {
    return Boolean(this.parent);
  }

  get token() {
    return this.parent;
  }

  get items() {
    return this.children("Item");
  }

  testUserPermission(user, level) {
    return user.isGM || (this.source.ownership?.[user.id] ?? 0) >= LEVELS[level];
  }

  take(snapshot) {
    return prepareHealth(super.take(snapshot));
  }

  update(changes, options = {}) {
    return super.update(storeHealth(changes), options);
  }

  applyDamage(value, options) {
    return applyDamage(this, value, options);
  }
}

/** As in pf1, each type of actor has a class of its own, which inherits `applyDamage`. */
export const documentClasses = Object.fromEntries(
  ["character", "npc"].map((type) => [type, class extends ActorDocument {}]),
);

function classOf(snapshot) {
  return documentClasses[snapshot?.source.type] ?? ActorDocument;
}

class Token extends Document {
  #synthetic;

  take({ source, synthetic }) {
    const uuid = `${this.uuid}.Actor.${source.actorId}`;
    if (this.#synthetic?.uuid !== uuid) this.#synthetic = new (classOf(synthetic))(uuid, this);
    this.#synthetic = synthetic && this.#synthetic.take(synthetic);
    return Object.assign(super.take({ source }), {
      actorId: source.actorId,
      actorLink: source.actorLink,
    });
  }

  get baseActor() {
    return game.actors.get(this.actorId);
  }

  get delta() {
    const { uuid } = this.actor;
    return {
      flags: this.source.delta?.flags ?? {},
      items: { restoreDocuments: ([id]) => standin.request("restore", `${uuid}.Item.${id}`) },
      unsetFlag: (scope, key) => standin.request("unset_flag", uuid, scope, key),
      update: (changes) => standin.request("update", uuid, changes, { diff: false }),
    };
  }

  get actor() {
    return (this.actorLink ? game.actors.get(this.actorId) : this.#synthetic) ?? null;
  }
}

class Scene extends Document {
  tokens = documentsOf("Token", this);
}

export class Message extends Document {
  take({ source }) {
    const {
      author,
      blind = false,
      content,
      rolls = [],
      speaker = {},
      timestamp,
      whisper = [],
    } = source;
    return Object.assign(super.take({ source }), {
      blind,
      content,
      rolls,
      speaker,
      timestamp,
      whisper,
      author: game.users.get(author),
      isContentVisible:
        !whisper.length || whisper.includes(game.user.id) || (author === game.user.id && !blind),
      systemRolls: source.system?.rolls,
    });
  }

  /** The live item, which goes with its owner. */
  get itemSource() {
    return this.system.actor && !find(this.system.actor) ? undefined : this.source.item;
  }

  /** As with the module Roll Bonuses, bane counts by the targets of whichever user reads it. */
  get actionSource() {
    const { action } = this.source;
    if (!action || this.itemSource === undefined) return undefined;
    const bane = standin.targeted.includes(action.baneOf) && {
      enhancementBonus: action.enhancementBonus + 2,
    };
    return { ...action, ...bane, addonMaterial: new Set(action.addonMaterial) };
  }

  updateSource({ flags }) {
    this.take({
      source: {
        ...this.source,
        flags: overlay(this.source.flags, JSON.parse(JSON.stringify(flags))),
      },
    });
  }
}

const CLASSES = { Actor: ActorDocument, ChatMessage: Message, Item: Document, Scene, Token };
