// Takes the README's picture of the review page, from the samples: `make screenshot`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

import { Browser } from "./browser.mjs";

async function takeScreenshot(path) {
    const folder = mkdtempSync(join(tmpdir(), "checkread-"));
    const page = join(folder, "review.html");
    execFileSync(join(process.env.BUILD, "checkread"), ["--report", page, "samples"]);
    const browser = await Browser.start(folder);
    await browser.open(page);
    writeFileSync(path, await browser.screenshot());
    await browser.stop();
    rmSync(folder, { recursive: true, maxRetries: 5 });
}

takeScreenshot(process.argv[2]);
