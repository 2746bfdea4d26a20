#pragma once

#include "platform/result.h"

namespace mohs
{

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
};

/// Checks certificates, follows no redirect, and gives up on a stalled connection or Ctrl-C.
/// Fails only when libcurl, which is loaded on first use, is not there.
Result<HttpResponse> sendHttp(const HttpRequest& request);

} // namespace mohs
