#include "explore/replay.h"

#include "platform/json.h"
#include "platform/json_writer.h"

#include <cmath>

namespace mohs
{

namespace
{

constexpr int kFormat = 1;

std::optional<int64_t> positiveWhole(const Json& json, double most)
{
    double number = json.real();
    return number >= 1 && number <= most && number == std::floor(number) ? std::optional(static_cast<int64_t>(number))
                                                                         : std::nullopt;
}

std::string jsonText(std::string_view text)
{
    std::string json;
    JsonWriter(json).string(text);
    return json;
}

} // namespace

Result<Replay> Replay::parse(std::string_view text)
{
    MOHS_TRY(Json json, parseRelaxedJson(std::string(text)));
    if (json["mohsReplay"].integer() > kFormat)
        return fail("a newer Mohs wrote it");
    std::optional<int64_t> seed = positiveWhole(json["seed"], 0x1p53);
    if (json["mohsReplay"].integer() != kFormat || !seed || !json["choices"].array())
        return fail("it is not a replay");

    Replay replay{
        json["test"].text(),
        static_cast<uint64_t>(*seed),
        json["failure"].text(),
        json["code"].text(),
        json["history"].text()
    };
    for (const Json& item : json["choices"].items())
    {
        std::optional<int64_t> turn = positiveWhole(item["turn"], UINT32_MAX);
        std::optional<int64_t> value = positiveWhole(item["value"], 0x1p53);
        if (!turn || !value || !item["at"].string() || !item["what"].string())
            return fail("choice {} lacks one of at, turn, what and value", replay.choices.size() + 1);
        replay.choices.push_back({{item["at"].text(), static_cast<uint32_t>(*turn)}, item["what"].text(), *value});
    }
    return replay;
}

std::string Replay::serialize() const
{
    Strings lines;
    for (const Choice& choice : choices)
        lines.push_back(format(
            "\n    {{ \"at\": {}, \"turn\": {}, \"what\": {}, \"value\": {} }}",
            jsonText(choice.point.subject),
            choice.point.turn,
            jsonText(choice.what),
            choice.value
        ));
    return format(
        "{{\n  \"mohsReplay\": {},\n  \"test\": {},\n  \"seed\": {},\n  \"failure\": {},\n  \"code\": {},\n  "
        "\"history\": {},\n  \"choices\": [{}\n  ]\n}}\n",
        kFormat,
        jsonText(test),
        seed,
        jsonText(failure),
        jsonText(code),
        jsonText(history),
        join(lines, ",")
    );
}

} // namespace mohs
