// Foundry's windows, sheets, chat log and notifications, reduced to the markup that the module meets.

import { find } from "./documents.js";

function parse(html) {
  return document.createRange().createContextualFragment(html).firstElementChild;
}

/** Like Foundry's, these take HTML. */
export const notifications = Object.fromEntries(
  ["info", "warn"].map((level) => [
    level,
    (html) =>
      document.querySelector("#notifications").append(parse(`<li class="${level}">${html}</li>`)),
  ]),
);

export const chat = {
  get isAtBottom() {
    return scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
  },
  scrollBottom: () => scrollTo(0, document.documentElement.scrollHeight),
};

export class ApplicationV2 {
  #frame = parse(
    '<div class="window"><h1></h1><button class="close">Close</button><div class="window-content"></div></div>',
  );

  constructor(options = {}) {
    const { position, window } = { ...this.constructor.DEFAULT_OPTIONS, ...options };
    this.#frame.style.width = `${position?.width ?? 480}px`;
    this.#frame.firstChild.textContent = game.i18n.localize(window.title);
    this.#frame.querySelector(".close").addEventListener("click", () => this.close());
  }

  async render() {
    this._replaceHTML(await this._renderHTML(), this.#frame.lastChild);
    if (!this.#frame.isConnected) document.querySelector("#windows").append(this.#frame);
    return this;
  }

  bringToFront() {
    this.#frame.scrollIntoView();
  }

  async close() {
    this.#frame.remove();
    this._onClose?.();
    return this;
  }
}

export class DialogV2 {
  static confirm({ content }) {
    const dialog = parse(
      `<dialog>${content}<form method="dialog"><button value="yes">Yes</button><button>No</button></form></dialog>`,
    );
    document.body.append(dialog);
    dialog.showModal();
    return new Promise((resolve) =>
      dialog.addEventListener("close", () => {
        dialog.remove();
        resolve(dialog.returnValue === "yes");
      }),
    );
  }
}

function pf1Tabs({ attributes: { ac, cmd } }) {
  const boxes = Object.entries({
    AC: ac?.normal,
    Touch: ac?.touch,
    "Flat-footed": ac?.flatFooted,
    CMD: cmd,
  }).map(
    ([label, value]) =>
      `<div class="info-box"><h5>${label}</h5><span class="value">${value?.total}</span></div>`,
  );
  const saves = ["Fortitude", "Reflex", "Will"].map(
    (label) => `<div class="info-box"><h5>${label}</h5>+0</div>`,
  );
  const defenses = `<div class="defenses"><div class="ac-cmd">${boxes.join("")}</div><div>${saves.join("")}</div></div>`;
  const notes = ["Save", "AC", "CMD", "SR"].map(
    (label) => `<textarea placeholder="${label} notes"></textarea>`,
  );
  return `<div class="tab" data-tab="summary" hidden>${defenses}</div>
    <div class="tab" data-tab="combat"><div class="attacks"></div>${defenses}<div class="notes">${notes.join("")}</div></div>
    <div class="tab" data-tab="settings" hidden><div class="defenses"></div></div>`;
}

export function renderSheet(uuid) {
  const actor = find(uuid);
  const isOse = game.system.id === "ose";
  // Like the lite NPC sheet, a vehicle's has a block of that name which is not the one with the totals.
  const plain = isOse
    ? '<div class="tab" data-tab="attributes"><section></section></div>'
    : '<div class="tab"><div class="defenses"></div></div>';
  const tabs = isOse || actor.type === "vehicle" ? plain : pf1Tabs(actor.system);
  const sheet = parse(
    `<form class="sheet ${game.system.id}" data-uuid="${uuid}"><h1></h1>${tabs}</form>`,
  );
  sheet.firstChild.textContent = actor.name;
  place(sheet, document.querySelector("#windows"));
  // These sheets are of the older kind, whose hooks get jQuery.
  Hooks.callAll(
    isOse ? "renderOseActorSheet" : "renderActorSheetPF",
    { actor },
    { 0: sheet, length: 1 },
    {},
  );
}

export function renderSheetsOf(uuids) {
  for (const {
    dataset: { uuid },
  } of document.querySelectorAll(".sheet")) {
    if (find(uuid) && uuids.some((changed) => uuid.startsWith(changed))) renderSheet(uuid);
  }
}

/** The sidebar's log, and one for each window that it is popped out into. */
const logs = [];

export function renderLog(section) {
  const log = section.querySelector(".chat-log");
  logs.push(log);
  for (const message of game.messages.contents) renderInto(log, message);
  Hooks.callAll("renderChatLog", {}, section);
}

export function popOutLog() {
  const { body, head } = open().document;
  head.append(
    ...[...document.styleSheets].map(({ href }) => parse(`<link rel="stylesheet" href="${href}">`)),
  );
  body.append(parse('<section id="chat"><ol class="chat-log"></ol></section>'));
  renderLog(body.firstElementChild);
}

export function renderMessage(message) {
  for (const log of logs) {
    if (find(message.uuid)) renderInto(log, message);
    else log.querySelector(`[data-uuid="${message.uuid}"]`)?.remove();
  }
}

function renderInto(log, message) {
  const html = parse(
    `<li class="message" data-uuid="${message.uuid}">${message.isContentVisible ? message.content : "???"}</li>`,
  );
  // The hook may fire twice for one render, and before pf1 hides what a player must not see.
  Hooks.callAll("renderChatMessagePF", message, html);
  Hooks.callAll("renderChatMessagePF", message, html);
  for (const secret of html.querySelectorAll("[data-gm-sensitive-uuid]")) {
    if (!find(secret.dataset.gmSensitiveUuid)?.actor?.testUserPermission(game.user, "OBSERVER"))
      secret.remove();
  }
  for (const button of html.querySelectorAll('[data-action="applyDamage"]')) {
    button.addEventListener("click", (event) => pf1.utils.chat.onButton(message, event));
  }
  place(html, log);
}

function place(node, container) {
  const old = container.querySelector(`:scope > [data-uuid="${node.dataset.uuid}"]`);
  if (old) old.replaceWith(node);
  else container.append(node);
}
