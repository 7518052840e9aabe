// The window that asks an unpaired GM for the daemon's token. Pasting the token is all it takes.

import { element, live, localize, PlainWindow } from "../common/dom.js";
import { ID } from "../common/world.js";
import { bridge } from "../connection/bridge.js";

export const UNPAIRED = ["Unpaired", "BadToken"];
const CLOSE_DELAY_MS = 2000;

export class PairingWindow extends PlainWindow {
  static DEFAULT_OPTIONS = {
    window: { title: "GAMBESON.Pairing.Title" },
    position: { width: 400 },
  };

  #closeOnceConnected = () => {
    if (bridge.role) setTimeout(() => bridge.role && this.close(), CLOSE_DELAY_MS);
  };

  async _renderHTML() {
    // A password field would have the browser offer the token in place of Foundry's own password.
    const field = element("input", { type: "text", autocomplete: "off", spellcheck: false });
    // A token is pasted whole, so a second paste takes the place of the first.
    field.addEventListener("beforeinput", ({ data }) => {
      if ((data?.length ?? 0) > 1) field.value = "";
    });
    field.addEventListener("input", () => game.settings.set(ID, "token", field.value));
    requestAnimationFrame(() => field.focus());
    bridge.addEventListener("change", this.#closeOnceConnected);
    const label = element("label", {}, localize("Pairing.Prompt"), field);
    return element(
      "div",
      "gambeson gambeson-control",
      label,
      element("div", { role: "status" }, live(pairingStatus)),
    );
  }

  _onClose() {
    bridge.removeEventListener("change", this.#closeOnceConnected);
    super._onClose();
  }
}

function pairingStatus() {
  if (bridge.role) {
    return element("p", "gambeson-status gambeson-healthy", localize("Pairing.Done"));
  }
  return element(
    "p",
    {},
    UNPAIRED.includes(bridge.state) ? localize(`Pairing.${bridge.state}`) : bridge.describe(),
  );
}

/** Opens the window once for each loss of the pairing, so that a GM can close it for good. */
export function askWhenUnpaired() {
  let hasAsked = false;
  bridge.addEventListener("change", () => {
    if (bridge.role) hasAsked = false;
    if (hasAsked || !UNPAIRED.includes(bridge.state)) return;
    hasAsked = true;
    PairingWindow.open();
  });
}
