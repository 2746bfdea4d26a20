#pragma once

#include "platform/result.h"

namespace mohs
{

constexpr int kHttpStallSeconds = 60;
constexpr size_t kMaxHttpBodyBytes = size_t{64} << 20;

struct HttpRequest
{
    std::string url;
    /// As `Name: value`.
    Strings headers;
    /// With a body it is a POST.
    std::optional<std::string> body;
};

struct HttpResponse
{
    /// 0 when no whole reply came, and then `problem` says why.
    long status = 0;
    std::string problem;
    /// Whether any of the request may have reached the server.
    bool wasSent = false;
    /// By lower-case name.
    StringMap<std::string> headers;
    std::string body;

    void addHeader(std::string_view line)
    {
        if (size_t colon = line.find(':'); colon != std::string_view::npos)
            headers[asciiLower(line.substr(0, colon))] = trim(line.substr(colon + 1));
    }
};

/// Checks certificates, follows no redirect, and gives up on a stalled connection or Ctrl-C.
/// Fails only when the system's HTTP library, which is loaded on first use, is not there.
Result<HttpResponse> sendHttp(const HttpRequest& request);

} // namespace mohs
