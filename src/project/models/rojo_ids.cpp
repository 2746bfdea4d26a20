#include "project/models/rojo_ids.h"

#include "project/models/attributes.h"
#include "project/models/model_file.h"

namespace mohs
{

namespace
{

constexpr std::string_view kIdAttribute = "Rojo_Id";

/// Empty when it has none.
std::string_view idOf(const PlaceNode& instance)
{
    if (!instance.id.empty())
        return instance.id;
    if (const Json& declared = instance.attributes[kIdAttribute]; !declared.isNull())
        return declared.string() ? declared.text() : declared["String"].text();
    if (!instance.table)
        return {};
    std::string_view saved = instance.table->at(kAttributesProperty, instance.row).text;
    for (const auto& [name, value] : readAttributes(saved).value_or(SavedAttributes()).values)
        if (name == kIdAttribute)
            return value.text;
    return {};
}

void addIds(const PlaceNode& game, bool opensAll, StringMap<const PlaceNode*>& instances)
{
    std::vector<const PlaceNode*> waiting = {&game};
    while (!waiting.empty())
    {
        const PlaceNode* instance = waiting.back();
        waiting.pop_back();
        if (instance->model && (opensAll || instance->model->kind == ModelFile::Kind::JsonModel))
            instance = &instance->opened();
        if (std::string_view id = idOf(*instance); !id.empty())
            instances.emplace(id, instance);
        waiting.insert(waiting.end(), instance->children.begin(), instance->children.end());
    }
}

} // namespace

const PlaceNode* RojoIds::find(const PlaceNode& game, std::string_view id)
{
    for (Index& index : indexes)
    {
        std::call_once(index.made, [&] { addIds(game, &index == &indexes.back(), index.instances); });
        if (auto found = index.instances.find(id); found != index.instances.end())
            return found->second;
    }
    return nullptr;
}

} // namespace mohs
