--!strict
-- What the holder of a lease and a server that wants it say to each other. The data store cannot tell a slow holder
-- from a dead one, so a holder whose last save is slow says so, through two other services in case one of them fails.
local environment = require("./environment")
local record = require("./record")

-- A wait for one lease.
export type Watch = {
	leaseId: string,
	-- By `os.clock`: when the holder was last heard from, or else when the wait began.
	heardAt: number,
	stop: () -> (),
}

export type Handoff = {
	-- Goes on until `isSaving` returns false.
	announceSaving: (leaseId: string, isSaving: () -> boolean) -> (),
	-- Asks the holder to release the lease, and listens to it, until stopped.
	watch: (lease: record.Lease) -> Watch,
	-- Gives `handOver` the id of each lease that another server asks for. Returns a function that ends that.
	listen: (handOver: (leaseId: string) -> ()) -> () -> (),
}

local MEMORY_MAP = "MohsData"
local ASK_SECONDS = 2
-- A save that ends sooner, as nearly all do, costs no further request.
local SLOW_SAVE_SECONDS = 2
local ANNOUNCE_SECONDS = 5
local ANNOUNCEMENT_LIFE = 60

local function topicOf(id: string): string
	return `MohsData {id}`
end

return function(env: environment.Environment, sendsMessages: boolean): Handoff
	local services, task, os = env.services, env.task, env.os
	local messaging = services:GetService("MessagingService")

	local function memoryMap(): any
		return services:GetService("MemoryStoreService"):GetHashMap(MEMORY_MAP)
	end

	-- On a thread of its own, so that a call that stalls does not hold up the next.
	local function attempt(call: () -> ())
		task.spawn(pcall, call)
	end

	local function publish(topic: string, message: string)
		if sendsMessages then
			attempt(function()
				messaging:PublishAsync(topic, message)
			end)
		end
	end

	local function subscribe(topic: string, handler: (message: any) -> ()): () -> ()
		local subscription: any = nil
		local isWanted = sendsMessages
		local function unsubscribe()
			isWanted = false
			if subscription then
				subscription:Disconnect()
			end
		end
		task.spawn(function()
			while isWanted and not subscription do
				local succeeded, made = pcall(messaging.SubscribeAsync, messaging, topic, function(message)
					handler(message.Data)
				end)
				subscription = if succeeded then made else task.wait(ASK_SECONDS) and nil
			end
			if not isWanted then
				unsubscribe()
			end
		end)
		return unsubscribe
	end

	local function announceSaving(leaseId: string, isSaving: () -> boolean)
		task.delay(SLOW_SAVE_SECONDS, function()
			while isSaving() do
				publish(topicOf(leaseId), "saving")
				attempt(function()
					memoryMap():SetAsync(leaseId, os.time(), ANNOUNCEMENT_LIFE)
				end)
				task.wait(ANNOUNCE_SECONDS)
			end
		end)
	end

	local function watch(lease: record.Lease): Watch
		local isWatching = true
		local latestAnnouncement = 0
		local self: Watch
		local function hear()
			self.heardAt = os.clock()
		end
		local function readAnnouncement()
			local announcedAt = memoryMap():GetAsync(lease.id)
			if announcedAt and announcedAt > latestAnnouncement then
				latestAnnouncement = announcedAt
				hear()
			end
		end
		local unsubscribe = subscribe(topicOf(lease.id), hear)
		self = {
			leaseId = lease.id,
			heardAt = os.clock(),
			stop = function()
				isWatching = false
				unsubscribe()
			end,
		}

		task.spawn(function()
			while isWatching do
				publish(topicOf(lease.jobId), lease.id)
				task.wait(ASK_SECONDS)
			end
		end)
		task.delay(ANNOUNCE_SECONDS, function()
			while isWatching do
				attempt(readAnnouncement)
				task.wait(ANNOUNCE_SECONDS)
			end
		end)
		return self
	end

	return {
		announceSaving = announceSaving,
		watch = watch,
		listen = function(handOver)
			return subscribe(topicOf(services.JobId), handOver)
		end,
	}
end
