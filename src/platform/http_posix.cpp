#include "platform/http.h"

#include "platform/system.h"

#include <curl/curl.h>
#include <uv.h>

#include <array>

namespace mohs
{

namespace
{

constexpr long kStallSeconds = kHttpStallSeconds;
constexpr long kLongestSeconds = 900;

/// Linking libcurl would add 5 ms to every start.
struct Curl
{
    decltype(&curl_easy_init) init = nullptr;
    decltype(&curl_easy_setopt) setopt = nullptr;
    decltype(&curl_easy_perform) perform = nullptr;
    decltype(&curl_easy_getinfo) getinfo = nullptr;
    decltype(&curl_easy_cleanup) cleanup = nullptr;
    decltype(&curl_easy_strerror) strerror = nullptr;
    decltype(&curl_slist_append) append = nullptr;
    decltype(&curl_slist_free_all) freeAll = nullptr;
};

Result<Curl> loadCurl()
{
#ifdef __APPLE__
    constexpr const char* kName = "libcurl.4.dylib";
#else
    constexpr const char* kName = "libcurl.so.4";
#endif
    static uv_lib_t library;
    Curl curl;
    auto find = [&](const char* name, auto& function)
    { return uv_dlsym(&library, name, reinterpret_cast<void**>(&function)) == 0; };
    if (uv_dlopen(kName, &library) == 0 && find("curl_easy_init", curl.init) && find("curl_easy_setopt", curl.setopt) &&
        find("curl_easy_perform", curl.perform) && find("curl_easy_getinfo", curl.getinfo) &&
        find("curl_easy_cleanup", curl.cleanup) && find("curl_easy_strerror", curl.strerror) &&
        find("curl_slist_append", curl.append) && find("curl_slist_free_all", curl.freeAll))
        return curl;
    return fail("HTTPS needs libcurl (on Debian, the package libcurl4): {}", uv_dlerror(&library));
}

size_t onBody(char* bytes, size_t /*one*/, size_t count, void* target)
{
    std::string& body = static_cast<HttpResponse*>(target)->body;
    return body.append(bytes, count).size() > kMaxHttpBodyBytes ? 0 : count;
}

size_t onHeader(char* bytes, size_t /*one*/, size_t count, void* target)
{
    static_cast<HttpResponse*>(target)->addHeader({bytes, count});
    return count;
}

int onProgress(void* /*unused*/, curl_off_t /*toGet*/, curl_off_t /*got*/, curl_off_t /*toSend*/, curl_off_t /*sent*/)
{
    return wasInterrupted() ? 1 : 0;
}

} // namespace

Result<HttpResponse> sendHttp(const HttpRequest& request)
{
    static const Result<Curl> loaded = loadCurl();
    MOHS_TRY(Curl curl, Result<Curl>(loaded));
    // A connection of its own each time: on a reused one, libcurl would silently send a request twice.
    CURL* handle = curl.init();
    if (!handle)
        return fail("libcurl cannot start");

    curl_slist* headers = curl.append(nullptr, "Expect:");
    for (const std::string& header : request.headers)
        headers = curl.append(headers, header.c_str());

    HttpResponse response;
    std::array<char, CURL_ERROR_SIZE> problem{};
    curl.setopt(handle, CURLOPT_URL, request.url.c_str());
    curl.setopt(handle, CURLOPT_HTTPHEADER, headers);
    curl.setopt(handle, CURLOPT_ERRORBUFFER, problem.data());
    curl.setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.setopt(handle, CURLOPT_CONNECTTIMEOUT, kStallSeconds);
    curl.setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl.setopt(handle, CURLOPT_LOW_SPEED_TIME, kStallSeconds);
    curl.setopt(handle, CURLOPT_TIMEOUT, kLongestSeconds);
    curl.setopt(handle, CURLOPT_WRITEFUNCTION, onBody);
    curl.setopt(handle, CURLOPT_WRITEDATA, &response);
    curl.setopt(handle, CURLOPT_HEADERFUNCTION, onHeader);
    curl.setopt(handle, CURLOPT_HEADERDATA, &response);
    curl.setopt(handle, CURLOPT_XFERINFOFUNCTION, onProgress);
    curl.setopt(handle, CURLOPT_NOPROGRESS, 0L);
    // Plain HTTP is for this machine alone, so no proxy may see it.
    if (request.url.starts_with("http:"))
        curl.setopt(handle, CURLOPT_NOPROXY, "*");
    if (request.body)
    {
        curl.setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body->size()));
        curl.setopt(handle, CURLOPT_POSTFIELDS, request.body->data());
    }

    CURLcode code = curl.perform(handle);
    long requestBytes = 0;
    curl.getinfo(handle, CURLINFO_REQUEST_SIZE, &requestBytes);
    response.wasSent = requestBytes > 0;
    if (code == CURLE_OK)
        curl.getinfo(handle, CURLINFO_RESPONSE_CODE, &response.status);
    else
        response.problem = problem[0] ? problem.data() : curl.strerror(code);
    curl.cleanup(handle);
    curl.freeAll(headers);
    return response;
}

} // namespace mohs
