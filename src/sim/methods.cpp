#include "sim/methods.h"

#include "platform/text.h"

#include <algorithm>

namespace mohs
{

namespace
{

using Wording = std::pair<std::string_view, std::string_view>;

/// Libraries match on these.
constexpr std::array<Wording, 33> kWordings = {{
    {"101", "Key name can't be empty."},
    {"102", "Key name exceeds the 50 character limit."},
    {"103", "Can't allow this value in DataStore."},
    {"104", "Can't store this value in DataStore."},
    {"105", "Serialized value exceeds the limit."},
    {"106", "PageSize must be within a predefined range."},
    {"107", "MaxValue must be greater than or equal to MinValue."},
    {"401", "Request failed. DataModel is inaccessible while the experience is shutting down."},
    {"402", "Request failed. LuaWebService is inaccessible while the experience is shutting down."},
    {"403", "Can't write to DataStore from Studio because API access is not enabled."},
    {"404", "OrderedDataStore doesn't exist."},
    {"501", "Can't parse response because data might be corrupted."},
    {"502", "API Services rejected the request with error: InternalServerError."},
    {"503", "Data store request was successful but key wasn't found."},
    {"504", "Data store request was successful but the response wasn't formatted correctly."},
    {"505", "OrderedDataStore request was successful but the response wasn't formatted correctly."},
    {"509", "Data store operations are blocked while running on a Personal RCC to prevent possible data corruption."},
    {"511", "Metadata attribute size exceeds the limit."},
    {"512", "UserID size exceeds the limit."},
    {"513", "Attribute format is invalid."},
    {"DatastoreDeleted", "The data store is deleted."},
    {"DatastoreThrottled", "The request rate exceeds the allowed maximum for the datastore."},
    {"KeyThrottled", "The request rate exceeds the allowed maximum for the key."},
    {"InternalServerError", "An internal server error occurred."},
    {"InvalidExclusiveStartKey", "The provided exclusive start key is not valid."},
    {"InvalidTimestamp", "Timestamp must be positive and not more than ten minutes in the future."},
    {"InternalError", "An internal error occurred."},
    {"RequestThrottled", "Recent requests hit one or more limits."},
    {"TotalRequestsOverLimit", "The experience is over its quota of request units."},
    {"TotalMemoryOverLimit", "The experience is over its quota of memory."},
    {"DataStructureRequestsOverLimit", "The data structure is over its limit of request units."},
    {"DataStructureMemoryOverLimit", "The data structure is over its limit of 100 MB."},
    {"DataStructureItemsOverLimit", "The data structure is over its limit of 1,000,000 items."},
}};

} // namespace

std::string errorFor(std::string_view code)
{
    if (const auto* throttled = std::ranges::find(kMethods, code, &Method::throttleCode); throttled != kMethods.end())
        return format("{}: {} request dropped. Request was throttled but queue was full.", code, throttled->api);
    const auto* known = std::ranges::find(kWordings, code, &Wording::first);
    return format("{}: {}", code, known == kWordings.end() ? "The request failed." : known->second);
}

std::string throttleErrorFor(Service service, const Method& method)
{
    if (isDataStore(service))
        return errorFor(method.throttleCode);
    return isMemoryStore(service) ? errorFor("RequestThrottled") : format("{}: Too many requests.", method.api);
}

} // namespace mohs
