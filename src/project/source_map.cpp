#include "project/source_map.h"

#include "platform/base64.h"
#include "platform/json.h"
#include "platform/path.h"
#include "project/discovery.h"

#include <charconv>

namespace mohs
{

namespace
{

constexpr std::string_view kUrlMark = "sourceMappingURL=";
/// A compiler may write the map just before the output.
constexpr double kWritingSeconds = 2;

Result<std::vector<int64_t>> decodeSegment(std::string_view segment)
{
    constexpr unsigned kContinues = 32;
    std::vector<int64_t> fields;
    int64_t value = 0;
    int shift = 0;
    for (char letter : segment)
    {
        std::optional<unsigned> digit = base64Digit(letter);
        if (!digit || shift > 30)
            return fail("its mappings are damaged");
        value |= int64_t{*digit % kContinues} << shift;
        shift += 5;
        if (*digit >= kContinues)
            continue;
        fields.push_back(value % 2 == 1 ? -(value / 2) : value / 2);
        value = 0;
        shift = 0;
    }
    if (shift != 0 || fields.size() == 2 || fields.size() == 3 || fields.size() > 5)
        return fail("its mappings are damaged");
    return fields;
}

/// FNV-1a without carriage returns, as `packages/types/plugin` computes it.
double checksum(std::string_view text)
{
    uint32_t hash = 0x811c9dc5;
    for (char byte : text)
        if (byte != '\r')
            hash = (hash ^ static_cast<uint8_t>(byte)) * 0x01000193;
    return hash;
}

std::string pathOfUrl(std::string_view url)
{
    if (url.starts_with("file://"))
        url.remove_prefix(url.size() > 9 && url[9] == ':' ? 8 : 7);
    std::string path;
    while (!url.empty())
    {
        uint8_t byte = 0;
        bool isEscape = url.size() >= 3 && url[0] == '%' &&
                        std::from_chars(url.data() + 1, url.data() + 3, byte, 16).ptr == url.data() + 3 && byte != 0;
        path += isEscape ? static_cast<char>(byte) : url[0];
        url.remove_prefix(isEscape ? 3 : 1);
    }
    return replaceAll(path, "\\", "/");
}

/// A map as it was found.
struct StoredMap
{
    std::string text;
    /// Absolute: the map's own file, or the output that holds it.
    std::string file;
    /// The output, without the comment that leads to the map.
    std::string_view code;
};

Result<std::optional<StoredMap>> findMap(const std::string& outputFile, std::string_view output)
{
    std::string_view body = output.substr(0, output.find_last_not_of(" \t\r\n") + 1);
    size_t lastLine = body.rfind('\n') + 1;
    std::string_view comment = body.substr(lastLine);
    size_t mark = comment.starts_with("--") ? comment.find(kUrlMark) : std::string_view::npos;

    StoredMap stored{.file = outputFile + ".map", .code = output};
    if (mark != std::string_view::npos)
    {
        std::string_view url = comment.substr(mark + kUrlMark.size());
        stored.code = output.substr(0, lastLine);
        if (url.starts_with("data:"))
        {
            std::optional<std::string> text = fromBase64(url.substr(url.find(',') + 1));
            if (!text)
                return fail("it is not in Base64");
            return StoredMap{std::move(*text), outputFile, stored.code};
        }
        stored.file = path::resolve(path::parent(outputFile), pathOfUrl(url));
    }
    if (inspectFile(stored.file).kind != FileKind::File)
        return std::nullopt;
    MOHS_TRY(stored.text, readTextFile(stored.file));
    return stored;
}

/// Absolute.
Strings sourceFilesOf(const Json& json, const StoredMap& stored)
{
    Strings files;
    std::string folder = path::resolve(path::parent(stored.file), pathOfUrl(json["sourceRoot"].text()));
    for (const Json& url : json["sources"].items())
        files.push_back(path::resolve(folder, pathOfUrl(url.text())));
    return files;
}

/// Nothing where the map does not give the means to tell.
std::optional<bool> isOfText(const Json& json, size_t index, std::string_view text)
{
    if (const double* sum = json["x_mohs"]["source"].number())
        return *sum == checksum(text);
    const Json::Array& contents = json["sourcesContent"].items();
    if (index < contents.size() && contents[index].string())
        return splitLines(withoutBom(contents[index].text())) == splitLines(text);
    return std::nullopt;
}

bool isOfSource(const Json& json, const StoredMap& stored, size_t index, const std::string& file, std::string_view text)
{
    if (std::optional<bool> isSame = isOfText(json, index, text))
        return *isSame;
    return inspectFile(file).modifiedSeconds <= inspectFile(stored.file).modifiedSeconds;
}

bool isOfOutput(const Json& json, const StoredMap& stored, const std::string& file)
{
    if (const double* sum = json["x_mohs"]["output"].number())
        return *sum == checksum(stored.code);
    return inspectFile(file).modifiedSeconds <= inspectFile(stored.file).modifiedSeconds + kWritingSeconds;
}

} // namespace

std::optional<SourceLine> SourceMap::find(int outputLine) const
{
    if (outputLine < 1 || outputLine > std::ssize(lines))
        return std::nullopt;
    SourceLine found = lines[static_cast<size_t>(outputLine - 1)];
    return found.line == 0 ? std::nullopt : std::optional(found);
}

Result<std::vector<SourceLine>> decodeMappings(std::string_view mappings, size_t sourceCount)
{
    std::vector<SourceLine> lines;
    int64_t source = 0;
    int64_t line = 0;
    for (std::string_view segments : split(mappings, ';'))
    {
        SourceLine& first = lines.emplace_back();
        for (std::string_view segment : split(segments, ','))
        {
            MOHS_TRY(std::vector<int64_t> fields, decodeSegment(segment));
            if (fields.size() < 4)
                continue;
            source += fields[1];
            line += fields[2];
            if (source < 0 || static_cast<size_t>(source) >= sourceCount || line < 0 || line >= INT32_MAX)
                return fail("its mappings lead outside its sources");
            if (first.line == 0)
                first = {static_cast<size_t>(source), static_cast<int>(line) + 1};
        }
    }
    return lines;
}

Result<std::optional<SourceMap>> readSourceMap(const Project& project, const std::string& output)
{
    std::string outputFile = project.absolute(output);
    std::string outputText = readTextFile(outputFile).value_or("");
    MOHS_TRY(std::optional<StoredMap> stored, findMap(outputFile, outputText));
    if (!stored)
        return std::nullopt;
    MOHS_TRY(Json json, parseJson(stored->text));
    if (json["version"].integer() != 3 || !json["mappings"].string())
        return fail("it is not of version 3, with mappings of its own");
    if (!isOfOutput(json, *stored, outputFile))
        return fail("the Luau has changed since it was made");

    SourceMap map;
    std::vector<int> lineCounts;
    for (const std::string& file : sourceFilesOf(json, *stored))
    {
        std::string name = project.relative(file);
        if (inspectFile(file).kind != FileKind::File)
            return fail("there is no file {}", name);
        MOHS_TRY(std::string text, readTextFile(file));
        if (!isOfSource(json, *stored, map.sources.size(), file, text))
            return fail("{} has changed since it was compiled", name);
        lineCounts.push_back(static_cast<int>(std::ranges::count(text, '\n')) + 1);
        map.sources.push_back(std::move(name));
    }

    MOHS_TRY(map.lines, decodeMappings(json["mappings"].text(), map.sources.size()));
    for (const SourceLine& each : map.lines)
        if (each.line != 0 && each.line > lineCounts[each.source])
            return fail("{} has no line {}", map.sources[each.source], each.line);
    for (const Json& line : json["x_mohs"]["helperLines"].items())
        map.helperLines.insert(line.integer());
    return map;
}

Result<> checkSourcesAreAsCompiled(const Project& project, const std::string& output)
{
    std::string outputFile = project.absolute(output);
    std::string outputText = readTextFile(outputFile).value_or("");
    std::optional<StoredMap> stored = findMap(outputFile, outputText).value_or(std::nullopt);
    if (!stored)
        return {};
    Json json = parseJson(stored->text).value_or(Json());
    Strings files = sourceFilesOf(json, *stored);
    for (size_t index = 0; index < files.size(); ++index)
    {
        std::string name = project.relative(files[index]);
        if (!isTypeScriptFile(name) || !path::isWithin(files[index], project.root))
            continue;
        // A build may have been copied here without any of its sources.
        bool hasSources = inspectFile(project.absolute(name.substr(0, name.find('/')))).kind == FileKind::Folder;
        if (hasSources && inspectFile(files[index]).kind == FileKind::Missing)
            return fail("{} was compiled from {}, which is gone; delete it, or run `npx rbxtsc`", output, name);
        if (Result<std::string> text = readTextFile(files[index]); text && !isOfText(json, index, *text).value_or(true))
            return fail(
                "{} has changed since it was compiled; run `npx rbxtsc`, after deleting {} if that is not enough",
                name,
                output
            );
    }
    return {};
}

std::optional<SourceMap> mapOfCopy(const Project& project, const std::string& output, const std::string& source)
{
    Result<std::string> text = readTextFile(project.absolute(source));
    if (!text || *text != readTextFile(project.absolute(output)).value_or(""))
        return std::nullopt;
    SourceMap map{.sources = {source}};
    int lineCount = static_cast<int>(std::ranges::count(*text, '\n')) + 1;
    for (int line = 1; line <= lineCount; ++line)
        map.lines.push_back({0, line});
    return map;
}

} // namespace mohs
