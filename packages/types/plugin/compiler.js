// @ts-check
// The parts of the running roblox-ts that the plugin watches.
"use strict";

const { createRequire } = require("node:module");
const path = require("node:path");

/** @typedef {Record<string, any>} Exports */

/**
 * @typedef {object} Compiler
 * @property {typeof import("typescript")} ts
 * @property {Exports} luau Builds Luau nodes.
 * @property {Exports} nodeFactory Has `create`, through which every Luau node is made.
 * @property {Exports} renderer Has `render` and `renderAST`.
 * @property {Exports} imports Has `createImportExpression`.
 * @property {Exports} sourceFiles Has `transformSourceFile`.
 * @property {Exports} transformers Has `flattenIntoTransformers`.
 * @property {Exports} conditions Has `createTruthinessChecks`.
 * @property {Exports[]} translators The modules that turn each kind of TypeScript node into Luau.
 */

/**
 * Throws, before anything is changed, if the compiler is built otherwise. roblox-ts shows that as a warning.
 * @returns {Compiler}
 */
function findCompiler() {
	const loaded = Object.keys(require.cache);
	const ending = path.join("out", "Project", "functions", "compileFiles.js");
	const entry = loaded.find((file) => file.endsWith(ending));
	if (!entry) throw new Error("the Mohs plugin works only inside roblox-ts 3");

	const load = createRequire(entry);
	const compilerFolder = path.resolve(entry, "../../..");
	const luauFolder = path.resolve(load.resolve("@roblox-ts/luau-ast"), "../..");
	const translatorFolder = path.join(compilerFolder, "TSTransformer", "nodes", path.sep);

	/** @type {(folder: string, file: string, name: string) => Exports} */
	const moduleWith = (folder, file, name) => {
		const found = require.cache[path.join(folder, file)]?.exports;
		if (!found || !Object.getOwnPropertyDescriptor(found, name)?.writable)
			throw new Error(`the Mohs plugin needs roblox-ts 3, and this version has no ${name} in ${file}`);
		return found;
	};
	return {
		ts: load("typescript"),
		luau: load("@roblox-ts/luau-ast").default,
		nodeFactory: moduleWith(luauFolder, "LuauAST/impl/create.js", "create"),
		renderer: moduleWith(luauFolder, "LuauRenderer/render.js", "renderAST"),
		imports: moduleWith(compilerFolder, "TSTransformer/util/createImportExpression.js", "createImportExpression"),
		sourceFiles: moduleWith(compilerFolder, "TSTransformer/nodes/transformSourceFile.js", "transformSourceFile"),
		transformers: moduleWith(
			compilerFolder,
			"Project/transformers/createTransformerList.js",
			"flattenIntoTransformers",
		),
		conditions: moduleWith(compilerFolder, "TSTransformer/util/createTruthinessChecks.js", "createTruthinessChecks"),
		translators: loaded.filter((file) => file.startsWith(translatorFolder)).map((file) => load(file)),
	};
}

/**
 * Replaces an exported function with one that is handed the original.
 * @param {Exports} owner
 * @param {string} name
 * @param {(original: (...values: any[]) => any, ...values: any[]) => any} wrapper
 */
function wrap(owner, name, wrapper) {
	owner[name] = wrapper.bind(undefined, owner[name]);
}

module.exports = { findCompiler, wrap };
