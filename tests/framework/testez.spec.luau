-- selene: allow(undefined_variable)
return function()
	local failureOf = require("./support").failureOf

	beforeAll(function(context)
		context.shared = "from the file"
	end)

	it("reads as English, with a dot or a colon", function()
		expect(5).to.be.near(5 + 1e-8).never.to.be.near(5.1).to.be.a("number")
		expect(false).to.be:ok()
		expect(error).to.throw()
		expect(1).to.never:equal(2)
		failureOf(function()
			expect({}).to.equal({})
		end)
		failureOf(function()
			expect(1):equal(2)
		end)
	end)

	describe("context", function()
		beforeEach(function(context)
			context.own = "from the hook"
		end)

		for round = 1, 2 do
			it(`is fresh for each test, and written once {round}`, function(context)
				expect(`{context.shared}, {context.own}`).to.equal("from the file, from the hook")
				expect(function()
					context.shared = "again"
				end).to.throw("Cannot reassign shared")
			end)
		end
	end)

	describe("a scope marked FIXME", function()
		it("does not run", error)
		FIXME("broken")
	end)
end
