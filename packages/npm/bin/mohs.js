#!/usr/bin/env node
// @ts-check
// Runs the binary for this system, and ends as it does.
"use strict";

const { spawn } = require("node:child_process");
const { readdirSync } = require("node:fs");
const { constants } = require("node:os");
const { join } = require("node:path");

/** @type {Record<string, string>} */
const NAMES = { darwin: "macos", win32: "windows", x64: "x86_64", arm64: "aarch64" };

const binaries = join(__dirname, "..", "binaries");
const platform = [process.platform, process.arch].map((name) => NAMES[name] ?? name).join("-");
const binary = join(binaries, platform, process.platform === "win32" ? "mohs.exe" : "mohs");
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });

// A terminal sends Ctrl-C to the child as well, and a second one would end it without its report.
process.on("SIGINT", () => {});
process.on("SIGTERM", () => child.kill("SIGTERM"));

child.on("error", (error) => {
	console.error(`Error: cannot run Mohs for ${platform}: ${error.message}`);
	console.error(`This package has it for ${readdirSync(binaries).join(", ")}.`);
	process.exit(2);
});
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
