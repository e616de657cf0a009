// The review page. One check is in the document at a time, and users' text only ever reaches it
// through textContent and value.
"use strict";
/* global editableFields, readingOf, parseField, statusOf, ledgerValue, ledgerCsv */

const LIST_ROWS = 21;
const CROP = document.currentScript.dataset.field;
const FIELDS = editableFields(CROP);
const FIELD_TITLES = { courtesy: "Figures", legal: "Words", date: "Date", payee: "Payee", micr: "MICR", digits: "Digits", text: "Text" };
const STATUSES = {
    pending: { mark: "?", tone: "doubt", title: "To review" },
    accepted: { mark: "✓", tone: "faint", title: "Accepted" },
    confirmed: { mark: "✓", tone: "good", title: "Confirmed" },
    corrected: { mark: "✎", tone: "good", title: "Corrected" },
    rejected: { mark: "✕", tone: "bad", title: "Rejected" },
};

const byId = (id) => document.getElementById(id);
const isPending = (entry) => statusOf(entry, FIELDS) === "pending";
const percent = (confidence) => `${Math.floor(confidence * 1000) / 10}%`;

let entries = []; // in the batch's order, for the ledger
let queue = []; // doubtful first
let inputs = [];
let current = 0;

function element(tag, className, ...children) {
    const made = document.createElement(tag);
    made.className = className;
    made.append(...children);
    return made;
}

function warn(message) {
    byId("warning").textContent = message;
    byId("warning").hidden = false;
}

// Work is kept under the item's path and a hash of its reading, and so is never applied to another
// check that takes the same file name.
function storageKey(entry, occurrence) {
    const reading = JSON.stringify([entry.amounts, entry.picture, ...Object.keys(FIELD_TITLES).map((name) => entry.read[name])]);
    let hash = 0;
    for (let i = 0; i < reading.length; i++) {
        hash = (Math.imul(hash, 31) + reading.charCodeAt(i)) | 0;
    }
    return `checkread ${entry.path} ${entry.read.item} ${occurrence} ${hash}`;
}

function withStorage(action) {
    try {
        action(window.localStorage);
    } catch {
        warn("This browser cannot keep your work. Save labels.csv before you close or reload the page.");
    }
}

function store(entry) {
    withStorage((storage) => {
        if (entry.keyed || entry.draft) {
            storage.setItem(entry.key, JSON.stringify({ keyed: entry.keyed, draft: entry.draft }));
        } else {
            storage.removeItem(entry.key);
        }
    });
}

function loadEntries() {
    const loaded = [];
    const seen = new Map();
    for (const script of document.querySelectorAll('script[type="application/json"]')) {
        const picture = script.nextElementSibling; // missing where a killed run cut the item short
        if (picture) {
            const entry = { ...JSON.parse(script.textContent), image: picture };
            const name = `${entry.path} ${entry.read.item}`;
            seen.set(name, (seen.get(name) || 0) + 1);
            entry.key = storageKey(entry, seen.get(name));
            withStorage((storage) => Object.assign(entry, JSON.parse(storage.getItem(entry.key))));
            loaded.push(entry);
        }
    }
    return loaded;
}

function showCounts() {
    const doubtful = entries.filter((entry) => entry.read.decision !== "accept").length;
    const left = entries.filter(isPending).length;
    const totals = new Map();
    for (const entry of CROP ? [] : entries) {
        const amount = ledgerValue(entry, "amount");
        if (/^\d/.test(amount)) {
            totals.set(entry.currency, (totals.get(entry.currency) || 0n) + BigInt(amount.replace(".", "")));
        }
    }
    const money = [...totals].map(([currency, cents]) => {
        const whole = (cents / 100n).toLocaleString(currency === "INR" ? "en-IN" : "en-US");
        return `${whole}.${String(cents % 100n).padStart(2, "0")} ${currency}`.trim();
    });
    Object.assign(byId("progress"), { max: doubtful || 1, value: doubtful ? doubtful - left : 1 });
    byId("counts").textContent = [
        left ? `${left} of ${doubtful} left to review` : "Nothing left to review",
        `${entries.length - doubtful} accepted`, ...money,
    ].join(" · ");
}

function nameOf(entry) {
    return (entry.read.source || "") + (entry.read.item > 1 ? ` #${entry.read.item}` : "");
}

function showList() {
    const first = Math.max(0, Math.min(current - (LIST_ROWS >> 1), queue.length - LIST_ROWS));
    byId("list").replaceChildren(...queue.slice(first, first + LIST_ROWS).map((entry, offset) => {
        const status = STATUSES[statusOf(entry, FIELDS)];
        const row = element("div", "", element("span", status.tone, status.mark),
            element("span", "", nameOf(entry).split("/").pop()),
            element("span", "number", CROP ? "" : ledgerValue(entry, "amount")));
        row.ariaCurrent = first + offset === current ? "true" : null;
        row.addEventListener("click", () => show(first + offset));
        return row;
    }));
}

function showPicture(entry) {
    byId("frame").hidden = !entry.picture;
    byId("no-picture").hidden = Boolean(entry.picture);
    if (!entry.picture) {
        return;
    }
    const { width, height, boxes } = entry.picture;
    byId("picture").src = entry.image.textContent;
    byId("boxes").replaceChildren(...Object.entries(boxes).map(([name, box]) => {
        const mark = element("div", (entry.read[name] || {}).accepted ? "good" : "doubt");
        mark.title = FIELD_TITLES[name];
        ["left", "top", "width", "height"].forEach((side, i) => {
            mark.style[side] = `${100 * box[i] / (i % 2 ? height : width)}%`;
        });
        return mark;
    }));
}

function showReadings(entry) {
    const row = (title, text, value, verdict) => element("tr", "", element("th", "", title),
        element("td", "", text || ""), element("td", "number", value || ""), verdict);
    const rows = Object.entries(FIELD_TITLES).filter(([name]) => entry.read[name]).map(([name, title]) => {
        const field = entry.read[name];
        const tone = field.accepted ? "good" : "doubt";
        return row(title, field.text, field.value, element("td", `number ${tone}`, percent(field.confidence)));
    });
    if (entry.read.record) {
        rows.push(row("Cash letter", entry.read.record.micr, entry.read.record.amount, element("td", "")));
    }
    byId("readings").replaceChildren(...rows);
    byId("choices").replaceChildren(...entry.amounts.map((amount, index) => {
        const choice = element("button", "", element("kbd", "", `Alt+${index + 1}`), ` ${amount.value} `,
            element("span", "faint", percent(amount.confidence)));
        choice.tabIndex = -1;
        choice.addEventListener("click", () => takeReading(index));
        return choice;
    }));
}

function focusOn(input) {
    input.focus();
    input.select();
}

function show(index) {
    current = Math.max(0, Math.min(index, queue.length - 1));
    const entry = queue[current];
    const status = STATUSES[statusOf(entry, FIELDS)];
    Object.assign(byId("status"), { textContent: status.title, className: status.tone });
    byId("why").textContent = [entry.read.error, ...entry.reasons, ...entry.flags].filter(Boolean).join(" · ");
    byId("source").textContent = nameOf(entry);
    byId("problem").textContent = entry.draft ? "What you typed here is not confirmed yet." : "";
    FIELDS.forEach((name, i) => {
        const typed = entry.draft || entry.keyed || {};
        inputs[i].value = name in typed ? typed[name] : readingOf(entry, name);
        inputs[i].classList.toggle("doubtful", !entry.keyed && !ledgerValue(entry, name));
    });
    showPicture(entry);
    showReadings(entry);
    showList();
    focusOn(inputs[0]);
}

function keepDraft() {
    queue[current].draft = Object.fromEntries(FIELDS.map((name, i) => [name, inputs[i].value]));
    byId("problem").textContent = "";
    store(queue[current]);
}

function takeReading(index) {
    const amount = queue[current].amounts[index];
    if (amount) {
        inputs[0].value = amount.value;
        keepDraft();
        focusOn(inputs[0]);
    }
}

function settle(keyed) {
    Object.assign(queue[current], { keyed, draft: undefined });
    store(queue[current]);
    showCounts();
}

function confirmCurrent() {
    const keyed = {};
    for (const [i, name] of FIELDS.entries()) {
        // Rejecting a check says nothing for the guesses beside its amount.
        if (keyed[FIELDS[0]] === "none" && inputs[i].value === readingOf(queue[current], name)) {
            continue;
        }
        try {
            keyed[name] = parseField(name, inputs[i].value, queue[current].read.locale, i === 0);
        } catch (error) {
            byId("problem").textContent = error.message;
            focusOn(inputs[i]);
            return;
        }
    }
    settle(keyed);
    const later = queue.findIndex((entry, index) => index > current && isPending(entry));
    const next = later >= 0 ? later : queue.findIndex(isPending);
    show(next >= 0 ? next : current);
    if (next < 0) {
        byId("save").focus();
    }
}

function save() {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([ledgerCsv(entries, CROP)], { type: "text/csv" }));
    link.download = "labels.csv";
    link.click();
    const left = entries.filter(isPending).length;
    byId("problem").textContent = left ? `Saved, with ${left} still pending and so without a value.` : "";
}

function onKey(event) {
    const steps = { ArrowUp: -1, ArrowDown: 1, PageUp: -LIST_ROWS, PageDown: LIST_ROWS };
    const choice = /^Digit([1-4])$/.exec(event.code);
    if (event.isComposing) {
        return;
    }
    if (event.key in steps) {
        show(current + steps[event.key]);
    } else if (event.key === "Escape") {
        settle(queue[current].draft ? queue[current].keyed : undefined);
        show(current);
    } else if (event.altKey && choice) {
        takeReading(choice[1] - 1);
    } else if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") {
        save();
    } else if (!(event.key === "Enter" && event.repeat)) { // A held key must not confirm checks unseen.
        return;
    }
    event.preventDefault();
}

// Another tab on the same report.
function onStorage(event) {
    const entry = entries.find((other) => other.key === event.key);
    if (entry) {
        Object.assign(entry, { keyed: undefined, draft: undefined }, JSON.parse(event.newValue));
        showCounts();
        show(current);
    }
}

function start() {
    if (!byId("finished")) {
        warn("The run that wrote this page did not finish, so checks may be missing.");
    }
    entries = loadEntries();
    const rank = (entry) => entry.read.decision !== "accept" ? 0 : entry.flags.length ? 1 : 2;
    queue = [...entries].sort((a, b) => rank(a) - rank(b));
    showCounts();
    byId("save").addEventListener("click", save);
    if (!queue.length) {
        return;
    }
    inputs = FIELDS.map((name) => Object.assign(element("input", ""), { name, spellcheck: false }));
    byId("inputs").append(...inputs.map((input) => element("label", "", input.name, input)));
    byId("form").addEventListener("input", keepDraft);
    byId("form").addEventListener("submit", (event) => {
        event.preventDefault();
        confirmCurrent();
    });
    byId("list").addEventListener("wheel", (event) => {
        event.preventDefault();
        show(current + Math.sign(event.deltaY));
    });
    document.addEventListener("keydown", onKey);
    window.addEventListener("storage", onStorage);
    document.querySelector("main").hidden = false;
    show(queue.findIndex(isPending));
}

document.addEventListener("DOMContentLoaded", start);
