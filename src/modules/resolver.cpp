#include "modules/resolver.h"

#include "modules/embedded.h"
#include "modules/instance_route.h"
#include "platform/path.h"
#include "project/discovery.h"
#include "project/package_tools.h"
#include "project/root.h"

namespace mohs
{

namespace
{

constexpr int kMaxAliasChain = 16;

std::string_view withoutExtension(std::string_view file)
{
    return isLuauFile(file) ? file.substr(0, file.rfind('.')) : file;
}

bool isInit(std::string_view file)
{
    return withoutExtension(path::name(file)) == "init";
}

/// `@name/rest` as the lower-case name and the rest.
std::pair<std::string, std::string_view> splitAlias(std::string_view request)
{
    size_t slash = std::min(request.find('/'), request.size());
    return {asciiLower(request.substr(1, slash - 1)), request.substr(std::min(slash + 1, request.size()))};
}

Result<std::string> findFrameworkModule(std::string_view name)
{
    name = withoutExtension(name);
    std::string module = std::string(kEmbeddedPrefix).append(name);
    for (const std::string& candidate : {module, path::child(module, "init")})
        if (findEmbedded(candidate))
            return candidate;
    return fail("the framework has no module \"{}\"", name);
}

class Resolution
{
public:
    Resolution(Project& project, std::string_view from, Strings* tried)
        : project(project)
        , from(from)
        , tried(tried)
    {
    }

    Result<std::string> resolve(std::string_view request)
    {
        if (contains(request, "\\"))
            return resolve(replaceAll(request, "\\", "/"));
        if (namesJestGlobals(request))
            return std::string(kJestGlobals);
        Result<std::string> file = onDisk(request);
        if (file)
            return followWorkspaceLink(project.tree, project.root, std::move(*file));
        if (!project.place)
            return file;
        const PlaceNode* instance = inPlace(request);
        return instance && instance->isModule() ? instance->file : file;
    }

private:
    /// Roblox reads a path through instances, which reaches data modules and what the project has moved.
    [[nodiscard]] const PlaceNode* inPlace(std::string_view request) const
    {
        InstanceRoute route{.startsAtGame = request.starts_with("@game/")};
        if (!request.starts_with('@'))
            route.steps.push_back({InstanceRoute::Step::Parent, ""});
        else if (route.startsAtGame || request.starts_with("@self/"))
            request = splitAlias(request).second;
        else
            return nullptr;

        for (std::string_view name : split(request, '/'))
            if (name != "." && !name.empty())
                route.steps.push_back(
                    {name == ".." ? InstanceRoute::Step::Parent : InstanceRoute::Step::Child, std::string(name)}
                );
        const PlaceNode* instance = route.follow(*project.place, project.place->instanceOf(from));
        if (tried && !instance)
            tried->emplace_back(kAnyTarget);
        return instance;
    }

    Result<std::string> onDisk(std::string_view request)
    {
        if (request.starts_with('@'))
            return followAlias(std::string(request), std::string(path::parent(from)));
        if (request != "." && request != ".." && !request.starts_with("./") && !request.starts_with("../"))
            return followBareSource(request);

        std::string_view folder = path::parent(from);
        if (!isInit(from))
            return firstOf({path::resolve(folder, request)});

        // An init file stands for its folder. Older tools read its paths like any other file's.
        std::string standard = path::resolve(path::parent(folder), request);
        std::string older = path::resolve(folder, request);
        // Which of them wins can change when the other comes.
        if (tried)
            tried->push_back(older);
        return prefersOlder(standard, older) ? firstOf({older, standard}) : firstOf({standard, older});
    }

    bool prefersOlder(const std::string& standard, const std::string& older)
    {
        if (project.followsLest())
            return true;
        if (filesFor(older).empty())
            return false;
        // `Bag/init` never means itself by `./Bag`.
        return standard == path::parent(from) || project.aliases.hasDarkluaPaths(path::parent(from));
    }

    /// Only darklua has paths that start with a plain name.
    Result<std::string> followBareSource(std::string_view request)
    {
        size_t slash = std::min(request.find('/'), request.size());
        MOHS_TRY(auto source, project.aliases.findSource(path::parent(from), request.substr(0, slash)));
        if (!source)
            return fail("a path must start with ./, ../ or @. Did you mean \"./{}\"?", path::name(request));
        return within(*source, request.substr(std::min(slash + 1, request.size())));
    }

    /// `rest`, from where an alias leads.
    Result<std::string> within(const Aliases::Definition& alias, std::string_view rest)
    {
        std::string folder = alias.folder;
        std::string target = replaceAll(alias.target, "\\", "/");
        if (target == "~" || target.starts_with("~/"))
        {
            std::optional<std::string> home = homeFolder();
            if (!home)
                return fail("its alias leads to {}, and HOME is not set", target);
            folder = *home;
            target[0] = '.';
        }
        return firstOf({path::resolve(path::resolve(folder, target), rest)});
    }

    Result<std::string> followAlias(std::string request, std::string folder)
    {
        for (int step = 0; step < kMaxAliasChain; ++step)
        {
            auto [name, rest] = splitAlias(request);
            if (name == "mohs" || name == "lest")
                return findFrameworkModule(rest);
            if (name == "self")
                return firstOf({path::resolve(isInit(from) ? path::parent(from) : withoutExtension(from), rest)});
            if (name == "lune" || name == "lute")
                return needsRuntime(request);

            MOHS_TRY(auto alias, project.aliases.find(folder, name));
            if (!alias && name != "game")
            {
                MOHS_TRY(alias, project.aliases.findSource(folder, '@' + name));
            }
            if (!alias && runtimeProviding(request))
                return needsRuntime(request);
            if (!alias && name == "game")
                return fail(
                    "{}",
                    project.place ? "the Rojo project has no such module"
                                  : "@game needs a Rojo project, and globals = \"roblox\""
                );
            if (!alias)
                return fail("no .luaurc or .config.luau above this file defines the alias \"{}\"", name);
            if (!alias->target.starts_with('@'))
                return within(*alias, rest);

            request = replaceAll(rest.empty() ? alias->target : path::child(alias->target, rest), "\\", "/");
            folder = alias->folder;
        }
        return fail("its aliases lead to one another without end");
    }

    static Result<std::string> needsRuntime(std::string_view request)
    {
        std::string_view backend = nameOf(runtimeProviding(request).value_or(BackendKind::Lune));
        return fail("only the {0} backend has it; give this suite backend = \"{0}\", or pass --backend {0}", backend);
    }

    Result<std::string> firstOf(const Strings& targets)
    {
        for (const std::string& target : targets)
        {
            // Lest keeps its framework in this folder, which is seldom committed.
            constexpr std::string_view kLestCore = "/.lest/core/";
            if (size_t at = (target + '/').find(kLestCore); at != std::string::npos)
                return findFrameworkModule(target.substr(std::min(at + kLestCore.size(), target.size())));

            if (tried)
                tried->push_back(target);
            Strings files = filesFor(target);
            if (files.size() > 1)
                return fail(
                    "it could mean {} or {}; rename one", project.relative(files[0]), project.relative(files[1])
                );
            if (files.size() == 1)
                return std::move(files[0]);
        }
        return explainMissing(targets[0]);
    }

    Strings filesFor(const std::string& target)
    {
        Strings files;
        auto consider = [&](std::string_view folder, std::string_view name)
        {
            if (const FolderEntry* entry = project.tree.find(folder, name); entry && entry->kind == FileKind::File)
                files.push_back(path::child(folder, entry->name));
        };

        std::string name(path::name(target));
        if (isLuauFile(name))
            consider(path::parent(target), name);
        if (!files.empty())
            return files;

        consider(path::parent(target), name + ".luau");
        consider(path::parent(target), name + ".lua");
        if (project.tree.kindOf(target) == FileKind::Folder)
        {
            consider(target, "init.luau");
            consider(target, "init.lua");
        }
        return files;
    }

    Result<std::string> explainMissing(const std::string& target)
    {
        if (project.tree.kindOf(target) == FileKind::Folder)
            return fail("the folder {} has no init.luau", project.relative(target));

        std::string_view missing = target;
        while (!project.tree.list(path::parent(missing)) && path::parent(missing) != missing)
            missing = path::parent(missing);
        Strings neighbours;
        if (const FileTree::Listing& listing = project.tree.list(path::parent(missing)))
            for (const FolderEntry& entry : *listing)
                if (entry.kind == FileKind::Folder || isLuauFile(entry.name))
                    neighbours.emplace_back(withoutExtension(entry.name));
        return fail("there is no module {}.{}", project.relative(target), suggestion(path::name(missing), neighbours));
    }

    Project& project;
    std::string_view from;
    Strings* tried;
};

} // namespace

Result<std::string> resolveRequire(Project& project, std::string_view from, std::string_view request, Strings* tried)
{
    if (!from.starts_with(kEmbeddedPrefix))
        return Resolution(project, from, tried).resolve(request);

    // The framework uses only the standard relative forms.
    std::string file = "/" + std::string(from.substr(kEmbeddedPrefix.size()));
    std::string_view self = isInit(file) ? path::parent(file) : file;
    std::string target = request.starts_with('@') ? path::resolve(self, splitAlias(request).second)
                                                  : path::resolve(path::parent(self), request);
    return findFrameworkModule(std::string_view(target).substr(1));
}

std::optional<BackendKind> runtimeProviding(std::string_view request)
{
    std::string name = request.starts_with('@') ? splitAlias(request).first : "";
    if (name == "lune")
        return BackendKind::Lune;
    if (name == "lute" || name == "std")
        return BackendKind::Lute;
    return std::nullopt;
}

} // namespace mohs
