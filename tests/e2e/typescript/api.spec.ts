import { beforeEach, describe, expect, fn, it, timers } from "@mohs";
import * as Data from "@mohs/data";
import * as Sim from "@mohs/sim";

describe("@mohs", () => {
	let runs = 0;
	beforeEach(() => runs++);

	it.each([
		[1, 2],
		[2, 3],
	])("spreads row %d", (low, high) => expect(low + 1).toBe(high));
	it.each(["a"])("passes %s", (text) => expect(text.upper()).toBe("A"));
	it.skip("skips", () => expect(runs).toBe(-1));

	it("mocks", () => {
		const [mock, call] = fn(() => runs);
		timers.useFakeTimers();
		task.delay(5, call);
		timers.advanceTimersByTime(5000);
		expect(mock).toHaveLastReturnedWith(4);
	});
});

describe("@mohs/sim", () => {
	it("steers the engine", () => {
		expect(Sim.current().join(7).UserId).toBe(7);

		const frame = new Instance("Frame");
		Sim.set(frame, "AbsoluteSize", new Vector2(3, 4));
		expect(frame.AbsoluteSize.X).toBe(3);

		const [part, other] = [new Instance("Part"), new Instance("Part")];
		const [mock, touched] = fn();
		part.Touched.Connect(touched);
		Sim.fire(part.Touched, other);
		expect(mock).toHaveBeenCalledWith(other);
	});

	Sim.property("one", Sim.gen.integer(1, 3), (value) => value < 4, { seeds: 3 });
	Sim.property("list", [Sim.gen.integer(1, 3), Sim.gen.string(1)], (low, text) => low + text.size() > 1, { seeds: 3 });
	Sim.property("named", { kind: Sim.gen.choice(["a", "b"]) }, ({ kind }) => kind.size() === 1, { seeds: 3 });

	Sim.explore("@mohs/data", { seeds: 3 }, (universe) => {
		const template = { stats: { level: 1 } };
		const loaded = Data.Profile.store({ name: "P", template, services: universe.server() }).load("k");
		assert(loaded.ok);
		loaded.profile.update("stats.level", (level) => level + 1);
		expect(loaded.profile.get("stats.level") + 1).toBe(3);
		expect(loaded.profile.release().ok).toBe(true);
	});
});
