#include "modules/runner_options.h"

namespace mohs
{

namespace
{

Json toJson(const BenchPace& pace)
{
    return Json::Object{
        {"sampleSeconds", pace.sampleSeconds},
        {"samples", static_cast<double>(pace.samples)},
        {"fewestSamples", static_cast<double>(pace.fewestSamples)},
        {"isRound", pace.isRound},
    };
}

Json toJson(const std::vector<std::vector<int>>& choices)
{
    Json::Array lists;
    for (const std::vector<int>& lines : choices)
    {
        Json::Array numbers;
        for (int line : lines)
            numbers.emplace_back(static_cast<double>(line));
        lists.emplace_back(std::move(numbers));
    }
    return lists;
}

} // namespace

Strings Companions::all() const
{
    Strings paths;
    for (const Strings* each : {&initSpecs, &jestSnapshots, &setupFiles, &typeScriptRuntime})
        paths.insert(paths.end(), each->begin(), each->end());
    return paths;
}

Json RunnerOptions::toJson() const
{
    // What is off or empty is left out.
    Json::Object fields = {{"path", path}, {"timeoutMs", timeoutMs}};
    auto addFlag = [&](const char* name, bool isOn)
    {
        if (isOn)
            fields.emplace_back(name, true);
    };
    auto addList = [&](const char* name, const Strings& texts)
    {
        if (!texts.empty())
            fields.emplace_back(name, Json::Array(texts.begin(), texts.end()));
    };

    addFlag("bail", selection.bail);
    addFlag("listOnly", selection.listOnly);
    addFlag("focusElsewhere", selection.focusElsewhere);
    addFlag("searchesOnly", selection.searchesOnly);
    addFlag("isScript", isScript);
    addFlag("sharesModules", sharesModules);
    addFlag("evaluateOnly", evaluateOnly);
    addList("filter", selection.filters);
    addList("initSpecs", companions.initSpecs);
    addList("setupFiles", companions.setupFiles);
    addList("jestSnapshots", companions.jestSnapshots);
    addList("typeScriptRuntime", companions.typeScriptRuntime);
    if (!selection.lines.empty())
        fields.emplace_back("lines", mohs::toJson(selection.lines));
    if (selection.shuffleSeed)
        fields.emplace_back("shuffleSeed", static_cast<double>(*selection.shuffleSeed));
    if (selection.bench)
        fields.emplace_back("bench", mohs::toJson(*selection.bench));
    if (jest)
        fields.emplace_back("jest", *jest);
    if (trial)
        fields.emplace_back("trial", *trial);
    return fields;
}

} // namespace mohs
