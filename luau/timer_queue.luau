--!strict
-- The fake timers that are waiting, soonest first, and of those the oldest. Each step costs at most log n.

export type Timer = {
	dueMs: number,
	setAtMs: number,
	order: number,
	thread: thread,
	-- Nil for a sleeper, which is told the time that passed.
	arguments: { [number]: any, n: number }?,
	-- Its place in the heap.
	position: number,
	-- A thread may wait for several timers. This is the one that it had before.
	earlier: Timer?,
}

local heap: { Timer } = {}
local latestOf: { [thread]: Timer } = {}

local queue = {}

local function precedes(a: Timer, b: Timer): boolean
	return a.dueMs < b.dueMs or (a.dueMs == b.dueMs and a.order < b.order)
end

local function place(timer: Timer, position: number)
	heap[position], timer.position = timer, position
end

-- Puts the timer where it belongs, starting from a place that is free.
local function settle(timer: Timer, position: number)
	while position > 1 and precedes(timer, heap[position // 2]) do
		place(heap[position // 2], position)
		position //= 2
	end
	local count = #heap
	while position * 2 <= count do
		local child = position * 2
		if child < count and precedes(heap[child + 1], heap[child]) then
			child += 1
		end
		if not precedes(heap[child], timer) then
			break
		end
		place(heap[child], position)
		position = child
	end
	place(timer, position)
end

function queue.add(timer: Timer)
	timer.earlier, latestOf[timer.thread] = latestOf[timer.thread], timer
	table.insert(heap, timer)
	settle(timer, #heap)
end

function queue.remove(timer: Timer)
	if heap[timer.position] ~= timer then
		return
	end
	local last = table.remove(heap) :: Timer
	if last ~= timer then
		settle(last, timer.position)
	end

	local latest: Timer? = latestOf[timer.thread]
	while latest and heap[latest.position] ~= latest do
		latest = latest.earlier
	end
	latestOf[timer.thread] = latest :: Timer
end

function queue.has(thread: thread): boolean
	return latestOf[thread] ~= nil
end

function queue.cancel(thread: thread)
	while latestOf[thread] do
		queue.remove(latestOf[thread])
	end
end

-- The next timer whose thread can still be woken.
function queue.first(): Timer?
	while heap[1] and coroutine.status(heap[1].thread) == "dead" do
		queue.remove(heap[1])
	end
	return heap[1]
end

function queue.count(): number
	queue.first()
	return #heap
end

-- In the order in which they are due.
function queue.list(): { Timer }
	local timers = table.clone(heap)
	table.sort(timers, precedes)
	return timers
end

function queue.isWaiting(timer: Timer): boolean
	return heap[timer.position] == timer
end

function queue.clear()
	table.clear(heap)
	table.clear(latestOf)
end

return queue
