#include "api.h"

#include <fstream>
#include <optional>

// The files are written by a program, with one declaration to a line and a fixed indentation.
namespace reflect
{

namespace
{

std::vector<std::string> linesOf(const std::string& path)
{
    std::ifstream file(path);
    if (!file)
        throw std::runtime_error("cannot read " + path);
    std::vector<std::string> lines;
    for (std::string line; std::getline(file, line);)
        lines.push_back(line.substr(0, line.find('\r')));
    return lines;
}

bool take(std::string_view& text, std::string_view prefix)
{
    if (!text.starts_with(prefix))
        return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::string takeName(std::string_view& text)
{
    size_t size = 0;
    while (size < text.size() && (std::isalnum(static_cast<unsigned char>(text[size])) || text[size] == '_'))
        ++size;
    std::string name(text.substr(0, size));
    text.remove_prefix(size);
    return name;
}

/// `declared` is what follows a field's name.
std::optional<Member> memberOfField(const std::string& name, std::string_view declared, bool isReadOnly)
{
    // A base declares as `unknown` what its subclasses give types of their own.
    if (declared.starts_with("RBXScriptSignal") || name == "Changed")
        return Member{.kind = "Event"};
    if (declared == "unknown;" && isReadOnly)
        return Member{.kind = "Method"};
    if (declared.starts_with('(') || declared == "T | undefined;")
        return Member{.kind = "Callback"};

    // The database has no property of these types.
    std::string type = takeName(declared);
    if (type == "DateTime" || type == "TweenInfo" || type == "User" || type == "SecurityCapabilities")
        return Member{.kind = "Property", .type = type, .isReadOnly = isReadOnly, .isSaved = !isReadOnly};
    return std::nullopt;
}

void addMember(Api& api, Class& owner, std::string_view line)
{
    bool isGetter = take(line, "get ");
    bool isReadOnly = isGetter || take(line, "readonly ");
    std::string name = takeName(line);
    if (isGetter)
        take(line, "()");
    bool isMethod = line.starts_with('(') || line.starts_with('<');
    if (name.empty() || (!isMethod && !take(line, ": ")))
        return;

    if (auto known = owner.members.find(name); known != owner.members.end())
    {
        std::string type = takeName(line);
        if (known->second.type == "Instance" && api.classes.contains(type) && (line == ";" || line == " | undefined;"))
            known->second.typeName = type;
    }
    else if (isMethod)
        owner.members[name] = {.kind = "Method"};
    else if (std::optional<Member> member = memberOfField(name, line, isReadOnly))
        owner.members[name] = *member;
}

void addMembers(Api& api, const std::string& path)
{
    Class* owner = nullptr;
    bool isInBody = false;
    for (const std::string& text : linesOf(path))
    {
        std::string_view line = text;
        if (take(line, "interface "))
        {
            std::string name = takeName(line);
            auto found = api.classes.find(name == "RBXObject" ? "Object" : name);
            owner = found == api.classes.end() ? nullptr : &found->second;
        }
        if (!text.empty() && text[0] != ' ')
            isInBody = text.ends_with(" {"); // A base's type arguments may take several lines before it.
        else if (owner && isInBody && take(line, "    "))
            addMember(api, *owner, line);
    }
}

void addFormerNames(Api& api, const std::string& path)
{
    Enum* owner = nullptr;
    for (std::string_view line : linesOf(path))
    {
        if (take(line, "    export namespace "))
        {
            auto found = api.enums.find(takeName(line));
            owner = found == api.enums.end() ? nullptr : &found->second;
        }
        else if (owner && take(line, "        export const "))
        {
            std::string name = takeName(line);
            take(line, ": ");
            std::string item = takeName(line);
            if (!owner->items.contains(name) && owner->items.contains(item))
                owner->formerNames[name] = item;
        }
    }
}

} // namespace

void addDeclarations(Api& api, const std::string& folder)
{
    addMembers(api, folder + "/None.d.ts");
    addMembers(api, folder + "/PluginSecurity.d.ts");
    addFormerNames(api, folder + "/enums.d.ts");

    // A subclass declares a method or an event again only to give it a narrower type.
    for (auto& entry : api.classes)
        std::erase_if(
            entry.second.members,
            [&](const auto& member)
            {
                const Member* above = api.inherited(entry.second.base, &Class::members, member.first);
                return above && above->kind == member.second.kind && above->kind != "Property";
            }
        );
}

} // namespace reflect
