#include "modules/bytecode_store.h"

#include "platform/hash.h"
#include "platform/json_writer.h"

// A file is a line with a hash, a line of JSON with the facts, and the bytecode. The hash covers the rest of the file
// and all that it was made from, so one that is stale, damaged or from elsewhere is simply not used.
namespace mohs
{

namespace
{

constexpr size_t kSmallestKeptBytes = size_t{32} << 10;

std::string serialize(const Compiled& compiled)
{
    const SourceFacts& facts = compiled.facts;
    std::string text;
    JsonWriter json(text);
    json.beginArray().boolean(facts.computesRequests).boolean(facts.computesMocks);
    json.integer(facts.computedRequestLine)
        .integer(facts.builtRequestLine)
        .strings(facts.requests)
        .strings(facts.possibleRequests);
    json.beginArray();
    for (const Statement& statement : compiled.statements)
        json.integer(statement.line).integer(statement.functionLine).string(statement.functionName);
    json.endArray();
    for (const InstanceRoute& route : facts.routes)
    {
        json.beginArray().boolean(route.startsAtGame);
        for (const InstanceRoute::Step& step : route.steps)
            json.integer(step.kind).string(step.name);
        json.endArray();
    }
    json.endArray();
    return text.append("\n").append(compiled.bytecode);
}

Compiled parse(std::string_view text)
{
    size_t end = text.find('\n');
    Json::Array fields = parseJson(text.substr(0, end)).value_or(Json()).items();
    constexpr size_t kFirstRoute = 7;
    fields.resize(std::max(fields.size(), kFirstRoute));
    SourceFacts facts{
        .requests = fields[4].texts(),
        .computesRequests = fields[0].isTrue(),
        .possibleRequests = fields[5].texts(),
        .computesMocks = fields[1].isTrue(),
        .computedRequestLine = fields[2].integer(),
        .builtRequestLine = fields[3].integer(),
    };
    for (size_t i = kFirstRoute; i < fields.size(); ++i)
    {
        const Json::Array& parts = fields[i].items();
        InstanceRoute& route = facts.routes.emplace_back(InstanceRoute{parts.at(0).isTrue()});
        for (size_t at = 1; at + 1 < parts.size(); at += 2)
            route.steps.push_back({static_cast<InstanceRoute::Step::Kind>(parts[at].integer()), parts[at + 1].text()});
    }
    std::vector<Statement> statements;
    const Json::Array& parts = fields[kFirstRoute - 1].items();
    for (size_t at = 0; at + 2 < parts.size(); at += 3)
        statements.push_back({parts[at].integer(), parts[at + 1].integer(), parts[at + 2].text()});
    return {std::string(text.substr(end + 1)), std::move(facts), std::move(statements)};
}

} // namespace

Result<Compiled> compileOrRecall(
    const Project& project, const std::string& path, std::string_view source, const CompileSettings& settings
)
{
    std::string name = project.relative(path);
    // JSON could not hold a request with stray bytes.
    if (source.size() < kSmallestKeptBytes || !isUtf8(source))
        return compileSource(source, name, settings);

    // With the source's date in the hash, nobody can commit a file that would be believed in another checkout.
    static const double kBuiltAt = inspectFile(executablePath().value_or("")).modifiedSeconds;
    std::string use = format("{} {} {}", path, settings.optimizationLevel, settings.coverage);
    uint64_t origin =
        stableHash(source, stableHash(format("{} {} {}", use, kBuiltAt, inspectFile(path).modifiedSeconds)));
    auto sealOf = [&](std::string_view contents) { return format("{:016x}\n", stableHash(contents, origin)); };
    std::string stored = format("bytecode/{:016x}", stableHash(use));

    std::string kept = readFile(project.absolute(".mohs/" + stored)).value_or("");
    if (std::string_view contents = std::string_view(kept).substr(kept.find('\n') + 1);
        kept.starts_with(sealOf(contents)))
        return parse(contents);

    MOHS_TRY(Compiled compiled, compileSource(source, name, settings));
    std::string contents = serialize(compiled);
    std::ignore = project.statePath(stored).and_then(
        [&](const std::string& file) { return writeFileAtomically(file, sealOf(contents) + contents, Sync::Never); }
    );
    return compiled;
}

} // namespace mohs
