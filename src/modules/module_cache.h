#pragma once

#include "modules/compiler.h"
#include "modules/embedded.h"
#include "platform/path.h"
#include "project/project.h"

#include <deque>

namespace mohs
{

/// One source file, however many VMs load it.
class Module
{
public:
    /// Absolute, or `@mohs/...` for the framework.
    std::string path;
    /// As messages show it: relative to the root.
    std::string name;
    /// Counts from 0, so that a VM can keep its modules in an array.
    size_t index = 0;
    const EmbeddedModule* embedded = nullptr;
    /// Its bytecode counts the hits of each line.
    bool isMeasured = false;

private:
    friend class ModuleCache;

    std::mutex mutex;
    std::shared_ptr<const Result<Compiled>> compiled;
};

/// Reads, resolves and compiles each module once for all workers.
class ModuleCache
{
public:
    ModuleCache(Project& project, CompileSettings settings);

    Module& get(std::string_view path);
    /// Whether anything has asked for this file. Not during a run.
    [[nodiscard]] bool has(std::string_view path) const { return modules.contains(path); }
    /// `name` is relative to the root, as discovery gives it.
    Module& inProject(std::string_view name)
    {
        return get(name.starts_with("../") ? project.absolute(name) : path::child(project.root, name));
    }
    Result<Module*> resolve(const Module& from, std::string_view request, Strings* tried = nullptr);

    /// Null when the instance, or what the route leads to, is no module.
    Module* moduleOf(const PlaceNode& instance);
    Module* follow(const Module& from, const InstanceRoute& route);

    [[nodiscard]] Result<std::string> sourceOf(const Module& module) const;

    /// Empty for a file that cannot be read or parsed.
    SourceFacts factsOf(Module& module);

    /// Drops what was read of the files for which `hasChanged` holds, and returns their modules. Not during a run.
    std::vector<Module*> forget(const std::function<bool(const Module&)>& hasChanged);

    /// Which modules get coverage: names in lexical order. It must be set before they are first asked for.
    Strings measured;
    /// Bytecode is wanted again by a later run, so `release` keeps it, and `factsOf` makes it while it is at it.
    bool staysWarm = false;

    /// The bytecode of a module on disk, or why there is none.
    std::shared_ptr<const Result<Compiled>> compile(Module& module);

    /// Frees bytecode that is unlikely to be needed again. VMs that still use it keep it alive.
    void release(Module& module) const;

    Project& project;
    const CompileSettings settings;

private:
    void compileLocked(Module& module);
    bool compileAhead();

    std::mutex mutex;
    StringMap<Module> modules;
    /// Requires seen in compiled modules: work for a thread that would otherwise wait for another's compile.
    std::deque<std::function<Module*()>> upcoming;
};

} // namespace mohs
