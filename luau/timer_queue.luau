--!strict
-- The fake timers that are waiting, soonest first, and of those the oldest. Each step costs at most log n.

export type Timer = {
	dueMs: number,
	setAtMs: number,
	order: number,
	thread: thread,
	-- Nil for a sleeper, which is told the time that passed.
	arguments: { [number]: any, n: number }?,
	isWaiting: boolean,
	-- A thread may wait for several timers. This is the one that it had before.
	earlier: Timer?,
}

-- A heap. It keeps a timer that no longer waits until that comes to the top, or most are such.
local heap: { Timer } = {}
-- The `dueMs` at each place of the heap, since reading a long list of numbers is faster than visiting the timers.
local dues: { number } = {}
local latestOf: { [thread]: Timer? } = {}
local waitingCount = 0

local queue = {}

local function isBefore(a: number, b: number): boolean
	return dues[a] < dues[b] or (dues[a] == dues[b] and heap[a].order < heap[b].order)
end

local function swap(a: number, b: number)
	heap[a], heap[b] = heap[b], heap[a]
	dues[a], dues[b] = dues[b], dues[a]
end

local function push(timer: Timer)
	local place = #heap + 1
	heap[place], dues[place] = timer, timer.dueMs
	while place > 1 and isBefore(place, place // 2) do
		swap(place, place // 2)
		place //= 2
	end
end

local function pop()
	swap(1, #heap)
	table.remove(heap)
	table.remove(dues)
	local place, count = 1, #heap
	while place * 2 <= count do
		local child = place * 2
		if child < count and isBefore(child + 1, child) then
			child += 1
		end
		if not isBefore(child, place) then
			break
		end
		swap(child, place)
		place = child
	end
end

local function compact()
	local timers = heap
	heap, dues = {}, {}
	for _, timer in timers do
		if timer.isWaiting then
			push(timer)
		end
	end
end

function queue.add(timer: Timer)
	if #heap > 2 * waitingCount then
		compact()
	end
	timer.earlier, latestOf[timer.thread] = latestOf[timer.thread], timer
	waitingCount += 1
	push(timer)
end

function queue.remove(timer: Timer)
	timer.isWaiting = false
	waitingCount -= 1
	local latest = latestOf[timer.thread]
	while latest and not latest.isWaiting do
		latest = latest.earlier
	end
	latestOf[timer.thread] = latest
end

function queue.has(thread: thread): boolean
	return latestOf[thread] ~= nil
end

function queue.cancel(thread: thread)
	while latestOf[thread] do
		queue.remove(latestOf[thread] :: Timer)
	end
end

-- The next timer whose thread can still be woken.
function queue.first(): Timer?
	while heap[1] and not (heap[1].isWaiting and coroutine.status(heap[1].thread) ~= "dead") do
		if heap[1].isWaiting then
			queue.remove(heap[1])
		end
		pop()
	end
	return heap[1]
end

function queue.count(): number
	queue.first()
	return waitingCount
end

-- In the order in which they are due.
function queue.list(): { Timer }
	local timers = {}
	while queue.first() do
		table.insert(timers, heap[1])
		pop()
	end
	for _, timer in timers do
		push(timer)
	end
	return timers
end

function queue.clear()
	for _, timer in heap do
		timer.isWaiting = false
	end
	heap, dues, latestOf, waitingCount = {}, {}, {}, 0
end

return queue
