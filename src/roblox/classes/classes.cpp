#include "roblox/classes/classes.h"

namespace mohs
{

Behaviours engineBehaviours()
{
    Behaviours all;
    for (auto* add : {
             addInstanceBasics, addNavigation, addLabels,          addDataModel,      addRunService,
             addBindables,      addScripts,    addParts,           addPivots,         addInterface,
             addHumanoid,       addSounds,     addScenery,         addTweens,         addDebris,
             addEncoding,       addQueries,    addCollisionGroups, addSpatialQueries, addSharedTableRegistry,
         })
        add(all);
    return all;
}

} // namespace mohs
