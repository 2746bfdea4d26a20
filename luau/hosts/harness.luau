--!strict
-- The runner's host in a runtime other than Mohs's own.
local catches = require("./catches")
local failure = require("../failure")
local hostTypes = require("./types")
local makeLoader = require("./loader")
local makeThreads = require("./threads")
local runner = require("../runner")
local types = require("../types")

return function(bundle: hostTypes.Bundle, runtime: hostTypes.Runtime, requireFramework: (id: number) -> any)
	local wire = runtime.wire
	local send = wire.send
	local chunk = debug.info(1, "s")
	local hasFailed, isMuted, sawFocus = false, false, false
	local startedAt, budgetMs, deadline = 0, 0, 0
	local threads: makeThreads.Threads

	local function emit(kind: string, ...: any)
		if not isMuted then
			send(kind, ...)
		end
	end

	local function sendFailure(kind: string, case: number?, found: types.Failure)
		emit(
			kind,
			case,
			found.kind,
			found.message,
			found.expected,
			found.received,
			found.differsAt,
			found.origin,
			found.trace,
			found.isUnfinishedExpect
		)
	end

	local function onThreadError(case: number, raised: any, trace: string?)
		local described = failure.describe(raised, trace)
		if described then
			sendFailure("fail", case, described)
		end
	end

	-- The engine reports every thread's error, also in a signal's handler.
	local hasErrorSignal = runtime.newInstance ~= nil
	if hasErrorSignal then
		runtime.game:GetService("ScriptContext").Error:Connect(function(message: string, trace: string)
			onThreadError(threads.currentCase, message, trace)
		end)
	end
	threads = makeThreads(runtime.task, onThreadError, not hasErrorSignal)

	local loader = makeLoader(bundle, runtime, threads.task, requireFramework, function(id)
		emit("delegated", id)
	end)

	local function print(...: any)
		local parts = table.pack(...)
		for index = 1, parts.n do
			parts[index] = tostring(parts[index])
		end
		emit("print", table.concat(parts, "\t") .. "\n")
		wire.flush()
	end

	-- selene: allow(global_usage)
	local shared =
		{ task = threads.task, os = threads.os, print = print, warn = print, _G = if runtime.game then _G else {} }
	bundle.shadow(shared)
	-- A benchmark must time the real `pcall`.
	if not (bundle.files[1] and bundle.files[1].bench) then
		bundle.shadow(catches.globals)
	end

	local host: any = table.clone(loader)
	host.spawn, host.flushDeferred = threads.task.spawn, threads.flushDeferred
	host.hasWaitingThreads, host.processModules = threads.hasWaiting, runtime.processModules
	host.clock, host.owner = os.clock, threads.owner
	-- Each event is passed on as it is. A few are replaced below, since this host must know of them too.
	for _, kind in bundle.events do
		host[kind] = function(...: any)
			emit(kind, ...)
		end
	end

	function host.await(origin: string?, step: types.Callback, ...: any): boolean
		emit("await", math.max(deadline - os.clock(), 0) * 1000, budgetMs, origin)
		wire.flush()
		local thread = threads.task.spawn(step, ...)
		threads.flushDeferred()
		while coroutine.status(thread) ~= "dead" and os.clock() <= deadline do
			runtime.task.wait()
		end
		threads.inspect()
		if os.clock() <= deadline then
			return true
		end

		local trace = debug.traceback(thread)
		threads.task.cancel(thread)
		hasFailed = true
		emit("timeout", trace)
		return false
	end
	function host.budget(milliseconds: number)
		budgetMs, deadline = milliseconds, os.clock() + milliseconds / 1000
	end
	function host.start(name: string, line: number, isStage: boolean)
		threads.currentCase += 1
		hasFailed, startedAt = false, os.clock()
		emit("start", name, line, isStage)
	end
	function host.fail(found: types.Failure)
		hasFailed = true
		sendFailure("fail", nil, found)
	end
	function host.failCaught(found: types.Failure, owner: number)
		hasFailed = true
		sendFailure("failCaught", owner, found)
	end
	function host.watchCatches(listener: types.Callback?)
		catches.listener = listener
	end
	function host.watchThreads(listener: types.Callback?)
		threads.listener = listener
	end
	function host.inherit()
		hasFailed = true
		emit("inherit")
	end
	function host.finish(): boolean
		emit("finish", (os.clock() - startedAt) * 1e6 // 1)
		return hasFailed
	end
	function host.focus(line: number)
		sawFocus = true
		emit("focus", line)
	end

	function host.lineOf(source: string, line: number): number?
		local spec = loader.spec
		return if source == chunk
				and line >= spec.firstLine
				and line <= spec.lastLine
			then line - spec.firstLine + 1
			else nil
	end
	function host.fileOf(source: string, line: number): string
		if source ~= chunk then
			return source
		end
		for _, module in bundle.modules do
			if line >= module.firstLine and line <= module.lastLine then
				return module.path
			end
		end
		return "@mohs/bundle"
	end
	function host.inject(_: types.Callback, globals: { [string]: any })
		bundle.shadow(globals)
	end
	function host.globals(willChange: boolean): any
		return if willChange then error("only the native backend can replace a global function", 0) else shared
	end
	function host.useTimers(timers: types.FakeTimers?)
		threads.fake = timers
	end
	if runtime.newInstance then
		function host.countTestServiceErrors(): number
			return runtime.game:GetService("TestService").ErrorCount
		end
	end
	function host.fireFrame(): boolean
		return false
	end

	local function runFile(options: types.Options): number
		threads.currentCase = -1
		-- So that setup files, which load first, find what they mock from the spec.
		loader.load(options.path)
		if not bundle.sharesModules then
			loader.swapModules(nil)
		end
		runner.runFile(host, options)
		return threads.cancelAll()
	end

	send("hello", chunk)
	wire.flush()
	if bundle.hasGlobalFocus then
		isMuted = true
		for _, options in bundle.files do
			local looking = table.clone(options)
			looking.listOnly = true
			runFile(looking)
		end
		isMuted = false
		loader.swapModules(nil)
		table.clear(bundle.hits)
	end

	for index, options in bundle.files do
		if index > 1 and runtime.isSpent and runtime.isSpent() then
			break
		end
		options.focusElsewhere = options.focusElsewhere or (bundle.hasGlobalFocus and sawFocus)
		send("file")
		local cancelled = runFile(options)
		for counter, hits in bundle.hits do
			send("hits", counter, hits)
		end
		table.clear(bundle.hits)
		send("end", cancelled)
		wire.flush()
	end
	send("done")
	wire.flush()
end
