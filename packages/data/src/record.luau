--!strict
-- What is kept under a profile's key, and the steps that change it. Each step is the body of one UpdateAsync.
local result = require("./result")
local tree = require("./tree")

export type Lease = { id: string, jobId: string, expires: number }

export type Record = {
	mohsData: number,
	-- How many migrations the data has been through.
	schema: number,
	data: any,
	lease: Lease?,
	-- The latest purchases that were granted, oldest first.
	receipts: { string },
	-- The latest leases that were given back, by which a holder knows a release of its own that was reported as failed.
	released: { string },
}

export type Shape = { template: any, migrations: { (data: any) -> any } }

local FORMAT = 1
local RELEASES_KEPT = 5

local record = {}

local function isWellFormed(stored: any): boolean
	if type(stored) ~= "table" or stored.mohsData ~= FORMAT or type(stored.schema) ~= "number" then
		return false
	end
	local lease = stored.lease
	local hasSoundLease = lease == nil
		or (type(lease) == "table" and type(lease.id) == "string" and type(lease.expires) == "number")
	return hasSoundLease
		and type(stored.data) == "table"
		and #stored.data == 0
		and type(stored.receipts) == "table"
		and type(stored.released) == "table"
end

local function upgrade(data: any, schema: number, shape: Shape): any
	for step = schema + 1, #shape.migrations do
		data = shape.migrations[step](data)
		if type(data) ~= "table" then
			error(`migration {step} must return the data, and returned {typeof(data)}`, 0)
		end
	end
	data = table.clone(data)
	tree.fill(data, shape.template)
	return tree.seal(data)
end

-- The record in today's shape, or why it must be left as it is.
function record.read(stored: any, shape: Shape): (Record?, result.Result?)
	local schema = #shape.migrations
	if stored == nil then
		return { mohsData = FORMAT, schema = schema, data = shape.template, receipts = {}, released = {} }, nil
	elseif type(stored) == "table" and type(stored.mohsData) == "number" and stored.mohsData > FORMAT then
		return nil, result.fail("newerData", "a newer version of the library wrote this profile")
	elseif not isWellFormed(stored) then
		return nil, result.fail("corrupt", "the key holds something that is not a profile")
	elseif stored.schema > schema then
		return nil,
			result.fail("newerData", `the profile has had {stored.schema} migrations, and this server knows {schema}`)
	end

	local succeeded, data = pcall(upgrade, stored.data, stored.schema, shape)
	if not succeeded then
		return nil, result.fail(if stored.schema < schema then "migrationFailed" else "invalidData", tostring(data))
	end
	stored.data, stored.schema = data, schema
	return stored, nil
end

function record.isHeldBy(stored: any, leaseId: string): boolean
	return isWellFormed(stored) and stored.lease ~= nil and stored.lease.id == leaseId
end

function record.wasReleasedBy(stored: any, leaseId: string): boolean
	return isWellFormed(stored) and table.find(stored.released, leaseId) ~= nil
end

-- A copy of `ids` with this one last, and at most `most` in all.
function record.remember(ids: { string }, id: string, most: number): { string }
	local kept = {}
	for _, other in ids do
		if other ~= id then
			table.insert(kept, other)
		end
	end
	table.insert(kept, id)
	return table.move(kept, math.max(#kept - most, 0) + 1, #kept, 1, {})
end

function record.release(stored: Record)
	stored.released = record.remember(stored.released, (stored.lease :: Lease).id, RELEASES_KEPT)
	stored.lease = nil
end

return record
