// The ledger: what the clerk may type, and the labels.csv that comes of it. No page elements here.
"use strict";
/* exported editableFields, readingOf, parseField, statusOf, ledgerValue, ledgerCsv */

const MAX_YEARS_AHEAD = 20; // of a two-digit year

// The first field is the one that the decision is about.
function editableFields(crop) {
    return crop ? [crop] : ["amount", "date", "payee"];
}

function readingOf(entry, name) {
    const field = entry.read[name];
    const isText = ["payee", "micr", "text"].includes(name);
    return (field && (field.value || (isText && field.text))) || "";
}

// Each parser returns the one form that the ledger holds, or throws a message for the clerk.

function parseAmount(typed) {
    const text = typed.replace(/^(\$|₹|rs\.?)\s*|\s*\/-$/gi, "");
    const match = /^(\d*|[1-9]\d{0,2}(?:,\d{2,3})*,\d{3})(?:\.(\d{0,2}))?$/.exec(text) ||
        /^(\d+|[1-9]\d{0,2}(?:[. ]\d{3})+),(\d{2})$/.exec(text);
    if (!match || !/\d/.test(text)) {
        throw new Error("Type the amount as in 1234.56, or none to reject the check.");
    }
    const whole = match[1].replace(/\D/g, "").replace(/^0+/, "") || "0";
    if (whole.length > 12) {
        throw new Error("This amount has too many digits.");
    }
    return `${whole}.${(match[2] || "").padEnd(2, "0")}`;
}

function parseDate(text, locale) {
    const parts = /^(\d{4}|\d\d?)[-/. ](\d\d?)[-/. ](\d{4}|\d\d?)$/.exec(text) || ["", "", "", ""];
    const order = parts[1].length === 4 ? [1, 2, 3] : { us: [3, 1, 2], in: [3, 2, 1] }[locale];
    if (parts[0] && order) {
        const [typedYear, month, day] = order.map((index) => Number(parts[index]));
        const century = 2000 + typedYear > new Date().getFullYear() + MAX_YEARS_AHEAD ? 1900 : 2000;
        const year = typedYear < 100 ? century + typedYear : typedYear;
        const date = new Date(Date.UTC(year, month - 1, day));
        if (year >= 1900 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day) {
            return date.toISOString().slice(0, 10);
        }
    }
    throw new Error("Type the date as in 2026-03-14, or leave it empty.");
}

function parseSymbols(text, allowed, message) {
    const symbols = text.replace(/\s/g, "").toUpperCase();
    if (!allowed.test(symbols)) {
        throw new Error(message);
    }
    return symbols;
}

function parseField(name, typed, locale, required) {
    const text = typed.trim();
    if (text.toLowerCase() === "none" || (!text && !required)) {
        return text.toLowerCase();
    }
    if (!text) {
        throw new Error(`Type the ${name}, or none to reject the item.`);
    }
    switch (name) {
    case "amount":
    case "courtesy":
    case "legal":
        return parseAmount(text);
    case "date":
        return parseDate(text, locale);
    case "digits":
        return parseSymbols(text, /^\d+$/, "Type digits only.");
    case "micr":
        return parseSymbols(text, /^[\dTAUD]+$/, "Type digits, and T, A, U or D for the symbols.");
    default:
        return text;
    }
}

// `entry.keyed` holds the values that the clerk confirmed.
function statusOf(entry, fields) {
    const main = fields[0];
    if (!entry.keyed) {
        return entry.read.decision === "accept" ? "accepted" : "pending";
    }
    if (entry.keyed[main] === "none") {
        return "rejected";
    }
    return entry.keyed[main] === readingOf(entry, main) ? "confirmed" : "corrected";
}

// Only what the clerk confirmed or the reader accepted. The rest is empty, which means unknown.
function ledgerValue(entry, name) {
    if (entry.keyed && name in entry.keyed) {
        return entry.keyed[name];
    }
    const accepted = name === "amount" ? entry.read.decision === "accept" : (entry.read[name] || {}).accepted;
    return accepted ? readingOf(entry, name) : "";
}

function csvCell(value) {
    const text = String(value).replace(/^(?=[=+\-@'])/, "'");
    return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function ledgerCsv(entries, crop) {
    const fields = editableFields(crop);
    const columns = crop ? fields : [...fields, "micr"];
    const rows = entries.map((entry) => [
        entry.path, entry.read.item, ...columns.map((name) => ledgerValue(entry, name)),
        entry.currency, statusOf(entry, fields), entry.read.flags.join(" "),
    ]);
    return [["file", "item", ...columns, "currency", "status", "flags"], ...rows]
        .map((row) => `${row.map(csvCell).join(",")}\n`).join("");
}
