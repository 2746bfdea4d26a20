// @ts-check
// Ends each output with its source map, in a comment. A file beside it would be deleted by roblox-ts's next build.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { wrap } = require("./compiler");

/** @typedef {import("typescript").Node} Node */
/** @typedef {{ origin: Node, isHelper: boolean }} Span */

const BASE64 = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
// `\0` and a span's number opens that span, and `\0` alone closes the innermost one.
const MARK = /\0(\d*);/g;
const CARRIAGE_RETURN = 13;

/** @param {number} value */
function encodeVlq(value) {
	let text = "";
	let rest = value < 0 ? -value * 2 + 1 : value * 2;
	do {
		text += BASE64[(rest % 32) + (rest >= 32 ? 32 : 0)];
		rest = Math.floor(rest / 32);
	} while (rest > 0);
	return text;
}

/** @param {(number | undefined)[]} lines For each line of the output, that of the source, from 0. */
function encodeMappings(lines) {
	let previous = 0;
	const segments = lines.map((line) => {
		if (line === undefined) return "";
		const step = line - previous;
		previous = line;
		return `AA${encodeVlq(step)}A`;
	});
	return segments.join(";");
}

/**
 * FNV-1a, which Mohs computes too. It skips a BOM and carriage returns, which a checkout may add.
 * @param {Buffer} bytes
 */
function checksum(bytes) {
	const hasBom = bytes.toString("utf8", 0, 3) === "\uFEFF";
	let hash = 0x811c9dc5;
	for (const byte of bytes.subarray(hasBom ? 3 : 0)) {
		if (byte !== CARRIAGE_RETURN) hash = Math.imul(hash ^ byte, 0x01000193);
	}
	return hash >>> 0;
}

/**
 * The bytes that were compiled. The text has lost those that are not UTF-8, so they come from the file, unless that has
 * changed meanwhile.
 * @param {import("typescript").SourceFile} source
 */
function bytesOf({ fileName, text }) {
	if (!text.includes("\uFFFD") || !fs.existsSync(fileName)) return Buffer.from(text);
	const stored = fs.readFileSync(fileName);
	return checksum(Buffer.from(stored.toString())) === checksum(Buffer.from(text)) ? stored : Buffer.from(text);
}

/**
 * A line of Luau belongs to the first node that starts on it, or else to the end of the first that ends on it, or else
 * to the node around it.
 * @param {string} marked
 * @param {Span[]} spans
 * @param {(position: number) => number} lineAt
 */
function readMarks(marked, spans, lineAt) {
	/** @type {Span[]} */
	const open = [];
	/** @type {number[]} */
	const helperLines = [];
	const lines = marked.split("\n").map((text, index) => {
		const around = open.at(-1);
		/** @type {Span | undefined} */
		let started;
		/** @type {Span | undefined} */
		let ended;
		for (const [, number] of text.matchAll(MARK)) {
			if (number === "") {
				const closed = open.pop();
				ended ??= closed;
				continue;
			}
			const span = spans[Number(number)];
			open.push(span);
			started ??= span;
			if (span.isHelper) helperLines.push(index + 1);
		}
		const position = started?.origin.getStart() ?? ended?.origin.end ?? around?.origin.getStart();
		return position === undefined ? undefined : lineAt(position);
	});
	return { lines, helperLines };
}

/**
 * Counts lines as Mohs and git do. TypeScript also ends one at U+2028.
 * @param {string} text
 */
function lineFinder(text) {
	const ends = Array.from(text.matchAll(/\n/g), (match) => match.index);
	return (/** @type {number} */ position) => {
		let [low, high] = [0, ends.length];
		while (low < high) {
			const middle = (low + high) >>> 1;
			if (ends[middle] < position) low = middle + 1;
			else high = middle;
		}
		return low;
	};
}

/**
 * @param {import("./compiler").Compiler} compiler
 * @param {import("./origins").Origins} origins
 */
function appendSourceMaps({ ts, luau, renderer }, origins) {
	/** @type {Span[] | undefined} Set while the text is rendered with marks. */
	let spans;

	// An `else if` is made for the first `if`, and a field for its object, but the condition or the value is its own.
	const originOf = (/** @type {any} */ node) => {
		if (luau.isIfStatement(node)) return origins.nodeOf(node.condition) ?? origins.nodeOf(node);
		if (luau.isMapField(node)) return origins.nodeOf(node.value) ?? origins.nodeOf(node);
		return origins.nodeOf(node);
	};

	wrap(renderer, "render", (original, state, node) => {
		const text = original(state, node);
		if (!spans || luau.isComment(node)) return text;
		const origin = originOf(node);
		if (!origin) return text;

		spans.push({ origin, isHelper: luau.isFunctionLike(node) && !ts.isFunctionLike(origin) });
		const body = text.endsWith("\n") ? text.slice(0, -1) : text;
		return `\0${spans.length - 1};${body}\0;${text.slice(body.length)}`;
	});

	wrap(renderer, "renderAST", (original, tree) => {
		/** @type {string} */
		const output = original(tree);
		/** @type {Span[]} */
		const found = [];
		spans = found;
		/** @type {string} */
		const marked = original(tree);
		spans = undefined;

		// The code is always that of the plain rendering. If the marks have changed it, they cannot be trusted.
		const file = origins.currentFile();
		if (!file || marked.replace(MARK, "") !== output) return output;

		const { lines, helperLines } = readMarks(marked, found, lineFinder(file.source.text));
		const source = path.relative(path.dirname(file.outputPath), file.source.fileName);
		const map = {
			version: 3,
			sources: [source.split(path.sep).join("/").replaceAll("%", "%25")],
			names: [],
			mappings: encodeMappings(lines),
			x_mohs: { source: checksum(bytesOf(file.source)), output: checksum(Buffer.from(output)), helperLines },
		};
		const encoded = Buffer.from(JSON.stringify(map)).toString("base64");
		return `${output}--# sourceMappingURL=data:application/json;base64,${encoded}\n`;
	});
}

module.exports = { appendSourceMaps };
