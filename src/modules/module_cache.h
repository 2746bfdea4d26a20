#pragma once

#include "modules/compiler.h"
#include "modules/embedded.h"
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
    Result<Module*> resolve(const Module& from, std::string_view request);

    /// The bytecode of a module on disk, or why there is none.
    std::shared_ptr<const Result<Compiled>> compile(Module& module);

    /// Frees bytecode that is unlikely to be needed again. VMs that still use it keep it alive.
    static void release(Module& module);

    Project& project;
    const CompileSettings settings;

private:
    void compileLocked(Module& module);
    bool compileAhead();

    std::mutex mutex;
    StringMap<Module> modules;
    /// Requires seen in compiled modules: work for a thread that would otherwise wait for another's compile.
    std::deque<std::pair<const Module*, std::string>> upcoming;
};

} // namespace mohs
