#include "project/place_node.h"

#include "platform/files.h"
#include "platform/luau_literal.h"
#include "project/toml_table.h"
#include "project/yaml.h"

#include <algorithm>

namespace mohs
{

const PlaceNode* PlaceNode::find(std::string_view childName) const
{
    auto child = std::ranges::lower_bound(children, childName, {}, &PlaceNode::name);
    return child != children.end() && (*child)->name == childName ? *child : nullptr;
}

const PlaceNode* PlaceNode::findAncestor(std::string_view ancestorName) const
{
    const PlaceNode* ancestor = parent;
    while (ancestor && ancestor->name != ancestorName)
        ancestor = ancestor->parent;
    return ancestor;
}

bool PlaceNode::isWithin(const PlaceNode& other) const
{
    return this == &other || (parent && parent->isWithin(other));
}

Strings PlaceNode::names() const
{
    Strings names;
    for (const PlaceNode* at = this; at && at->className != "DataModel"; at = at->parent)
        names.push_back(at->name);
    std::ranges::reverse(names);
    return names;
}

std::string PlaceNode::fullName() const
{
    return className == "DataModel" ? name : join(names(), ".");
}

std::string readTextValue(const PlaceNode& instance)
{
    return replaceAll(readTextFile(instance.file).value_or(""), "\r\n", "\n");
}

Result<std::string> readModuleSource(const std::string& file, NodeContent content)
{
    MOHS_TRY(std::string text, readTextFile(file));
    Result<Json> data;
    if (content == NodeContent::Json)
        data = parseRelaxedJson(std::move(text));
    else if (content == NodeContent::Toml)
        data = parseTomlData(text);
    else if (content == NodeContent::Yaml)
        data = parseYaml(text);
    else
        return text;
    return data.map([](const Json& value) { return "return " + luauLiteral(value); });
}

} // namespace mohs
