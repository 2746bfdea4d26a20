#include "project/place_node.h"

#include "platform/files.h"
#include "platform/luau_literal.h"
#include "project/models/model_file.h"
#include "project/toml_table.h"
#include "project/yaml.h"

#include <algorithm>

namespace mohs
{

const PlaceNode& PlaceNode::opened() const
{
    return content == NodeContent::Model ? *model->open(*this).value_or(this) : *this;
}

void PlaceNode::keepChildOrder()
{
    sortedChildren.clear();
    if (std::ranges::is_sorted(children, {}, &PlaceNode::name))
        return;
    sortedChildren = children;
    std::ranges::stable_sort(sortedChildren, {}, &PlaceNode::name);
}

const PlaceNode* PlaceNode::find(std::string_view childName) const
{
    const PlaceNode& whole = opened();
    const std::vector<const PlaceNode*>& sorted = whole.sortedChildren.empty() ? whole.children : whole.sortedChildren;
    auto child = std::ranges::lower_bound(sorted, childName, {}, &PlaceNode::name);
    return child != sorted.end() && (*child)->name == childName ? *child : nullptr;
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
    const PlaceNode* at = this;
    while (at && &at->unopened() != &other.unopened())
        at = at->parent;
    return at != nullptr;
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

Result<std::string> readScriptSource(const PlaceNode& script)
{
    if (script.content == NodeContent::SavedScript)
        return readSavedSource(script);
    return readModuleSource(script.file, script.content);
}

} // namespace mohs
