// Each `boom` marks the line that a failure must name, and each `missed` a line that no test runs.

interface Sized {
	readonly size: number;
}

export enum Kind {
	Round,
	Flat,
}

export class Shape implements Sized {
	private readonly parts = [1, 2].map((part) => part * 2);

	constructor(
		public readonly size: number,
		private readonly kind = Kind.Round,
	) {
		if (size < 0) error("constructor"); // boom constructor
	}

	/**
	 * A comment of several lines.
	 */
	public area() {
		switch (this.kind) {
			case Kind.Round:
				return this.size * this.parts.size();
			default:
				return 0; // missed
		}
	}

	public unused() {
		return "never"; // missed
	}
}

export function branch(value: number, other?: Sized) {
	if (value === 1) {
		return 1;
	} else if (other!.size > 1) { // boom elseif
		return 2; // missed
	}

	return 3; // missed
}

export function inCallback(values: number[]) {
	return values
		.filter((value) => value > 0)
		.map((value) =>
			error(`callback ${value}`), // boom callback
		);
}

export function inField(other?: Sized) {
	return {
		first: 1,

		second: other!.size, // boom field
	};
}

export async function afterAwait() {
	await Promise.delay(1);
	try {
		throw "first";
	} catch {
		const text = `several
lines`;
		throw text; // boom await
	}
}
