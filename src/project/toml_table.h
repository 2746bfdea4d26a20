#pragma once

#include "platform/json.h"

#include <memory>

namespace mohs
{

/// A whole TOML document as data. Dates become strings.
Result<Json> parseTomlData(std::string_view text);

/// Typed reading of one table of a TOML file. A wrong value reads as absent and is remembered with its line, so the
/// schema can be written straight through and checked once, with `finish`.
class TomlTable
{
public:
    static Result<TomlTable> parse(std::string_view text, const std::string& fileName);

    /// An absent table reads as an empty one.
    TomlTable table(std::string_view key);
    /// In the order of the file.
    [[nodiscard]] Strings keys() const;

    std::optional<std::string> string(std::string_view key);
    std::optional<Strings> strings(std::string_view key);
    std::optional<bool> boolean(std::string_view key);
    std::optional<int64_t> integer(std::string_view key, int64_t min, int64_t max);
    std::optional<double> number(std::string_view key, double min, double max);
    std::optional<std::string> integerOrString(std::string_view key);

    /// Whether an outdated key is present, which earns a warning.
    bool isRenamed(std::string_view key, std::string_view successor);

    /// `problem` continues a sentence that starts with the key's dotted name.
    void reject(std::string_view key, std::string_view problem);
    void warn(std::string_view key, std::string_view problem);

    /// The first error, or else the warnings, among them one that lists the keys that nothing read.
    Result<Strings> finish();

private:
    struct Document;
    struct Position;

    TomlTable(std::shared_ptr<Document> document, const void* node, std::string prefix);
    Position look(std::string_view key);

    std::shared_ptr<Document> document;
    /// A toml::table, or null. The type stays out of this header, which saves much compile time.
    const void* node;
    std::string prefix;
};

} // namespace mohs
