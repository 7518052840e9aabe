// Sends actors as the module does, or whole to the bare handler, and prints each request's time.
import { readFileSync } from "node:fs";
import { io } from "socket.io-client";
import { inRequests, withoutProse } from "../../foundry-module/scripts/actors/payload.js";

const { url, token, world, event, count, batch, pause, actors } = JSON.parse(
  readFileSync(0, "utf8"),
);
const sources = actors.map(({ path }) => JSON.parse(readFileSync(path, "utf8")));
const auth = { token, protocol: 2, world, system: "pf1", system_version: "" };
const socket = io(url, { transports: ["websocket"], auth, reconnection: false });
await new Promise((resolve, reject) => socket.on("connect", resolve).on("connect_error", reject));

/** @param {number} first */
function request(first) {
  if (!token) return sources[first % sources.length];
  const indexes = Array.from({ length: batch }, (_, offset) => (first + offset) % sources.length);
  return {
    actors: indexes.map((n) => ({
      uuid: `Actor.${n}`,
      actor: withoutProse(sources[n]),
      seen: actors[n].seen,
    })),
  };
}

// The party against a full scene, again and again.
while (event === "report") {
  const reply = await socket.emitWithAck(event, {
    party: request(0).actors.slice(0, 4),
    opponents: request(4).actors,
  });
  if (!reply.page) throw new Error(JSON.stringify(reply));
}

const times = [];
for (let sent = 0; sent < count; sent += batch) {
  const began = performance.now();
  const whole = request(sent);
  for (const part of token ? inRequests(whole.actors).map((some) => ({ actors: some })) : [whole]) {
    const reply = await socket.emitWithAck("derive", part);
    if (token && !reply.results.every((result) => result.derived))
      throw new Error(JSON.stringify(reply));
  }
  times.push(performance.now() - began);
  if (pause) await new Promise((resolve) => setTimeout(resolve, pause));
}
socket.close();
console.log(JSON.stringify(times));
