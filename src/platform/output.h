#pragma once

#include "platform/files.h"

namespace mohs
{

/// Buffered text on its way to stdout, stderr or a file. The first write error is kept and later text is dropped.
class Output
{
public:
    static Output standardOutput();
    static Output standardError();
    static Result<Output> toFile(const std::string& path);

    /// Append here, then call `flush`.
    std::string& buffer() { return pending; }
    void write(std::string_view text);
    Result<> flush();

    [[nodiscard]] int descriptor() const { return handle; }
    [[nodiscard]] bool isTerminal() const { return terminal; }
    /// A terminal, and neither `NO_COLOR` nor `TERM=dumb` objects.
    [[nodiscard]] bool wantsColor() const;
    [[nodiscard]] size_t columns() const;

private:
    explicit Output(int descriptor, std::optional<File> file = std::nullopt);

    int handle;
    std::optional<File> file;
    bool terminal;
    std::string pending;
    Result<> status;
};

} // namespace mohs
