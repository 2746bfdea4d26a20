// @ts-check
// Notes on each Luau node the TypeScript node that it was made for.
"use strict";

const { wrap } = require("./compiler");

/** @typedef {import("typescript").Node} Node */
/** @typedef {import("typescript").SourceFile} SourceFile */

/**
 * @typedef {object} Origins
 * @property {(luauNode: any) => Node | undefined} nodeOf A node of the file as the user wrote it.
 * @property {() => { source: SourceFile, outputPath: string } | undefined} currentFile
 */

// A property, and no WeakMap, since roblox-ts copies nodes.
const ORIGIN = Symbol("origin");

/**
 * Where a project has transformers, roblox-ts compiles a print of their result, whose lines are not the user's. This
 * walks both trees together. What a transformer made up, or what does not line up, is left out.
 * @param {typeof import("typescript")} ts
 * @param {SourceFile} transformed
 * @param {SourceFile} printed
 * @returns {Map<Node, Node>} From the printed nodes to the user's.
 */
function pairNodes(ts, transformed, printed) {
	const written = ts.getOriginalNode(transformed);
	/** @type {Map<Node, Node>} */
	const pairs = new Map();

	/** @param {Node} node */
	const childrenOf = (node) => {
		/** @type {Node[]} */
		const children = [];
		ts.forEachChild(node, (child) => {
			// The printer adds parentheses where they are needed, and prints nothing for a removed statement.
			while (ts.isParenthesizedExpression(child) || ts.isParenthesizedTypeNode(child))
				child = ts.isParenthesizedExpression(child) ? child.expression : child.type;
			if (child.kind !== ts.SyntaxKind.NotEmittedStatement) children.push(child);
		});
		return children;
	};

	/** @type {(before: Node, after: Node) => void} */
	const visit = (before, after) => {
		const original = ts.getOriginalNode(before);
		if (original.pos >= 0 && original.getSourceFile() === written) pairs.set(after, original);
		const [olds, news] = [childrenOf(before), childrenOf(after)];
		if (olds.length === news.length && olds.every((old, index) => old.kind === news[index].kind))
			olds.forEach((old, index) => visit(old, news[index]));
	};
	visit(transformed, printed);
	return pairs;
}

/**
 * @param {import("./compiler").Compiler} compiler
 * @returns {Origins}
 */
function trackOrigins({ ts, conditions, nodeFactory, sourceFiles, transformers, translators }) {
	/** @type {Map<string, SourceFile>} */
	const transformedFiles = new Map();
	/** @type {Map<Node, Node> | undefined} */
	let pairs;
	/** @type {ReturnType<Origins["currentFile"]>} */
	let file;
	/** @type {SourceFile | undefined} */
	let compiledFile;
	/** @type {Node | undefined} */
	let translating;

	wrap(transformers, "flattenIntoTransformers", (original, ...values) => {
		transformedFiles.clear();
		const others = original(...values);
		const observe = () => (/** @type {SourceFile} */ result) => {
			transformedFiles.set(result.fileName, result);
			return result;
		};
		return others.length > 0 ? [...others, observe] : others;
	});

	wrap(sourceFiles, "transformSourceFile", (original, state, compiled) => {
		const transformed = transformedFiles.get(compiled.fileName);
		const source = transformed ? ts.getOriginalNode(transformed, ts.isSourceFile) : compiled;
		compiledFile = compiled;
		pairs = transformed && pairNodes(ts, transformed, compiled);
		file = { source, outputPath: state.pathTranslator.getOutputPath(compiled.fileName) };
		return original(state, compiled);
	});

	/**
	 * roblox-ts also translates nodes of its own, such as the name of the JSX factory.
	 * @type {(value: any) => value is Node}
	 */
	const isPartOfFile = (value) =>
		typeof value?.getStart === "function" &&
		value.pos >= 0 &&
		value !== compiledFile &&
		value.getSourceFile() === compiledFile;

	/** @type {Parameters<typeof wrap>[2]} */
	const translate = (original, ...values) => {
		const outer = translating;
		const node = values.find(isPartOfFile);
		// What a transformer made up belongs to the user's node around it.
		if (node) translating = pairs ? (pairs.get(node) ?? outer) : node;
		try {
			return original(...values);
		} finally {
			translating = outer;
		}
	};
	wrap(conditions, "createTruthinessChecks", translate);
	for (const translator of translators)
		for (const [name, { writable }] of Object.entries(Object.getOwnPropertyDescriptors(translator)))
			if (writable && name.startsWith("transform")) wrap(translator, name, translate);

	wrap(nodeFactory, "create", (original, ...values) => Object.assign(original(...values), { [ORIGIN]: translating }));

	return { nodeOf: (luauNode) => luauNode[ORIGIN], currentFile: () => file };
}

module.exports = { trackOrigins };
