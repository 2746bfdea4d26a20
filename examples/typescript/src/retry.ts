/** Calls `attempt` until it succeeds, waiting twice as long after each failure. */
export async function retry<T>(attempt: () => T, times: number, seconds = 1): Promise<T> {
	try {
		return attempt();
	} catch (problem) {
		if (times <= 1) throw problem;
	}
	await Promise.delay(seconds);
	return retry(attempt, times - 1, seconds * 2);
}
