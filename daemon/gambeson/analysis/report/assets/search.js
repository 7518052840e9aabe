/** @file Finds a name from what an English keyboard can type of it. */

/** Letters that Unicode does not split into a plain one and a mark. */
const PLAIN = {
  ø: "o",
  æ: "ae",
  œ: "oe",
  ß: "ss",
  ð: "d",
  đ: "d",
  þ: "th",
  ł: "l",
  ħ: "h",
  ı: "i",
  "’": "'",
};

/** @param {string} text */
const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/\P{ASCII}/gu, (letter) => PLAIN[letter] ?? letter);

/**
 * "eowyn" finds "Éowyn", and "orc, bjorn" finds both the orcs and "Bjørn".
 * @param {string} typed
 * @returns {(each: {name: string}) => boolean}
 */
export function named(typed) {
  const wanted = typed.split(",").flatMap((part) => folded(part.trim()) || []);
  return ({ name }) => wanted.length === 0 || wanted.some((part) => folded(name).includes(part));
}
