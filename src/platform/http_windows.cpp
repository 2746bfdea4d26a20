#include "platform/http.h"

#include "platform/system.h"
#include "platform/wide_text.h"

#include <winhttp.h>

#include <array>
#include <memory>

// WinHTTP comes with Windows, and leaves certificates and proxies to the system.
namespace mohs
{

namespace
{

using Handle = std::unique_ptr<void, decltype(&WinHttpCloseHandle)>;

Handle owned(HINTERNET handle)
{
    return {handle, WinHttpCloseHandle};
}

std::string lastProblem()
{
    switch (DWORD code = GetLastError())
    {
    case ERROR_WINHTTP_TIMEOUT:
        return "the connection timed out";
    case ERROR_WINHTTP_NAME_NOT_RESOLVED:
        return "the host's name is not known";
    case ERROR_WINHTTP_CANNOT_CONNECT:
        return "cannot connect to the server";
    case ERROR_WINHTTP_SECURE_FAILURE:
    case ERROR_WINHTTP_SECURE_CHANNEL_ERROR:
    case ERROR_WINHTTP_SECURE_INVALID_CA:
    case ERROR_WINHTTP_SECURE_CERT_CN_INVALID:
    case ERROR_WINHTTP_SECURE_CERT_DATE_INVALID:
        return "the server's certificate cannot be trusted, or no secure connection could be made";
    default:
        return format("WinHTTP error {}", code);
    }
}

bool send(HINTERNET exchange, const HttpRequest& request, HttpResponse& response)
{
    DWORD unwanted = WINHTTP_DISABLE_REDIRECTS | WINHTTP_DISABLE_COOKIES | WINHTTP_DISABLE_AUTHENTICATION;
    std::wstring headers = toWide(join(request.headers, "\r\n"));
    std::string_view body = request.body ? std::string_view(*request.body) : "";
    auto size = static_cast<DWORD>(body.size());
    if (!WinHttpSetOption(exchange, WINHTTP_OPTION_DISABLE_FEATURE, &unwanted, sizeof(unwanted)) ||
        !WinHttpSendRequest(exchange, headers.c_str(), static_cast<DWORD>(headers.size()), nullptr, 0, size, 0))
        return false;

    response.wasSent = true;
    for (DWORD written = 0; !body.empty() && !wasInterrupted(); body.remove_prefix(written))
        if (!WinHttpWriteData(
                exchange, body.data(), std::min<DWORD>(static_cast<DWORD>(body.size()), 1 << 16), &written
            ))
            return false;
    return body.empty();
}

bool receive(HINTERNET exchange, HttpResponse& response)
{
    DWORD status = 0;
    DWORD size = sizeof(status);
    if (!WinHttpReceiveResponse(exchange, nullptr) ||
        !WinHttpQueryHeaders(
            exchange, WINHTTP_QUERY_STATUS_CODE | WINHTTP_QUERY_FLAG_NUMBER, nullptr, &status, &size, nullptr
        ))
        return false;

    WinHttpQueryHeaders(exchange, WINHTTP_QUERY_RAW_HEADERS_CRLF, nullptr, nullptr, &(size = 0), nullptr);
    std::wstring wide(size / sizeof(wchar_t), L'\0');
    if (!WinHttpQueryHeaders(exchange, WINHTTP_QUERY_RAW_HEADERS_CRLF, nullptr, wide.data(), &size, nullptr))
        return false;
    std::string headers = fromWide(wide.substr(0, wide.find(L'\0')));
    for (std::string_view line : splitLines(headers))
        response.addHeader(line);

    std::array<char, size_t{64} << 10> chunk{};
    for (DWORD count = 1; count > 0; response.body.append(chunk.data(), count))
        if (wasInterrupted() || response.body.size() > kMaxHttpBodyBytes ||
            !WinHttpReadData(exchange, chunk.data(), chunk.size(), &count))
            return false;
    // WinHTTP takes a connection that ends early for the end of the body.
    if (auto length = response.headers.find("content-length");
        length != response.headers.end() && length->second != std::to_string(response.body.size()))
    {
        SetLastError(ERROR_WINHTTP_CONNECTION_ERROR);
        return false;
    }
    response.status = static_cast<long>(status);
    return true;
}

} // namespace

Result<HttpResponse> sendHttp(const HttpRequest& request)
{
    std::wstring url = toWide(request.url);
    URL_COMPONENTS parts{.dwStructSize = sizeof(parts), .dwHostNameLength = MAXDWORD, .dwUrlPathLength = MAXDWORD};
    if (!WinHttpCrackUrl(url.c_str(), 0, 0, &parts))
        return fail("{} is no valid address", request.url);
    bool isSecure = parts.nScheme == INTERNET_SCHEME_HTTPS;

    // A session of its own each time, so that no request is silently sent twice on a reused connection. Plain HTTP is
    // for this machine alone, so no proxy may see it.
    Handle session = owned(WinHttpOpen(
        L"mohs", isSecure ? WINHTTP_ACCESS_TYPE_AUTOMATIC_PROXY : WINHTTP_ACCESS_TYPE_NO_PROXY, nullptr, nullptr, 0
    ));
    if (!session)
        return fail("WinHTTP cannot start: {}", lastProblem());
    constexpr int kStallMs = kHttpStallSeconds * 1000;
    WinHttpSetTimeouts(session.get(), kStallMs, kStallMs, kStallMs, kStallMs);
    Handle connection = owned(
        WinHttpConnect(session.get(), std::wstring(parts.lpszHostName, parts.dwHostNameLength).c_str(), parts.nPort, 0)
    );
    Handle exchange = owned(WinHttpOpenRequest(
        connection.get(),
        request.body ? L"POST" : L"GET",
        parts.lpszUrlPath,
        nullptr,
        nullptr,
        nullptr,
        isSecure ? WINHTTP_FLAG_SECURE : 0
    ));

    HttpResponse response;
    if (!exchange || !send(exchange.get(), request, response) || !receive(exchange.get(), response))
        response.problem = lastProblem();
    return response;
}

} // namespace mohs
