// The editor's page, used as a person would use it, against a server that each test starts.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { test } from "node:test";

import { reframe, walk } from "../../src/cli/editor/page/sketch.js";
import { ACTIONS, TOOLS } from "../../src/cli/editor/page/tools.js";
import { BINARY, statewave, withPage } from "./harness.js";

/** Runs `use` on the address of `statewave edit`, with these arguments. */
async function withServer(args, use) {
  const stdio = ["ignore", "pipe", "ignore"];
  const server = spawn(BINARY, ["edit", "--no-open", ...args], { stdio });
  const exit = once(server, "exit");
  try {
    const [address] = await Promise.race([once(createInterface(server.stdout), "line"), exit]);
    await use(address);
  } finally {
    server.kill();
    await exit;
  }
}

/** The same, on its page. */
function withEditor(args, use, options) {
  return withServer(args, (address) =>
    withPage(address, (page) => use(new Editor(page), page), options),
  );
}

class Editor {
  constructor(page) {
    this.page = page;
  }

  click(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Waits until the element with this id has `text` in it. */
  async shows(id, text) {
    const element = this.page.locator(`#${id}`);
    await element
      .filter({ hasText: text })
      .waitFor()
      .catch(async () => {
        assert.fail(`#${id} says "${await element.textContent()}", not "${text}"`);
      });
  }

  /** Waits until the puzzle's text has `part` in it. */
  async reads(part) {
    const has = (part) => document.getElementById("text").value.includes(part);
    await this.page.waitForFunction(has, part).catch(async () => {
      assert.fail(`no ${JSON.stringify(part)} in:\n${await this.page.inputValue("#text")}`);
    });
  }

  /** Drags through cells, each given as its row and column. One cell is a click. */
  async drag(...cells) {
    const locate = (board, cells) =>
      cells.map(([row, column]) => {
        const { x, y } = new DOMPoint(column + 0.5, row + 0.5).matrixTransform(
          board.getScreenCTM(),
        );
        return [x, y];
      });
    const [first, ...rest] = await this.page.locator("#board").evaluate(locate, cells);
    await this.page.mouse.move(...first);
    await this.page.mouse.down();
    for (const pixel of rest) await this.page.mouse.move(...pixel);
    await this.page.mouse.up();
  }

  async use(tool, ...cells) {
    await this.click(tool);
    await this.drag(...cells);
  }

  async play() {
    await this.click("Play");
    await this.shows("count", /^0 /);
  }

  async press(keys) {
    const names = { U: "ArrowUp", D: "ArrowDown", L: "ArrowLeft", R: "ArrowRight", S: "Space" };
    for (const key of keys) await this.page.keyboard.press(names[key]);
  }

  open(name, content) {
    const file = { name, mimeType: "text/plain", buffer: Buffer.from(content) };
    return this.page.setInputFiles("#file", file);
  }
}

test("a level from the menu is played to its goal by keys", () =>
  withEditor([], async (editor, page) => {
    await editor.shows("headline", "Solvable in 81 moves");
    assert.equal(await page.locator('#menu optgroup[label="Bloxorz"] option').count(), 33);
    await page.selectOption("#menu", "bloxorz:8");
    await editor.shows("headline", "Solvable in 10 moves");
    await editor.play();
    await editor.press("L");
    await editor.shows("help", "The block would fall");
    await editor.press(JSON.parse(statewave("solve", "bloxorz:8", "--json")).moves);
    await editor.shows("help", "Solved in 10 moves");
  }));

test("a new level is drawn, wired, solved and undone", () =>
  withEditor([], async (editor, page) => {
    await editor.shows("headline", "Solvable");
    await page.selectOption("#menu", "new:bloxorz");
    await editor.shows("headline", "Solvable in 2 moves");
    await editor.use("Gap", [3, 7], [3, 8]);
    await editor.use("Floor", [3, 9], [3, 11]);
    await editor.use("Goal", [3, 11]);
    await editor.use("Heavy", [3, 5]);
    await editor.reads("\n.oSooho--ooG\n");
    await editor.shows("headline", "Unsolvable");
    await editor.use("Wire", [3, 5]);
    await editor.click("extend");
    await editor.drag([3, 7]);
    await editor.drag([3, 8]);
    await editor.reads("switch 3,5 extend 3,7 3,8");
    await editor.shows("headline", "Solvable in 6 moves");
    await editor.click("Undo");
    await editor.shows("headline", "Unsolvable");
    await page.keyboard.press("Control+Shift+Z");
    await editor.shows("headline", "Solvable in 6 moves");
    await editor.play();
    await editor.drag([3, 2], [3, 4]);
    await editor.press("RRRRR");
    await editor.shows("help", "Solved in 6 moves");
  }));

test("a half-drawn level stays editable, and survives a reload with its history", () =>
  withEditor(["bloxorz:1"], async (editor, page) => {
    await editor.shows("headline", "Solvable in 7 moves");
    await editor.use("Split", [1, 4]);
    await editor.shows("problem", "this split tile has no targets");
    await page.reload();
    await editor.shows("problem", "this split tile has no targets");
    assert.equal(await page.textContent("#lines mark"), "t");
    assert.equal(await page.locator("#board .fault").count(), 1);
    await editor.use("Wire", [1, 4]);
    await editor.drag([3, 7]);
    await editor.drag([1, 4]);
    await editor.reads("split 1,4 -> 3,7 1,4");
    await editor.shows("headline", "Solvable");
    await editor.click("Undo");
    await editor.click("Undo");
    await editor.shows("headline", "Solvable in 7 moves");
    await editor.reads(statewave("convert", "bloxorz:1"));
  }));

test("blocks are drawn, given a goal, dragged home and downloaded", () =>
  withEditor(["blocks:A../.../..."], async (editor, page) => {
    await editor.shows("headline", "No goal yet");
    await editor.use("Piece", [1, 0], [1, 1]);
    await editor.use("Wall", [0, 2]);
    await editor.use("Goal", [0, 0], [2, 1]);
    await editor.use("Lock", [1, 0]);
    await editor.reads("horizontal: a\n\nA.#\naa.\n...\n\n..#\n...\n.A.\n");
    await editor.shows("headline", "Solvable in 2 moves");
    await page.fill("#columns", "500");
    await page.keyboard.press("Enter");
    await editor.shows("help", "at most 512 cells");
    await page.fill("#columns", "4");
    await page.keyboard.press("Enter");
    await editor.reads("A.#.\naa..\n");

    await editor.play();
    await editor.drag([0, 0], [2, 0]);
    await editor.drag([1, 0], [1, 1]);
    await editor.shows("count", "1 move");
    await editor.drag([0, 0], [2, 1], [2, 0]);
    await editor.press("R");
    await editor.shows("help", "Solved in 2 moves");

    await page.fill("#name", "My first");
    const [download] = await Promise.all([page.waitForEvent("download"), editor.click("Download")]);
    assert.equal(download.suggestedFilename(), "My-first.txt");
    assert.match(readFileSync(await download.path(), "utf8"), /^name: My first$/m);
    assert.equal(JSON.parse(statewave("solve", await download.path(), "--json")).length, 2);
  }));

test("Rush Hour is drawn by keys too, hinted and watched", () =>
  withEditor(["rush:oooooooooooBAAoooBoooooooooooooooooo"], async (editor, page) => {
    await editor.shows("headline", "Solvable in 2 slides");
    await editor.use("Car", [0, 4], [0, 5]);
    await editor.reads("....CC");
    await editor.press("DDDD");
    await page.keyboard.down("Shift");
    await editor.press("RR");
    await page.keyboard.up("Shift");
    await editor.reads("\nAA...B\nDDD...\n");
    await editor.play();
    await editor.click("Hint");
    await editor.shows("help", "Hint: B down 2. 2 slides to go.");
    assert.equal(await page.locator("#board .arrow").count(), 1);
    await editor.press("DD");
    await editor.shows("count", "1 slide");
    await editor.click("Hint");
    await editor.shows("help", "1 slide to go");
    await editor.click("Restart");
    await editor.click("Watch solution");
    await editor.shows("help", "Solved in 2 slides");
    await page.locator("#scrub").fill("1");
    await editor.shows("count", "1 slide");
  }));

test("typing updates the board, mistakes are marked, and names stay text", () =>
  withEditor([], async (editor, page) => {
    await editor.shows("headline", "Solvable");
    const name = '</script><img src="x">';
    const text = `kind: blocks\nname: ${name}\n\n</script> <b> .\n. . .\n\n. . </script>\n. . .\n`;
    await page.fill("#text", text);
    await editor.shows("headline", "Solvable in 1 move");
    assert.deepEqual(await page.locator("#board .piece").allTextContents(), ["</script>", "<b>"]);
    assert.equal(await page.inputValue("#name"), name);
    await page.fill("#text", `fixed: <i>\n${text}`);
    await editor.shows("problem", "Line 1, column 8: no piece has the label <i>");
    assert.equal(await page.locator("#board .piece").count(), 2);
    assert.equal(await page.locator("main :is(img, b, i, script)").count(), 0);
  }));

test("a file in another format is opened, and its hardest position found", () =>
  withEditor([], async (editor, page) => {
    await editor.shows("headline", "Solvable");
    const card = "BBoooCDooEoCDAAEoCDooEooFoooGGFoHHHo";
    await editor.open("list.txt", `01 ooooooooooooAAoooooooooooooooooooooo 5\n08 ${card} 1247\n`);
    await editor.shows("headline", "Solvable in 1 slide");
    await page.fill("#entry", "2");
    await page.keyboard.press("Enter");
    await editor.shows("headline", "Solvable in 8 slides");
    await editor.click("Jump to hardest");
    await editor.shows("detail", "1,247 reachable positions");
    const { distance } = JSON.parse(statewave("hardest", `rush:${card}`, "--json"));
    await editor.shows("headline", `Solvable in ${distance} slides`);
    await editor.open("tiles.txt", statewave("convert", "tiles:3x3"));
    await editor.shows("help", "not tiles");
  }));

test("a smaller board says what it lost, and offers no hint without a goal", () =>
  withEditor([], async (editor, page) => {
    await editor.shows("headline", "Solvable");
    await page.fill("#rows", "4");
    await page.keyboard.press("Enter");
    await editor.shows("help", "no room for h, i, the goal");
    await editor.click("Play");
    await editor.shows("help", "Drag a piece");
    assert.ok(await page.isDisabled("#hint"));
  }));

test("a huge search can be stopped, and leaves a narrow page usable", () =>
  withEditor(
    ["climb-24"],
    async (editor, page) => {
      await editor.click("Stop");
      await editor.shows("headline", "Search stopped");
      await editor.click("Search longer");
      await editor.shows("headline", "Searching");
      await page.selectOption("#menu", "bloxorz:33");
      await editor.shows("headline", "Solvable in 65 moves");
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    },
    { viewport: { width: 360, height: 740 }, colorScheme: "dark" },
  ));

test("whatever is drawn has a text, which reads back as what was drawn", () =>
  withServer([], async (address) => {
    const ask = async (route, body) =>
      (await fetch(address + route, { method: "POST", body: JSON.stringify(body) })).json();
    let seed = 1;
    const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
    const regions = (list) => list.map(({ label, cells }) => `${label} ${cells}`).sort();
    const drawn = ({ kind, ground, pieces, goals, wires, start, hole }) => [
      ground,
      regions(pieces),
      kind === "rush" || goals.map(regions),
      wires,
      start,
      hole,
    ];

    for (const { text } of (await ask("menu")).blanks) {
      let { sketch } = await ask("read", { text });
      let [sound, puzzles] = [sketch, 0];
      const [tools, hand] = [TOOLS[sketch.kind], { held: [] }];
      for (let count = 0; count < 200; count++) {
        sketch = structuredClone(below(3) ? sketch : sound);
        if (!below(20)) reframe(sketch, 1 + below(6), 1 + below(6));
        const [from, to] = [0, 1].map(() => below(sketch.ground.length));
        Object.assign(hand, {
          goal: below(sketch.goals.length + 1),
          any: !below(3),
          action: ACTIONS[below(3)],
          held: hand.held.filter((cell) => cell < sketch.ground.length),
        });
        const stroke = [from, ...walk(sketch, from, to).slice(0, below(4))];
        tools[below(tools.length)].apply(sketch, stroke, hand);
        const answer = await ask("write", sketch);
        assert.ok(answer.text, JSON.stringify({ answer, sketch }));
        if (answer.problem) continue;
        assert.deepEqual(drawn(answer.sketch), drawn(sketch), answer.text);
        [sketch, sound, puzzles] = [answer.sketch, answer.sketch, puzzles + 1];
      }
      assert.ok(puzzles > 50 && puzzles < 200, `${puzzles} of the strokes left a puzzle`);
    }
  }));
