#include "results/baseline.h"

#include "platform/json.h"
#include "platform/json_writer.h"

#include <algorithm>

namespace mohs
{

namespace
{

constexpr int kFormat = 1;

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
        if (item["path"].texts().size() < 2)
            return fail("an entry lacks its file or its name");
        Entry& entry = baseline.entries[item["path"].texts()] = {item["conditions"].text(), {}, item["gone"].isTrue()};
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
        if (entry.isGone)
            json.key("gone").boolean(true);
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
    entries[benchmark.path()] = {conditions, benchmark.timing.samplesNs};
}

void Baseline::markGone(const BenchmarkPath& path)
{
    entries.at(path).isGone = true;
}

std::vector<BenchmarkPath> Baseline::paths() const
{
    std::vector<BenchmarkPath> all;
    all.reserve(entries.size());
    for (const auto& [path, entry] : entries)
        all.push_back(path);
    return all;
}

const Baseline::Entry* Baseline::find(const BenchmarkPath& path) const
{
    auto entry = entries.find(path);
    return entry == entries.end() ? nullptr : &entry->second;
}

} // namespace mohs
