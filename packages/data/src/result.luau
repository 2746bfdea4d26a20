--!strict
-- What every operation that can fail returns.

export type Error = { kind: string, message: string }
export type Result = { ok: boolean, error: Error?, [string]: any }

return table.freeze({
	OK = table.freeze({ ok = true }) :: Result,
	fail = function(kind: string, message: string): Result
		return { ok = false, error = { kind = kind, message = message } }
	end,
})
