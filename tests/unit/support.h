#pragma once

#include "platform/files.h"
#include "platform/path.h"
#include "platform/system.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <filesystem>

namespace mohs
{

using testing::ElementsAre;
using testing::HasSubstr;

/// Checks a property on a fixed seed, so that a failure repeats.
template<typename Property>
void checkProperty(Property property)
{
    // RapidCheck reads this once, before its first check.
    if (!getEnvironment("RC_PARAMS"))
        setenv("RC_PARAMS", "seed=1 max_success=300", 1); // NOLINT(concurrency-mt-unsafe): no thread has started
    auto result = rc::detail::checkTestable(std::move(property));
    std::ostringstream report;
    rc::detail::printResultMessage(result, report);
    EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << report.str();
}

/// Draws up to `most` of the pieces, repeats allowed.
inline Strings drawPieces(const Strings& pieces, size_t most)
{
    return *rc::gen::container<Strings>(
        *rc::gen::resize(100, rc::gen::inRange<size_t>(0, most + 1)), rc::gen::elementOf(pieces)
    );
}

template<typename T>
std::string errorOf(const Result<T>& result)
{
    return result ? "(no error)" : result.error().message;
}

/// A folder that is removed with all it holds.
class Scratch
{
public:
    Scratch()
    {
        std::string pattern = (std::filesystem::temp_directory_path() / "mohs-XXXXXX").string();
        root = mkdtemp(pattern.data());
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch()
    {
        std::error_code ignored;
        std::filesystem::remove_all(root, ignored);
    }

    void write(std::string_view file, std::string_view text = "") const
    {
        ASSERT_TRUE(writeAll(File::create(path::resolve(root, file)).value().descriptor(), text));
    }

    std::string root;
};

} // namespace mohs
