#include "project/tsconfig.h"

#include "platform/json.h"
#include "platform/path.h"

#include <span>

namespace mohs
{

namespace
{

constexpr std::string_view kConfigDir = "${configDir}";

/// The file that `extends` means, as TypeScript finds it: by a path from `folder`, or in a package.
std::optional<std::string> findExtended(std::string_view folder, const std::string& name)
{
    auto isFile = [](const std::string& file) { return inspectFile(file).kind == FileKind::File; };
    auto fileAt = [&](const std::string& target) -> std::optional<std::string>
    {
        Json manifest = readTextFile(path::child(target, "package.json")).and_then(parseJson).value_or(Json());
        std::string inside = path::resolve(target, manifest["tsconfig"].optionalText().value_or("tsconfig.json"));
        for (const std::string& file : {target, target + ".json", inside})
            if (isFile(file))
                return file;
        return std::nullopt;
    };

    if (name.starts_with('.') || path::resolve(folder, name) == name)
        return fileAt(path::resolve(folder, name));
    for (;; folder = path::parent(folder))
    {
        // A package manager may link the package, and TypeScript reads its paths from where it really is.
        if (std::optional<std::string> file = fileAt(path::resolve(path::child(folder, "node_modules"), name)))
            return realPath(*file).value_or(*file);
        if (path::parent(folder) == folder)
            return std::nullopt;
    }
}

bool matchesName(std::string_view pattern, std::string_view name)
{
    // Only `*` and `?` are special here, so Mohs's own globs would read too much into a name.
    size_t star = std::string_view::npos;
    size_t starEnd = 0;
    size_t at = 0;
    for (size_t next = 0; next < name.size();)
    {
        if (at < pattern.size() && pattern[at] == '*')
        {
            star = at++;
            starEnd = next;
        }
        else if (at < pattern.size() && (pattern[at] == '?' || pattern[at] == name[next]))
        {
            ++at;
            ++next;
        }
        else if (star != std::string_view::npos)
        {
            at = star + 1;
            next = ++starEnd;
        }
        else
            return false;
    }
    return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

/// Whether the pattern matches the file, or a folder that holds it.
bool reaches(std::span<const std::string_view> pattern, std::span<const std::string_view> names)
{
    if (pattern.empty() || names.empty())
        return pattern.empty();
    if (pattern[0] == "**")
        return reaches(pattern.subspan(1), names) || reaches(pattern, names.subspan(1));
    return matchesName(pattern[0], names[0]) && reaches(pattern.subspan(1), names.subspan(1));
}

class Reader
{
public:
    explicit Reader(const Project& project)
        : project(project)
    {
    }

    /// Takes in what the file extends, and then its own options over those.
    Result<> read(const std::string& file)
    {
        if (std::ranges::find(chain, file) != chain.end())
            return fail("{} extends itself", project.relative(file));
        Result<Json> json = readTextFile(file).and_then(parseRelaxedJson);
        if (!json)
            return fail("{}: {}", project.relative(file), json.error().message);

        chain.push_back(file);
        const Json& extends = (*json)["extends"];
        for (const std::string& name : extends.string() ? Strings{extends.text()} : extends.texts())
        {
            if (std::optional<std::string> base = findExtended(path::parent(file), replaceAll(name, "\\", "/")))
                MOHS_CHECK(read(*base));
            else
                missing = format("{} extends \"{}\", which does not exist", project.relative(file), name);
        }
        chain.pop_back();
        takeOptions((*json)["compilerOptions"], path::parent(file));
        takePaths((*json)["files"], path::parent(file), config.files);
        takePaths((*json)["include"], path::parent(file), config.include);
        takePaths((*json)["exclude"], path::parent(file), config.exclude);
        return {};
    }

    TsConfig config;
    std::string missing;

private:
    [[nodiscard]] std::string resolve(std::string_view folder, std::string_view written) const
    {
        std::string target = replaceAll(written, "\\", "/");
        if (target.starts_with(kConfigDir))
            return path::resolve(project.root, "./" + target.substr(kConfigDir.size()));
        return path::resolve(folder, target);
    }

    void takeOptions(const Json& options, std::string_view folder)
    {
        takePaths(options["rootDirs"], folder, config.rootDirs);
        if (config.rootDirs && config.rootDirs->empty())
            config.rootDirs.reset();
        for (const auto& [name, value] : options.members())
        {
            // A null takes back what was inherited.
            auto place = value.string() ? std::optional(resolve(folder, value.text())) : std::nullopt;
            if (name == "rootDir")
                config.rootDir = place;
            else if (name == "outDir")
                config.outDir = place;
            else if (name == "tsBuildInfoFile")
                config.buildInfo = place;
            else if (name == "plugins")
                takePlugins(value);
        }
    }

    void takePaths(const Json& list, std::string_view folder, std::optional<Strings>& paths) const
    {
        if (!list.array())
            return;
        paths.emplace();
        for (const std::string& written : list.texts())
            paths->push_back(resolve(folder, written));
    }

    void takePlugins(const Json& plugins)
    {
        config.inheritsEditorPlugins = false;
        for (const Json& plugin : plugins.items())
        {
            if (plugin["transform"].string())
                config.transformers.push_back(plugin["transform"].text());
            config.inheritsEditorPlugins |= !chain.empty() && plugin["name"].string();
        }
    }

    const Project& project;
    /// The files that are waiting for what they extend.
    Strings chain;
};

/// The strings and single characters of JSON with comments, without those and without space.
std::vector<std::string_view> tokensOf(std::string_view text)
{
    std::vector<std::string_view> tokens;
    auto lengthThrough = [&](std::string_view closing)
    { return std::min(text.find(closing, 2), text.size() - closing.size()) + closing.size(); };
    while (!text.empty())
    {
        size_t length = 1;
        if (text.starts_with("//"))
            length = lengthThrough("\n");
        else if (text.starts_with("/*"))
            length = lengthThrough("*/");
        else if (text[0] == '"')
        {
            while (length < text.size() && text[length] != '"')
                length += text[length] == '\\' ? 2 : 1;
            length = std::min(length + 1, text.size());
        }
        if (!contains("/ \t\r\n", text.substr(0, 1)))
            tokens.push_back(text.substr(0, length));
        text.remove_prefix(length);
    }
    return tokens;
}

/// The index of the token that starts the value of `key`, in the object that the token at `opening` starts.
std::optional<size_t> findMember(const std::vector<std::string_view>& tokens, size_t opening, std::string_view key)
{
    int depth = 1;
    for (size_t i = opening + 1; depth > 0 && i + 2 < tokens.size(); ++i)
    {
        if (depth == 1 && tokens[i] == key && tokens[i + 1] == ":")
            return i + 2;
        if (tokens[i] == "{" || tokens[i] == "[")
            ++depth;
        else if (tokens[i] == "}" || tokens[i] == "]")
            --depth;
    }
    return std::nullopt;
}

/// Makes `entry` the first of the object or array that the token at `opening` starts, laid out like the next one.
std::string withFirstEntry(
    std::string_view text, const std::vector<std::string_view>& tokens, size_t opening, std::string_view entry
)
{
    auto offsetOf = [&](size_t index) { return static_cast<size_t>(tokens[index].data() - text.data()); };
    size_t at = offsetOf(opening) + 1;
    std::string inserted(entry);
    if (tokens[opening + 1] != "}" && tokens[opening + 1] != "]")
    {
        std::string_view space = text.substr(at, text.find_first_not_of(" \t\r\n", at) - at);
        inserted = space.empty() ? format("{}, ", entry) : format("{}{},", space, entry);
    }
    return std::string(text).insert(at, inserted);
}

} // namespace

Result<TsConfig> TsConfig::read(const Project& project)
{
    Reader reader(project);
    MOHS_CHECK(reader.read(project.absolute("tsconfig.json")));
    // A job that only runs the compiled tests need not have every package.
    bool namesFolders = (reader.config.rootDir || reader.config.rootDirs) && reader.config.outDir;
    if (!reader.missing.empty() && !namesFolders)
        return fail("{}; if it is in a package, install the project's packages", reader.missing);
    return std::move(reader.config);
}

bool TsConfig::selects(std::string_view file) const
{
    std::vector<std::string_view> names = split(file, '/');
    auto matches = [&](const std::string& pattern) { return reaches(split(pattern, '/'), names); };
    if (files && std::ranges::find(*files, file) != files->end())
        return true;
    bool isIncluded = include ? std::ranges::any_of(*include, matches) : !files;
    return isIncluded && (!exclude || std::ranges::none_of(*exclude, matches));
}

Result<std::string> withTransformer(std::string_view text, std::string_view transformer)
{
    MOHS_TRY(Json before, parseRelaxedJson(std::string(withoutBom(text))));
    if (!before.object())
        return fail("it holds no object");

    std::vector<std::string_view> tokens = tokensOf(withoutBom(text));
    std::optional<size_t> options = findMember(tokens, 0, R"("compilerOptions")");
    std::optional<size_t> plugins = options ? findMember(tokens, *options, R"("plugins")") : std::nullopt;
    if ((options && tokens[*options] != "{") || (plugins && tokens[*plugins] != "["))
        return fail("its compilerOptions.plugins is no array");

    std::string entry = format(R"({{ "transform": "{}" }})", transformer);
    if (!plugins)
        entry = format(R"("plugins": [{}])", entry);
    if (!options)
        entry = format(R"("compilerOptions": {{ {} }})", entry);
    std::string edited = withFirstEntry(text, tokens, plugins.value_or(options.value_or(0)), entry);

    MOHS_TRY(Json after, parseRelaxedJson(std::string(withoutBom(edited))));
    if (after["compilerOptions"]["plugins"].items().size() != before["compilerOptions"]["plugins"].items().size() + 1)
        return fail("the place for it is unclear");
    return edited;
}

} // namespace mohs
