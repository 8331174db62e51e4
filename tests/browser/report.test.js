// The page that `statewave report` writes, opened from its file.

import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import { scratch, statewave, withPage } from "./harness.js";

/** Writes the report of `puzzle`, and returns its address. */
function report(t, puzzle) {
  const file = join(scratch(t), "report.html");
  statewave("report", puzzle, "-o", file);
  return pathToFileURL(file).href;
}

/** What the canvas shows, once it has all been drawn. */
async function picture(page) {
  await page.locator("canvas").scrollIntoViewIfNeeded();
  return page.locator("canvas[aria-busy=false]").evaluate((canvas) => canvas.toDataURL());
}

/** The label and the place of each piece of a player. */
function pieces(player) {
  const read = (all) => all.map((piece) => [piece.textContent, piece.style.transform]);
  return player.locator(".pieces > g").evaluateAll(read).then(Object.fromEntries);
}

/** Clicks on the canvas where it is drawn on, at the lowest such place. */
async function clickLowest(page) {
  await picture(page);
  const position = await page.locator("canvas").evaluate((canvas) => {
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const isDrawn = (value, at) => at % 4 === 3 && value > 0;
    const pixel = data.findLastIndex(isDrawn) >> 2;
    return { x: pixel % width, y: Math.floor(pixel / width) };
  });
  await page.locator("canvas").click({ position });
}

test("Klotski is played to its goal, and its graph is explored", async (t) => {
  const url = report(t, "klotski");
  assert.ok(statSync(fileURLToPath(url)).size < 3_000_000);
  await withPage(url, async (page) => {
    const player = page.locator("#solution");
    const counter = () => player.locator("output").textContent();
    const { moves } = JSON.parse(statewave("solve", "klotski", "--json"));
    assert.deepEqual(await player.locator("li").allTextContents(), moves);
    await page.keyboard.press("ArrowRight");
    await player.getByLabel("Next move").click();
    await page.keyboard.press("ArrowRight");
    await player.getByLabel("Previous move").click();
    assert.equal(await counter(), "2 / 81");
    await player.getByLabel("Play", { exact: true }).click();
    await player.getByLabel("Pause").click();
    await player.getByRole("slider").fill("78");
    await player.getByLabel("Play", { exact: true }).click();
    await player.getByText("81 / 81").waitFor();
    assert.equal((await pieces(player)).A, "translate(86px, 166px)");
    assert.ok(await player.getByLabel("Play", { exact: true }).isVisible());

    const canvas = page.locator("canvas");
    const whole = await picture(page);
    await canvas.hover();
    await page.mouse.wheel(0, -400);
    await page.waitForFunction(
      (old) => document.querySelector("canvas").toDataURL() !== old,
      whole,
    );
    const zoomed = await picture(page);
    const chosen = await page.locator("aside h3").textContent();
    await canvas.dragTo(canvas, { targetPosition: { x: 200, y: 200 } });
    assert.notEqual(await picture(page), zoomed);
    assert.equal(await page.locator("aside h3").textContent(), chosen, "a drag is not a click");
    await page.getByLabel("Show the whole graph").click();
    assert.ok((await picture(page)) === whole);

    // Each move of the way home must move the piece that it names, and leave the other labels be.
    await clickLowest(page);
    const aside = page.locator("aside");
    assert.notEqual(await aside.locator("h3").textContent(), chosen);
    const way = await aside.locator("li").allTextContents();
    assert.match(await aside.locator("p").textContent(), RegExp(` ${way.length} moves from`));
    let before = await pieces(aside);
    for (const move of way.slice(0, 25)) {
      await page.keyboard.press("ArrowRight");
      const after = await pieces(aside);
      const moved = Object.keys(after).filter((label) => after[label] !== before[label]);
      assert.deepEqual(moved, [move[0]]);
      before = after;
    }
    await aside.locator("li").last().click();
    assert.match(await aside.locator("p").textContent(), /solved/);
    assert.equal(await counter(), "81 / 81");
  });
});

test("a directed graph shows its dead states, and a swap goes with its move", async (t) => {
  const { length } = JSON.parse(statewave("solve", "bloxorz:9", "--json"));
  await withPage(report(t, "bloxorz:9"), async (page) => {
    const moves = await page.locator("#solution li").allTextContents();
    assert.equal(moves.length, length);
    assert.ok(moves.some((move) => /^S[UDLR]$/.test(move)));
    const { dead } = JSON.parse(statewave("hardest", "bloxorz:9", "--json"));
    assert.equal(await page.locator(".legend .dead").isVisible(), dead > 0);
  });
  await withPage(report(t, "blocks:Ab.,..A"), async (page) => {
    await clickLowest(page);
    assert.match(await page.locator("aside p").textContent(), /dead/);
    assert.ok(await page.locator(".legend .dead").isVisible());
  });
});

test("every kind of page fits a dark phone", async (t) => {
  const phone = { viewport: { width: 360, height: 700 }, colorScheme: "dark" };
  const families = ["tiles:2x2", "hanoi:3", "burnt-pancake:3", "topspin:5"];
  for (const puzzle of [...families, "blocks:A,A", "blocks:a.."]) {
    const look = async (page) => {
      await clickLowest(page);
      assert.ok((await page.locator("aside .pieces > g").count()) > 0, puzzle);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, puzzle);
    };
    await withPage(report(t, puzzle), look, phone);
  }
});

test("names and labels stay text", async (t) => {
  const [name, label] = ['</script><img src=x onerror="throw 1">', "</script><b>"];
  const file = join(scratch(t), "puzzle");
  writeFileSync(file, `kind: blocks\nname: ${name}\n\n${label} .\n\n. ${label}\n`);
  await withPage(report(t, file), async (page) => {
    assert.equal(await page.locator("h1").textContent(), name);
    assert.deepEqual(Object.keys(await pieces(page.locator("#solution"))), [label]);
    assert.equal(await page.locator("#solution li").textContent(), `${label}:R`);
    assert.equal(await page.locator("img, b").count(), 0);
  });
});
