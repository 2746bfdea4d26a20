#pragma once

#include <map>
#include <ostream>
#include <string>
#include <vector>

// Roblox's classes and enums, as they are gathered. The fields are explained in src/roblox/reflection.h.
namespace reflect
{

struct Member
{
    /// `kind` and `type` are the names of enumerators.
    std::string kind;
    std::string aliasOf;
    std::string type = "Unknown";
    std::string typeName;
    bool isReadOnly = false;
    bool isSaved = false;
    std::string savedAs;
    std::string savedName;
};

struct Default
{
    std::vector<double> numbers;
    std::string text;

    bool operator==(const Default& other) const = default;
};

struct Class
{
    std::string base;
    bool isService = false;
    bool isCreatable = false;
    std::map<std::string, Member> members;
    std::map<std::string, Default> defaults;
};

struct Enum
{
    std::map<std::string, int> items;
    /// The name that each has today.
    std::map<std::string, std::string> formerNames;
};

struct Api
{
    std::map<std::string, Class> classes;
    std::map<std::string, Enum> enums;

    /// What the class, or the nearest of its bases, has under `name` in `table`. Null when none has anything.
    template<class T>
    [[nodiscard]] const T* inherited(
        std::string owner, std::map<std::string, T> Class::* table, const std::string& name
    ) const
    {
        for (; !owner.empty(); owner = classes.at(owner).base)
        {
            const auto& entries = classes.at(owner).*table;
            if (auto found = entries.find(name); found != entries.end())
                return &found->second;
        }
        return nullptr;
    }
};

/// Classes, properties, defaults and enums, from rbx_reflection_database.
Api readDatabase(const std::string& path);
/// Methods, events, callbacks, the classes of references, and the former names of enum items, from @rbxts/types.
void addDeclarations(Api& api, const std::string& folder);
/// The members that both of those leave out, and what each older spelling stands for.
void addOmissions(Api& api);
void writeTables(const Api& api, std::ostream& out);

} // namespace reflect
