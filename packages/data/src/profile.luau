--!strict
-- One key's data while this server holds its lease.
local Document = require("./document")
local environment = require("./environment")
local record = require("./record")
local requests = require("./requests")
local result = require("./result")
local shield = require("./shield")
local signal = require("./signal")

type Result = result.Result

export type Profile = Document.Document & {
	key: string,
	state: "active" | "releasing" | "released" | "lost",
	changed: signal.Signal,
	saved: signal.Signal,
	released: signal.Signal,
	sessionLost: signal.Signal,
	save: (self: any) -> Result,
	release: (self: any) -> Result,
	-- Goes on trying through an outage, and warns of a failure that no retry would mend.
	releaseForGood: (self: any) -> (),
	-- Makes the changes of `body` unless this purchase has been granted before, and saves them along with its id.
	grant: (self: any, purchaseId: string, body: (Document.Document) -> ...any) -> Result,
}

export type Context = {
	env: environment.Environment,
	update: requests.Update,
	newLease: (id: string) -> record.Lease,
	receiptHistory: number,
	-- Tells other servers that the last save under this lease is still being tried.
	announceSaving: (leaseId: string, isSaving: () -> boolean) -> (),
}

local Profile = setmetatable({}, Document)
Profile.__index = Profile

local function lost(self: any): Result
	return result.fail("lost", `another server has taken {self.key}`)
end

local function refusal(self: any): Result
	return if self.state == "lost" then lost(self) else result.fail("closed", `{self.key} is {self.state}`)
end

function Profile.obstacle(self: any): Result?
	return if self.state == "active" then nil else refusal(self)
end

function Profile.commit(self: any, data: any): Result
	if self.state ~= "active" then
		return refusal(self)
	end
	self.data = data
	self.changed:fire()
	return result.OK
end

-- The lease is checked in the same UpdateAsync that writes, so a server that has lost it writes nothing.
local function write(self: any, isLast: boolean): Result
	local context: Context = self.context
	local isLost = false
	local outcome = context.update(self.key, self.userIds, function(stored)
		isLost = not record.isHeldBy(stored, self.leaseId)
		if isLost then
			isLost = not (isLast and record.wasReleasedBy(stored, self.leaseId))
			return nil
		end
		stored.data, stored.receipts, stored.lease = self:get(), self.receipts, context.newLease(self.leaseId)
		if isLast then
			record.release(stored)
		end
		return stored
	end)
	return if outcome.ok and isLost then lost(self) else outcome
end

-- One write at a time, or an older one could land last.
local function writeInTurn(self: any, isLast: boolean): Result
	return shield(self.context.env, function(): Result
		while self.isWriting do
			self.context.env.task.wait()
		end
		if self.state == "lost" or self.state == "released" then
			return if self.state == "released" then result.OK else refusal(self)
		end

		self.isWriting = true
		local written = write(self, isLast)
		self.isWriting = false
		if written.error and written.error.kind == "lost" then
			self.state = "lost"
			self.sessionLost:fire()
		elseif isLast then
			self.state = if written.ok then "released" else "active"
		end
		if written.ok then
			(if isLast then self.released else self.saved):fire()
		end
		return written
	end)
end

function Profile.save(self: any): Result
	return if self.state == "released" then refusal(self) else writeInTurn(self, false)
end

-- The profile is read-only from now on. If the write fails it is active again, and keeps its lease.
function Profile.release(self: any): Result
	while self.state == "releasing" do
		self.context.env.task.wait()
	end
	self.state = if self.state == "active" then "releasing" else self.state
	if not self.isAnnouncing then
		self.isAnnouncing = true
		self.context.announceSaving(self.leaseId, function()
			self.isAnnouncing = self.state == "releasing"
			return self.isAnnouncing
		end)
	end
	return writeInTurn(self, true)
end

function Profile.releaseForGood(self: any)
	local problem = self:release().error
	while problem and problem.kind == "adapter" do
		problem = self:release().error
	end
	if problem and problem.kind ~= "lost" then
		warn(`could not save {self.key}: {problem.message}`)
	end
end

function Profile.grant(self: any, purchaseId: string, body: (Document.Document) -> ...any): Result
	local function isKnown(): boolean
		return table.find(self.receipts, purchaseId) ~= nil
	end
	if self.state ~= "active" then
		return refusal(self)
	end

	-- The id goes in with the changes, before any listener can save.
	local state: Document.State = {
		data = self.data,
		obstacle = function()
			return self:obstacle()
		end,
		commit = function(staged, data)
			if self.state ~= "active" or self.data ~= staged.data or isKnown() then
				return result.fail("conflict", "the profile changed while the product's handler yielded")
			end
			self.receipts = record.remember(self.receipts, purchaseId, self.context.receiptHistory)
			return self:commit(data)
		end,
	}
	local granted = if isKnown() then result.OK else Document.transact(state, body)
	-- A receipt that comes again is still open, so it must not be the next to be forgotten.
	if granted.ok and self.state == "active" then
		self.receipts = record.remember(self.receipts, purchaseId, self.context.receiptHistory)
	end
	return if granted.ok then self:save() else granted
end

local function new(context: Context, key: string, userIds: { number }?, loaded: record.Record): Profile
	local profile = {
		context = context,
		key = key,
		userIds = userIds,
		leaseId = (loaded.lease :: record.Lease).id,
		data = loaded.data,
		receipts = loaded.receipts,
		state = "active",
		changed = signal(context.env),
		saved = signal(context.env),
		released = signal(context.env),
		sessionLost = signal(context.env),
	}
	return setmetatable(profile, Profile) :: any
end

return { new = new }
