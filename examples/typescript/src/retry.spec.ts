import type { Suite } from "@mohs/types";
import { retry } from "./retry";

const suite: Suite = (t) => {
	t.test("backs off until an attempt succeeds", async () => {
		const [mock, attempt] = t.fn(() => "saved");
		mock.mockImplementationOnce(() => error("busy")).mockImplementationOnce(() => error("busy"));

		const start = os.clock();
		t.expect(await retry(attempt, 5)).toBe("saved");
		t.expect(mock).toHaveBeenCalledTimes(3);
		t.expect(os.clock() - start).toBeGreaterThanOrEqual(3);
	});

	t.test("gives up", () => {
		t.expect(() => retry(() => error("down"), 2).expect()).toThrow("down");
	});
};

export = suite;
