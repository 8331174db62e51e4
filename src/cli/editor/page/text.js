// The puzzle as text, with its mistake marked in place, and the fields above it.

import { find, html, input, part, select, sentence, setValue, withCode } from "./dom.js";
import * as history from "./history.js";

/** @import { Problem } from "./server.js" */

/** Past this many lines, numbering them would make typing slow. */
const MAX_NUMBERED = 3000;

const text = find("text", HTMLTextAreaElement);
const [name, metric] = [input("name"), select("metric")];

text.addEventListener("input", () => history.setText(text.value, "text"));
name.addEventListener("input", () => change({ name: name.value || null }, "name"));
metric.addEventListener("change", () => change({ metric: metric.value }));

/**
 * @param {{ name: string | null } | { metric: string }} fields
 * @param {string} [field]
 */
function change(fields, field) {
  const { sketch } = history.current();
  if (sketch) history.setSketch({ ...sketch, ...fields }, field);
}

export function refresh() {
  const version = history.current();
  const { sketch, problem, settled } = version;
  setValue(text, version.text);
  text.ariaInvalid = `${Boolean(problem)}`;
  showLines(version.text, problem);
  if (settled) showProblem(problem);

  setValue(name, sketch?.name ?? "");
  document.title = `${sketch?.name ?? "Untitled"} · statewave editor`;
  const metrics = sketch?.metrics ?? [];
  metric.replaceChildren(...metrics.map((value) => html("option", { value }, `Count ${value}s`)));
  metric.value = sketch?.metric ?? metrics[0];
  metric.hidden = metrics.length < 2;
  // These would overwrite a text that is being mended.
  name.disabled = metric.disabled = version.source === "text" && Boolean(problem);
}

/**
 * Lays a hidden copy under the text, which gives it its size, its line numbers and its mark.
 * @param {string} source
 * @param {Problem} [problem]
 */
function showLines(source, problem) {
  const lines = source.split("\n");
  const rows = lines.slice(0, MAX_NUMBERED).map((line, index) => {
    if (index + 1 !== problem?.line) return html("div", {}, line);
    const [letters, at] = [[...line], (problem.column ?? 1) - 1];
    const [before, after] = [letters.slice(0, at).join(""), letters.slice(at + 1).join("")];
    return html("div", { class: "faulty" }, before, html("mark", {}, letters[at] ?? " "), after);
  });
  part("lines").replaceChildren(...rows, lines.slice(MAX_NUMBERED).join("\n"));
}

/** @param {Problem} [problem] */
function showProblem(problem) {
  const note = part("problem");
  note.hidden = !problem?.line;
  if (!problem?.line) return;
  const place = html("strong", {}, `Line ${problem.line}, column ${problem.column}: `);
  note.replaceChildren(place, ...withCode(`${problem.message}.`));
  if (problem.help) note.append(" ", ...withCode(sentence(problem.help)));
}
