#pragma once

#include "platform/files.h"

#include <memory>

namespace mohs
{

/// Whether the path names a device, a pipe or an open descriptor, which is written to and cannot be replaced.
bool isStream(const std::string& path);

/// Writes a report whole. A file is replaced in one step, behind its link if it has one.
Result<> writeReportFile(const std::string& path, std::string_view contents);

/// Buffered text on its way to a stream or a string. The first write error is kept and later text is dropped.
/// A copy writes to the same place.
class Output
{
public:
    static Output standardOutput();
    static Output standardError();
    /// For a path of which `isStream` holds.
    static Result<Output> toStream(const std::string& path);
    static Output toString(std::shared_ptr<std::string> text);

    /// Append here, then call `flush`.
    std::string& buffer() { return pending; }
    void write(std::string_view text);
    Result<> flush();

    [[nodiscard]] bool isTerminal() const { return terminal; }
    /// A terminal, and neither `NO_COLOR` nor `TERM=dumb` objects.
    [[nodiscard]] bool wantsColor() const;
    [[nodiscard]] size_t columns() const;

private:
    Output() = default;
    explicit Output(int descriptor);

    int handle = -1;
    std::shared_ptr<File> file;
    std::shared_ptr<std::string> collected;
    bool terminal = false;
    std::string pending;
    Result<> status;
};

} // namespace mohs
