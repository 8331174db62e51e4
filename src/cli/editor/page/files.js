// The menu of built-in puzzles, opening a file and downloading one. The browser does all reading
// and writing of files.

import { button, html, input, part, say, select, sentence } from "./dom.js";
import * as history from "./history.js";
import * as server from "./server.js";

/** @type {Record<string, string>} */
const FAMILIES = { blocks: "Sliding blocks", rush: "Rush Hour", bloxorz: "Bloxorz" };

const [menu, chooser, entry] = [select("menu"), input("file"), input("entry")];
/** The file that was opened last, which may hold many puzzles. @type {File | undefined} */
let file;

/** @param {server.Menu} offer */
export function start({ builtIn, blanks, maxFileBytes }) {
  const fresh = blanks.map(({ name, kind }) => html("option", { value: name }, FAMILIES[kind]));
  menu.append(html("optgroup", { label: "New" }, ...fresh));
  for (const [family, label] of Object.entries(FAMILIES)) {
    const options = builtIn
      .filter(({ kind }) => kind === family)
      .map(({ name }) => html("option", { value: name }, name.replace("bloxorz:", "Level ")));
    if (options.length) menu.append(html("optgroup", { label }, ...options));
  }
  menu.addEventListener("change", () => {
    const picked = [...blanks, ...builtIn].find(({ name }) => name === menu.value);
    if (picked) history.setText(picked.text);
    part("entries").hidden = true;
  });
  history.changes.addEventListener("change", () => {
    const { text } = history.current();
    menu.value = [...blanks, ...builtIn].find((known) => known.text === text)?.name ?? "";
  });

  /** @param {File | undefined} chosen */
  const take = (chosen) => {
    if (!chosen) return;
    if (chosen.size > maxFileBytes) {
      return say(`${chosen.name} is larger than the limit of ${maxFileBytes >> 20} MiB.`, "bad");
    }
    file = chosen;
    open(file, 1);
  };
  button("open").addEventListener("click", () => chooser.click());
  chooser.addEventListener("change", () => {
    take(chooser.files?.[0]);
    chooser.value = "";
  });
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    if (event.dataTransfer?.files.length) event.preventDefault();
    take(event.dataTransfer?.files[0]);
  });
  entry.addEventListener("change", () => {
    if (file && entry.reportValidity()) open(file, entry.valueAsNumber || 1);
  });
  button("download").addEventListener("click", download);
}

/** Counts the calls of `open`, of which only the last may show its puzzle. */
let openings = 0;

/**
 * @param {File} file
 * @param {number} number which of its puzzles, counted from 1
 */
async function open(file, number) {
  const opening = ++openings;
  const answer = await server.open(file, number - 1);
  if (opening !== openings) return;
  const count = answer.count ?? 1;
  part("entries").hidden = count < 2;
  part("entry-count").textContent = count.toLocaleString("en");
  Object.assign(entry, { max: count, value: number });
  if (!answer.problem) return history.setText(answer.text);
  const { line, message } = answer.problem;
  say(`${file.name}${line ? `, line ${line}` : ""}: ${sentence(message)}`, "bad");
}

async function download() {
  const { text, sketch } = await history.settled();
  const stem = sketch?.name
    ?.replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "")
    .slice(0, 60);
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  html("a", { href, download: `${stem || "puzzle"}.txt` }).click();
  URL.revokeObjectURL(href);
}
