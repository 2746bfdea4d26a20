#include "backends/cloud/client.h"

#include "platform/json_writer.h"
#include "platform/secrets.h"
#include "platform/system.h"

#include <cmath>
#include <thread>

namespace mohs
{

namespace
{

constexpr int kMaxAttempts = 8;
/// A place runs ten tasks of five minutes at most, so a slot can be this many short waits away.
constexpr int kMaxThrottledCreates = 40;
constexpr double kLongestWaitSeconds = 120;
constexpr int kMaxLogPages = 1000;

/// The largest number of a header, which may list one for each limit.
double largestIn(const HttpResponse& response, std::string_view name)
{
    double largest = 0;
    if (auto header = response.headers.find(name); header != response.headers.end())
        for (std::string_view item : split(header->second, ','))
            largest = std::max(largest, std::strtod(std::string(item).c_str(), nullptr));
    return largest;
}

bool isExhausted(const HttpResponse& response)
{
    auto header = response.headers.find("x-ratelimit-remaining");
    return header != response.headers.end() &&
           std::ranges::any_of(split(header->second, ','), [](std::string_view item) { return trim(item) == "0"; });
}

bool isTransient(const HttpResponse& response)
{
    return response.status == 0 || response.status == 429 || response.status >= 500;
}

/// Roblox's errors come in several shapes, and a gateway's may be HTML.
std::string explain(const HttpResponse& response)
{
    if (response.status == 0)
        return response.problem;
    Json body = parseJson(response.body).value_or(Json());
    const Json& first = body["errors"].items().empty() ? body : body["errors"].items()[0];
    std::string said =
        first["message"].optionalText().value_or(body["title"].optionalText().value_or(response.body.substr(0, 200)));
    std::string_view advice;
    if (response.status == 401 || response.status == 403)
        advice =
            " Check that the key is current, and has this place's Luau execution and universe-places:write scopes.";
    else if (response.status == 404)
        advice = " Check the universe id, the place id and the version.";
    else if (response.status == 409)
        advice = " Check that the place is in this universe, and close it in Studio.";
    return format("HTTP {}: {}.{}", response.status, trim(said), advice);
}

std::string escapeQuery(std::string_view text)
{
    std::string escaped;
    for (char letter : text)
        escaped += std::isalnum(static_cast<unsigned char>(letter))
                       ? std::string(1, letter)
                       : format("%{:02X}", static_cast<unsigned char>(letter));
    return escaped;
}

bool isLoopback(std::string_view url)
{
    constexpr std::string_view kPrefix = "http://127.0.0.1:";
    return url.starts_with(kPrefix) && parseInteger(url.substr(kPrefix.size()));
}

} // namespace

void pauseUntil(double moment)
{
    while (monotonicSeconds() < moment && !wasInterrupted())
        std::this_thread::sleep_for(std::chrono::duration<double>(std::clamp(moment - monotonicSeconds(), 0.0, 0.1)));
}

Result<CloudClient> CloudClient::make(const PlaceConfig& place)
{
    CloudClient client;
    client.key = apiKey().value_or("");
    if (client.key.empty())
        return fail("the cloud backend needs an Open Cloud key in ROBLOX_API_KEY, set in the environment or in .env");
    if (printable(client.key) != client.key || contains(client.key, "\n"))
        return fail("the Open Cloud key holds a line end or a control character");
    if (place.universeId.empty() || place.placeId.empty())
        return fail("the cloud backend needs place.universe_id and place.place_id in the configuration");

    client.endpoint = getEnvironment("MOHS_CLOUD_URL").value_or("https://apis.roblox.com");
    if (!client.endpoint.starts_with("https://") && !isLoopback(client.endpoint))
        return fail("MOHS_CLOUD_URL must start with https://, or be http://127.0.0.1:PORT");
    client.placePath = format("{}/places/{}", place.universeId, place.placeId);
    return client;
}

Result<HttpResponse> CloudClient::send(
    Gate& gate, const std::string& path, std::optional<std::string> body, std::string_view contentType
)
{
    pauseUntil(gate.opensAt);
    if (wasInterrupted())
        return fail("interrupted; tasks that have started cannot be cancelled, and will run to their end");
    Strings headers = {"x-api-key: " + key, format("Content-Type: {}", contentType)};
    MOHS_TRY(HttpResponse response, sendHttp({endpoint + path, std::move(headers), std::move(body)}));

    // `retry-after` alone is known to be too short.
    double wait = isExhausted(response) ? largestIn(response, "x-ratelimit-reset") : 0;
    if (isTransient(response) || response.status == 409)
        wait = std::max({wait, largestIn(response, "retry-after"), std::min(std::exp2(gate.setbacks++), 30.0)});
    else
        gate.setbacks = 0;
    gate.opensAt = monotonicSeconds() + std::min(wait, kLongestWaitSeconds);
    return response;
}

Result<Json> CloudClient::sendRetrying(
    Gate& gate,
    std::string_view stage,
    const std::string& path,
    const std::optional<std::string>& body,
    std::string_view contentType
)
{
    for (int attempt = 1;; ++attempt)
    {
        MOHS_TRY(HttpResponse response, send(gate, path, body, contentType));
        Result<Json> json = parseJson(response.body);
        if (response.status == 200 && json)
            return json;

        bool isBusy = response.status == 409 && attempt < 3;
        if (attempt == kMaxAttempts || !(isTransient(response) || isBusy || response.status == 200))
            return fail(
                "{} failed: {}", stage, response.status == 200 ? "its reply keeps being cut off" : explain(response)
            );
    }
}

Result<int64_t> CloudClient::upload(std::string contents, bool isXml)
{
    // Roblox refuses XML with anything after its last tag.
    if (isXml)
        contents.resize(contents.find_last_not_of(" \t\r\n") + 1);
    std::string path = format("/universes/v1/{}/versions?versionType=Saved", placePath);
    MOHS_TRY(
        Json reply,
        sendRetrying(
            uploads,
            "uploading the place",
            path,
            std::move(contents),
            isXml ? "application/xml" : "application/octet-stream"
        )
    );
    if (reply["versionNumber"].integer() < 1)
        return fail("uploading the place failed: the reply has no version number");
    return reply["versionNumber"].integer();
}

bool CloudClient::canCreate() const
{
    return monotonicSeconds() >= creates.opensAt;
}

Result<std::optional<Json>> CloudClient::createTask(
    const std::string& script, std::optional<int64_t> version, int timeoutSeconds
)
{
    std::string body;
    JsonWriter(body)
        .beginObject()
        .key("script")
        .string(maskKeys(script))
        .key("timeout")
        .string(format("{}s", timeoutSeconds))
        .endObject();
    std::string path = format(
        "/cloud/v2/universes/{}{}/luau-execution-session-tasks",
        placePath,
        version ? format("/versions/{}", *version) : ""
    );
    MOHS_TRY(HttpResponse response, send(creates, path, std::move(body), "application/json"));

    if (Result<Json> task = parseJson(response.body); response.status == 200 && task && (*task)["path"].string())
        return std::optional(std::move(*task));
    bool wasRefused = response.status == 429 || !response.wasSent;
    if (wasRefused && creates.setbacks < (response.wasSent ? kMaxThrottledCreates : 3))
        return std::optional<Json>();
    if (wasRefused || (response.status >= 400 && response.status < 500))
        return fail("creating a task failed: {}", explain(response));
    return fail(
        "creating a task got no clear reply ({}). It may be running, so it was not sent again",
        response.status == 200 ? "the reply was cut off" : explain(response)
    );
}

Result<Json> CloudClient::getTask(const std::string& path)
{
    return sendRetrying(reads, "asking after a task", "/cloud/v2/" + path, std::nullopt, "application/json");
}

Result<std::string> CloudClient::getLogs(const std::string& path)
{
    std::string text;
    std::string token;
    for (int page = 0; page == 0 || (!token.empty() && page < kMaxLogPages); ++page)
    {
        std::string query =
            format("/cloud/v2/{}/logs{}", path, token.empty() ? "" : "?pageToken=" + escapeQuery(token));
        MOHS_TRY(Json reply, sendRetrying(logs, "reading a task's log", query, std::nullopt, "application/json"));
        for (const Json& log : reply["luauExecutionSessionTaskLogs"].items())
            for (const Json& message : log["messages"].items())
                text.append(message.text()) += '\n';
        token = reply["nextPageToken"].text();
    }
    return text;
}

} // namespace mohs
