// @ts-check
// Compiles an import of one of Mohs's modules to a plain `require`, which needs no place in the Rojo project.
"use strict";

const path = require("node:path");
const { wrap } = require("./compiler");

const MODULES = ["@mohs", "@mohs/sim", "@mohs/data"];
const TEST_CODE = /(^|[\\/._-])(spec|test|bench)s?[\\/._-]/i;

/** @param {import("./compiler").Compiler} compiler */
function allowImports({ imports, luau }) {
	wrap(imports, "createImportExpression", (original, state, sourceFile, specifier) => {
		if (!MODULES.includes(specifier.text)) return original(state, sourceFile, specifier);

		// Game code with such an import would pass its tests, and then fail in Roblox.
		const file = path.relative(state.data.projectPath, sourceFile.fileName);
		if (!TEST_CODE.test(file))
			console.warn(`Warning: ${file} does not look like test code, and "${specifier.text}" exists only under Mohs.`);
		return luau.call(luau.id("require"), [luau.string(specifier.text)]);
	});
}

module.exports = { allowImports };
