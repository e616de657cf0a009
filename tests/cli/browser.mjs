// Drives headless Chromium over its debugging pipe. $CHROMIUM names another program than `chromium`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const FLAGS = ["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync"];
const KEY_CODES = { Tab: 9, Enter: 13, Escape: 27, ArrowUp: 38, ArrowDown: 40, PageUp: 33, PageDown: 34 };

export const ALT = 1;
export const CONTROL = 2;

export class Browser {
    // `folder` takes the profile and the downloads.
    static async start(folder) {
        const browser = new Browser(folder);
        const { targetId } = await browser.send("Target.createTarget", { url: "about:blank" });
        await browser.send("Browser.setDownloadBehavior", { behavior: "allowAndName", downloadPath: folder, eventsEnabled: true });
        browser.sessionId = (await browser.send("Target.attachToTarget", { targetId, flatten: true })).sessionId;
        await browser.send("Page.enable");
        await browser.send("Runtime.enable");
        await browser.send("Log.enable");
        await browser.send("Emulation.setDeviceMetricsOverride", { width: 1280, height: 860, deviceScaleFactor: 1, mobile: false });
        return browser;
    }

    constructor(folder) {
        const flags = [...FLAGS, `--user-data-dir=${join(folder, "profile")}`, ...(process.getuid() === 0 ? ["--no-sandbox"] : [])];
        this.child = spawn(process.env.CHROMIUM || "chromium", flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
        Object.assign(this, { folder, sent: 0, waiting: new Set(), errors: [] });
        let unread = "";
        this.child.stdio[4].setEncoding("utf8").on("data", (data) => {
            const messages = (unread + data).split("\0");
            unread = messages.pop();
            messages.forEach((text) => this.receive(JSON.parse(text)));
        });
    }

    receive(message) {
        if (message.method === "Runtime.exceptionThrown" || message.method === "Log.entryAdded") {
            this.errors.push(JSON.stringify(message.params));
        }
        for (const waiter of this.waiting) {
            if (waiter.matches(message)) {
                this.waiting.delete(waiter);
                waiter.resolve(message);
            }
        }
    }

    next(matches) {
        return new Promise((resolve) => this.waiting.add({ matches, resolve }));
    }

    async send(method, params = {}) {
        const id = ++this.sent;
        this.child.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId: this.sessionId })}\0`);
        const reply = await this.next((message) => message.id === id);
        if (reply.error) {
            throw new Error(`${method}: ${reply.error.message}`);
        }
        return reply.result;
    }

    async open(path) {
        const loaded = this.next((message) => message.method === "Page.loadEventFired");
        await this.send("Page.navigate", { url: pathToFileURL(path).href });
        await loaded;
    }

    async evaluate(expression) {
        const { result } = await this.send("Runtime.evaluate", { expression, returnByValue: true, awaitPromise: true });
        return result.value;
    }

    text(selector) {
        return this.evaluate(`document.querySelector(${JSON.stringify(selector)}).textContent`);
    }

    type(text) {
        return this.send("Input.insertText", { text });
    }

    async press(key, options = {}) {
        const event = { key, code: /\d/.test(key) ? `Digit${key}` : key, windowsVirtualKeyCode: KEY_CODES[key], ...options };
        await this.send("Input.dispatchKeyEvent", { type: "keyDown", text: key === "Enter" ? "\r" : "", ...event });
        await this.send("Input.dispatchKeyEvent", { type: "keyUp", ...event });
    }

    // Returns the text of the file that `action` makes the page save, and leaves it at `path`.
    async download(action, path) {
        const saved = this.next((message) => message.method === "Browser.downloadProgress" && message.params.state === "completed");
        await action();
        renameSync(join(this.folder, (await saved).params.guid), path);
        return readFileSync(path, "utf8");
    }

    async screenshot() {
        await this.evaluate("document.images[0].decode()");
        return Buffer.from((await this.send("Page.captureScreenshot")).data, "base64");
    }

    async stop() {
        this.sessionId = undefined;
        this.send("Browser.close");
        await once(this.child, "exit");
    }
}
