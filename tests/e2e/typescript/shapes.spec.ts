import { describe, expect, it } from "@mohs";
import { afterAwait, branch, inCallback, inField, Shape } from "./shapes";

describe("shapes", () => {
	it("holds", () => {
		expect(new Shape(2).area()).toBe(4);

		expect(branch(1)).toBe(1);
	});

	// Lines between tests belong to the describe.

	it("assertion", () => {
		const value: number = 1;

		expect(value).toBe(2); // boom assertion
	});

	it("unfinished", () => {
		expect(1); // boom unfinished
	});

	it("constructor", () => new Shape(-1));
	it("elseif", () => branch(2));
	it("callback", () => inCallback([1]));
	it("field", () => inField());
	it("await", () => afterAwait());
});
