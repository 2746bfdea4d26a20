import { describe, expect, it } from "@mohs";
import * as Data from "@mohs/data";
import * as Sim from "@mohs/sim";

describe("coins", () => {
	it("follow a player to another server", () => {
		const universe = Sim.universe();
		const [first, second] = [universe.server(), universe.server()];
		const options = { name: "Players", template: { coins: 0 } };
		const before = Data.players({ ...options, services: first });
		const after = Data.players({ ...options, services: second });

		first.join(42);
		universe.clock.advance(1);
		before.get(42).increment("coins", 100);
		first.leave(42);
		second.join(42);
		universe.clock.advance(30);

		expect(after.get(42).get("coins")).toBe(100);
	});
});
