#include "project/workspace_settings.h"

#include "project/models/model.h"

namespace mohs
{

bool isSetTo(const PlaceNode& workspace, std::string_view setting, std::string_view item, int number)
{
    // Newer files add a 2 to some names.
    for (const std::string& name : {format("{}2", setting), std::string(setting)})
    {
        if (const Json& declared = workspace.properties[name]; !declared.isNull())
            return declared.text() == item || declared["Enum"].real() == number;
        if (SavedValue saved = workspace.table ? workspace.table->at(name, workspace.row) : SavedValue();
            !saved.numbers.empty())
            return saved.numbers[0] == number;
    }
    return false;
}

} // namespace mohs
