#pragma once

#include <memory>
#include <vector>

namespace mohs
{

/// At most one value of each type, made on first use. It lets a service keep its state to itself.
class Attachments
{
public:
    template<typename T>
    T& get()
    {
        for (const auto& [tag, value] : values)
            if (tag == &kTag<T>)
                return *static_cast<T*>(value.get());
        return *static_cast<T*>(values.emplace_back(&kTag<T>, std::make_shared<T>()).second.get());
    }

private:
    template<typename T>
    static constexpr char kTag = 0;

    std::vector<std::pair<const char*, std::shared_ptr<void>>> values;
};

} // namespace mohs
