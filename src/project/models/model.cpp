#include "project/models/model.h"

#include "project/models/attributes.h"
#include "project/models/formats.h"

#include <ranges>

namespace mohs
{

namespace
{

/// Each instance has a copy of it. Roblox's longest has some 50 letters.
constexpr size_t kLongestClassName = 100;

/// Instances in a ring of parents are reached from no root.
Result<> checkTree(const Model& model)
{
    std::vector<const PlaceNode*> level(model.roots.begin(), model.roots.end());
    size_t reached = 0;
    for (size_t depth = 1; !level.empty(); ++depth)
    {
        if (depth > kMaxModelDepth)
            return fail("its instances lie more than {} deep, which is Mohs's limit", kMaxModelDepth);
        reached += level.size();
        std::vector<const PlaceNode*> next;
        for (const PlaceNode* instance : level)
            next.insert(next.end(), instance->children.begin(), instance->children.end());
        level = std::move(next);
    }
    if (reached != model.instances.size())
        return fail("it is damaged: its tree leaves out {}", counted(model.instances.size() - reached, "instance"));
    return {};
}

Result<> checkAttributes(const SavedTable& table)
{
    auto column = table.columns.find(kAttributesProperty);
    for (size_t row = 0; column != table.columns.end() && row < table.rows; ++row)
        if (!readAttributes(column->second->at(row).text))
            return fail("it is damaged: the attributes of a {} are cut short", oneLine(table.className));
    return {};
}

Result<> finish(Model& model)
{
    MOHS_CHECK(checkTree(model));
    for (const SavedTable& table : model.tables)
        MOHS_CHECK(checkAttributes(table));
    for (PlaceNode& instance : model.instances)
        instance.keepChildOrder();
    return {};
}

const Json& eitherCase(const Json& object, std::string name)
{
    const Json& lower = object[name];
    name[0] = static_cast<char>(name[0] - 'a' + 'A');
    return lower.isNull() ? object[name] : lower;
}

Result<PlaceNode*> addJsonInstance(const Json& description, Model& model)
{
    const std::string& className = eitherCase(description, "className").text();
    if (className.empty())
        return fail("one of its instances has no \"className\"");
    MOHS_TRY(PlaceNode * instance, model.add(className));
    instance->name = eitherCase(description, "name").optionalText().value_or(className);
    instance->id = eitherCase(description, "id").text();
    instance->attributes = eitherCase(description, "attributes");
    instance->properties = eitherCase(description, "properties");
    return instance;
}

} // namespace

SavedValue SavedTable::at(std::string_view property, size_t row) const
{
    auto column = columns.find(property);
    return column == columns.end() ? SavedValue() : column->second->at(row);
}

Result<PlaceNode*> Model::add(std::string_view className)
{
    if (instances.size() == kMaxModelInstances)
        return fail("it has more than {} instances, which is Mohs's limit", kMaxModelInstances);
    if (className.empty() || className.size() > kLongestClassName)
        return fail("it is damaged: a class has a name of {}", counted(className.size(), "byte"));
    PlaceNode& instance = instances.emplace_back();
    instance.className = className;
    return &instance;
}

Result<PlaceNode*> Model::add(SavedTable& table)
{
    MOHS_TRY(PlaceNode * instance, add(table.className));
    instance->name = instance->className;
    instance->table = &table;
    instance->row = static_cast<uint32_t>(table.rows++);
    return instance;
}

void Model::attach(PlaceNode& child, PlaceNode* parent)
{
    child.parent = parent;
    if (parent)
        parent->children.push_back(&child);
    else
        roots.push_back(&child);
}

Result<std::unique_ptr<Model>> parseModel(std::string bytes)
{
    if (bytes.empty())
        return fail("it is empty");
    if (bytes.starts_with("version https://git-lfs"))
        return fail("it is only a pointer of Git LFS; run `git lfs pull`");

    auto model = std::make_unique<Model>();
    std::string& kept = model->keep(std::move(bytes));
    MOHS_CHECK(kept.starts_with(kBinaryModelMagic) ? readBinaryModel(kept, *model) : readXmlModel(kept, *model));
    MOHS_CHECK(finish(*model));
    return model;
}

Result<std::unique_ptr<Model>> parseJsonModel(std::string text)
{
    MOHS_TRY(Json json, parseRelaxedJson(std::move(text)));
    auto model = std::make_unique<Model>();
    std::vector<std::pair<const Json*, PlaceNode*>> waiting = {{&json, nullptr}};
    while (!waiting.empty())
    {
        auto [description, parent] = waiting.back();
        waiting.pop_back();
        MOHS_TRY(PlaceNode * instance, addJsonInstance(*description, *model));
        model->attach(*instance, parent);
        for (const Json& child : std::views::reverse(eitherCase(*description, "children").items()))
            waiting.emplace_back(&child, instance);
    }
    MOHS_CHECK(finish(*model));
    return model;
}

} // namespace mohs
