#include "results/baseline.h"

#include "platform/json.h"
#include "platform/json_writer.h"

#include <algorithm>

namespace mohs
{

namespace
{

constexpr int kFormat = 1;

Strings keyOf(const Benchmark& benchmark)
{
    Strings key = {benchmark.file};
    key.insert(key.end(), benchmark.group.begin(), benchmark.group.end());
    key.push_back(benchmark.name);

    // As they read after a trip through JSON, which cannot hold stray bytes.
    std::string text;
    JsonWriter(text).strings(key);
    return parseJson(text).value_or(Json()).texts();
}

} // namespace

Result<Baseline> Baseline::parse(std::string_view text)
{
    MOHS_TRY(Json json, parseJson(text));
    if (json["mohsBaseline"].integer() > kFormat)
        return fail("a newer Mohs wrote it");
    if (json["mohsBaseline"].integer() != kFormat || !json["benchmarks"].array())
        return fail("it is not a baseline");

    Baseline baseline;
    for (const Json& item : json["benchmarks"].items())
    {
        const Json::Array& samples = item["samplesNs"].items();
        if (samples.empty() || !std::ranges::all_of(samples, &Json::number))
            return fail("the samples of \"{}\" are damaged", join(item["path"].texts(), " › "));
        Entry& entry = baseline.entries[item["path"].texts()] = {item["conditions"].text(), {}};
        for (const Json& sample : samples)
            entry.samplesNs.push_back(sample.real());
    }
    return baseline;
}

std::string Baseline::serialize() const
{
    std::string text;
    JsonWriter json(text);
    json.beginObject().key("mohsBaseline").integer(kFormat).key("benchmarks").beginArray();
    for (const auto& [path, entry] : entries)
    {
        json.beginObject().key("path").strings(path).key("conditions").string(entry.conditions);
        json.key("samplesNs").beginArray();
        for (double sample : entry.samplesNs)
            json.number(sample, 3);
        json.endArray().endObject();
    }
    json.endArray().endObject();
    return text + "\n";
}

void Baseline::put(const Benchmark& benchmark, const std::string& conditions)
{
    entries[keyOf(benchmark)] = {conditions, benchmark.timing.samplesNs};
}

const Baseline::Entry* Baseline::find(const Benchmark& benchmark) const
{
    auto entry = entries.find(keyOf(benchmark));
    return entry == entries.end() ? nullptr : &entry->second;
}

} // namespace mohs
