#include "project/instance.h"

#include "platform/files.h"
#include "platform/luau_literal.h"
#include "project/toml_table.h"
#include "project/yaml.h"

#include <algorithm>

namespace mohs
{

const Instance* Instance::find(std::string_view childName) const
{
    auto child = std::ranges::lower_bound(children, childName, {}, &Instance::name);
    return child != children.end() && (*child)->name == childName ? *child : nullptr;
}

const Instance* Instance::findAncestor(std::string_view ancestorName) const
{
    const Instance* ancestor = parent;
    while (ancestor && ancestor->name != ancestorName)
        ancestor = ancestor->parent;
    return ancestor;
}

bool Instance::isWithin(const Instance& other) const
{
    return this == &other || (parent && parent->isWithin(other));
}

Strings Instance::names() const
{
    Strings names;
    for (const Instance* at = this; at && at->className != "DataModel"; at = at->parent)
        names.push_back(at->name);
    std::ranges::reverse(names);
    return names;
}

std::string Instance::fullName() const
{
    return className == "DataModel" ? name : join(names(), ".");
}

std::string readTextValue(const Instance& instance)
{
    return replaceAll(readTextFile(instance.file).value_or(""), "\r\n", "\n");
}

Result<std::string> readModuleSource(const std::string& file, Content content)
{
    MOHS_TRY(std::string text, readTextFile(file));
    Result<Json> data;
    if (content == Content::Json)
        data = parseRelaxedJson(std::move(text));
    else if (content == Content::Toml)
        data = parseTomlData(text);
    else if (content == Content::Yaml)
        data = parseYaml(text);
    else
        return text;
    return data.map([](const Json& value) { return "return " + luauLiteral(value); });
}

} // namespace mohs
