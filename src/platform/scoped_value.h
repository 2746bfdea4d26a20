#pragma once

#include <utility>

namespace mohs
{

/// Gives a variable a value until the end of the scope, however that ends.
template<typename T>
class ScopedValue
{
public:
    ScopedValue(T& variable, T value)
        : variable(variable)
        , old(std::exchange(variable, value))
    {
    }
    ScopedValue(const ScopedValue&) = delete;
    ScopedValue& operator=(const ScopedValue&) = delete;
    ~ScopedValue() { variable = old; }

private:
    T& variable;
    T old;
};

} // namespace mohs
