--!strict
-- The simulator starts a C function through this. Called straight from a protected call, such a function would hand that
-- call the errors that its own callbacks catch.
return function(callee: (...any) -> ...any, ...: any): ...any
	return callee(...)
end
