#pragma once

#include "platform/http.h"
#include "platform/json.h"
#include "project/config.h"

namespace mohs
{

/// Roblox's Open Cloud, for one place: retries what is safe to retry, and keeps to the rate limits that replies state.
class CloudClient
{
public:
    /// The endpoint is Roblox's, unless the real environment has `MOHS_CLOUD_URL`.
    static Result<CloudClient> make(const PlaceConfig& place);

    /// Saves a version of the place, and returns its number.
    Result<int64_t> upload(std::string contents, bool isXml);

    /// The new task, or nothing when a limit is in the way and `canCreate` will say when to try again.
    /// A request that may have arrived is never sent twice, or its tests could run twice on live data.
    Result<std::optional<Json>> createTask(
        const std::string& script, std::optional<int64_t> version, int timeoutSeconds
    );
    [[nodiscard]] bool canCreate() const;

    Result<Json> getTask(const std::string& path);
    /// Every page, a message a line.
    Result<std::string> getLogs(const std::string& path);

private:
    /// The moment from which a kind of call may be made again, and how often in a row it has been put off.
    struct Gate
    {
        double opensAt = 0;
        int setbacks = 0;
    };

    Result<HttpResponse> send(
        Gate& gate, const std::string& path, std::optional<std::string> body, std::string_view contentType
    );
    Result<Json> sendRetrying(
        Gate& gate,
        std::string_view stage,
        const std::string& path,
        const std::optional<std::string>& body,
        std::string_view contentType
    );

    std::string endpoint;
    std::string key;
    std::string placePath;
    Gate uploads;
    Gate creates;
    Gate reads;
    Gate logs;
};

/// Returns early on Ctrl-C.
void pauseUntil(double moment);

} // namespace mohs
