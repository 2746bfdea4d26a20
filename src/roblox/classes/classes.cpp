#include "roblox/classes/classes.h"

namespace mohs
{

Behaviours engineBehaviours()
{
    Behaviours all;
    for (auto* add : {
             addInstanceBasics,
             addNavigation,
             addLabels,
             addDataModel,
             addRunService,
             addBindables,
             addScripts,
         })
        add(all);
    return all;
}

} // namespace mohs
