// @ts-check
// The roblox-ts plugin. It ends each output with a source map, and lets specs import Mohs's modules.
//
// A transformer sees only TypeScript, and so cannot know where a line ends up. This one therefore changes no tree, and
// watches the running compiler instead.
"use strict";

const { findCompiler } = require("./compiler");
const { allowImports } = require("./imports");
const { trackOrigins } = require("./origins");
const { appendSourceMaps } = require("./source_map");

// In watch mode, roblox-ts calls this again for each build.
let isInstalled = false;

module.exports = function install() {
	if (!isInstalled) {
		const compiler = findCompiler();
		allowImports(compiler);
		appendSourceMaps(compiler, trackOrigins(compiler));
		isInstalled = true;
	}
	// With no transformer at all, roblox-ts saves itself printing and checking every file a second time.
	return {};
};
