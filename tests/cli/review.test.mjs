// The review page, worked by keyboard in a real browser.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, describe, it } from "node:test";

import { ALT, Browser, CONTROL } from "./browser.mjs";

const MARKUP_NAME = '<img src=x onerror="document.title=1"><!--<script>,\'.tif';
const folder = mkdtempSync(join(tmpdir(), "checkread-"));
const page = join(folder, "review.html");
const ledger = join(folder, "labels.csv");
const samples = readdirSync("samples").filter((name) => /\.(tif|png|jpg)$/.test(name)).map((name) => join("samples", name));
let browser;
let doubtful;
let accepted;

function checkread(...words) {
    return spawnSync(join(process.env.BUILD, "checkread"), words, { encoding: "utf8" });
}

function report(path, ...words) {
    return checkread("--format", "json", "--report", path, ...words).stdout.trim().split("\n").map((line) => JSON.parse(line));
}

const typed = (name) => browser.evaluate(`document.querySelector("input[name=${name}]").value`);
const save = () => browser.download(() => browser.press("s", { modifiers: CONTROL }), ledger);

// The samples' names need no quotes, and a payee's comma comes after these cells.
async function savedRow(record) {
    const cells = (await save()).split("\n").find((line) => line.includes(record.source)).split(",");
    return { amount: cells[2], date: cells[3], status: cells[cells.length - 2] };
}

async function key(text) {
    await browser.type(text);
    await browser.press("Enter");
}

describe("review page", { timeout: 300000 }, () => {
    before(async () => {
        // A threshold at the middle confidence leaves checks on both sides, whatever the model.
        const confidences = report(page, ...samples).map((record) => record.amount ? record.amount.confidence : 0).sort((a, b) => a - b);
        const records = report(page, "--min-confidence", String(confidences[samples.length >> 1]), ...samples);
        doubtful = records.filter((record) => record.decision === "review");
        accepted = records.filter((record) => record.decision === "accept");
        browser = await Browser.start(folder);
        await browser.open(page);
    });

    beforeEach(async () => {
        await browser.evaluate("localStorage.clear()");
        await browser.open(page);
    });

    afterEach(() => assert.deepEqual(browser.errors.splice(0), []));

    after(async () => {
        await browser.stop();
        rmSync(folder, { recursive: true, maxRetries: 5 });
    });

    it("shows the doubtful checks first, each with its picture, boxes and reason", async () => {
        for (const record of doubtful) {
            assert.equal(await browser.text("#source"), record.source);
            assert.notEqual(await browser.text("#why"), "");
            assert.ok(await browser.evaluate("document.images[0].decode().then(() => document.images[0].naturalWidth)") > 400);
            assert.equal(await browser.evaluate("document.querySelectorAll('#boxes div').length > 0"), !record.reasons.includes("no_check"));
            await browser.press("ArrowDown");
        }
        assert.equal(await browser.text("#status"), "Accepted");
    });

    it("gives the ledger accepted amounts, and none that nobody confirmed", async () => {
        await browser.type("77");
        const { amount, status } = await savedRow(doubtful[0]);
        assert.deepEqual([amount, status], ["", "pending"]);
        assert.equal((await savedRow(accepted[0])).amount, accepted[0].amount.value);
    });

    it("confirms with Enter, corrects by typing, and keeps both over a reload", async () => {
        const index = doubtful.findIndex((record) => record.amount);
        for (let i = 0; i < index; i++) {
            await browser.press("ArrowDown");
        }
        await browser.press("Enter");
        assert.equal(await browser.text("#source"), doubtful[index + 1].source);
        await browser.type("$7,654.3");
        await browser.press("Tab");
        await key("2026-2-3");
        await browser.open(page);
        const confirmed = await savedRow(doubtful[index]);
        assert.deepEqual([confirmed.amount, confirmed.status], [doubtful[index].amount.value, "confirmed"]);
        assert.deepEqual(await savedRow(doubtful[index + 1]), { amount: "7654.30", date: "2026-02-03", status: "corrected" });
    });

    it("keeps half-typed work over a reload, and undoes with Escape", async () => {
        const reading = await typed("amount");
        await browser.type("12");
        await browser.open(page);
        assert.equal(await typed("amount"), "12");
        await browser.press("Escape");
        assert.equal(await typed("amount"), reading);
    });

    it("takes a listed reading with Alt and its number", async () => {
        await browser.press("PageDown");
        const reading = await typed("amount");
        await browser.type("5");
        await browser.press("1", { modifiers: ALT });
        assert.equal(await typed("amount"), reading);
    });

    it("refuses what is no amount, and ignores a held Enter", async () => {
        await key("1.234");
        assert.match(await browser.text("#problem"), /1234\.56/);
        await browser.type("12");
        await browser.press("Enter", { autoRepeat: true });
        assert.equal((await savedRow(doubtful[0])).status, "pending");
    });

    it("reads amounts and dates as people type them", async () => {
        const parse = (name, text, locale = "us") =>
            browser.evaluate(`try { parseField(...${JSON.stringify([name, text, locale, true])}) } catch { "refused" }`);
        const amounts = { "1234": "1234.00", ".5": "0.50", "1,234": "1234.00", "Rs. 2,70,000/-": "270000.00", "1.234,56": "1234.56",
            "12,50": "12.50", "007": "7.00", "NONE": "none", "1,2": "refused", "0,500": "refused", "-5": "refused", "1e3": "refused", ".": "refused", "": "refused" };
        for (const [text, value] of Object.entries(amounts)) {
            assert.equal(await parse("amount", text), value, text);
        }
        assert.equal(await parse("date", "3/4/26"), "2026-03-04");
        assert.equal(await parse("date", "3/4/26", "in"), "2026-04-03");
        assert.equal(await parse("date", "3/4/26", "ca"), "refused");
        assert.equal(await parse("date", "2026-02-30"), "refused");
    });

    it("saves a finished ledger that checkread loads as labels", async () => {
        await key("none");
        for (let i = 1; i < doubtful.length; i++) {
            await browser.type(`${i}.25`);
            await browser.press("Tab");
            await browser.press("Tab");
            await key('=Smith, "Jo"');
        }
        assert.match(await browser.text("#counts"), /^Nothing left/);
        const csv = await browser.download(() => browser.press("Enter"), ledger);
        assert.match(csv, /,none,.*,rejected,/);
        assert.ok(csv.includes(',"\'=Smith, ""Jo""",'));
        const evaluation = checkread("eval", ledger);
        assert.equal(evaluation.status, 0, evaluation.stderr);
    });

    it("shows a file name with markup as text", async () => {
        const scans = join(folder, "<", "script>");
        mkdirSync(scans, { recursive: true });
        copyFileSync(samples[0], join(scans, MARKUP_NAME));
        report(join(folder, "markup.html"), scans);
        await browser.open(join(folder, "markup.html"));
        assert.equal(await browser.text("#source"), join(scans, MARKUP_NAME));
        assert.deepEqual(await browser.evaluate("[document.title, document.images.length]"), ["Check review", 1]);
    });

    it("keys crops under their field's name", async () => {
        report(join(folder, "crops.html"), "--field", "digits", samples[0]);
        await browser.open(join(folder, "crops.html"));
        await key("02139");
        assert.match(await save(), /^file,item,digits,.*\n.*,1,02139,/);
    });

    it("warns of a run that did not finish, wherever it was cut", async () => {
        const html = readFileSync(page, "utf8");
        const lastItem = html.lastIndexOf('<script type="application/json">');
        for (const end of [lastItem + 60, html.length - 1000]) {
            writeFileSync(join(folder, "cut.html"), html.slice(0, end));
            await browser.open(join(folder, "cut.html"));
            assert.match(await browser.text("#warning"), /did not finish/);
            assert.equal(await browser.text("#source"), doubtful[0].source);
        }
    });

    it("lays out no more for 2,000 doubtful checks than for a dozen", async () => {
        const html = readFileSync(page, "utf8");
        const item = html.split("\n").find((line) => line.includes('"decision":"review"'));
        writeFileSync(join(folder, "many.html"), html.replace(item, () => `${item}\n`.repeat(2000)));
        await browser.open(join(folder, "many.html"));
        await key("1");
        assert.match(await browser.text("#counts"), new RegExp(`^${1998 + doubtful.length} of`));
        assert.ok(await browser.evaluate("document.querySelectorAll('main *').length") < 250);
    });
});
