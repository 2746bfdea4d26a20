#pragma once

#include "platform/result.h"

#include <memory>

namespace mohs
{

/// Another revision of the repository that holds a folder, in a temporary folder of its own. The user's files, index
/// and worktrees are left alone.
class Checkout
{
public:
    static Result<std::unique_ptr<Checkout>> make(const std::string& folder, const std::string& reference);

    Checkout() = default;
    Checkout(const Checkout&) = delete;
    Checkout& operator=(const Checkout&) = delete;
    ~Checkout();

    /// Where a path of the user's tree is in this one.
    [[nodiscard]] std::string counterpartOf(const std::string& path) const;

private:
    Result<> linkPackages() const;

    std::string original;
    std::string top;
};

} // namespace mohs
