#pragma once

#include "roblox/behaviour.h"

// The classes that need nothing of a universe. Each file of this folder adds its own.
namespace mohs
{

class World;

/// All of those below.
Behaviours engineBehaviours();

void addInstanceBasics(Behaviours& all);
void addNavigation(Behaviours& all);
void addLabels(Behaviours& all);
void addDataModel(Behaviours& all);
void addRunService(Behaviours& all);
void addBindables(Behaviours& all);
void addScripts(Behaviours& all);
void addParts(Behaviours& all);
void addPivots(Behaviours& all);
void addInterface(Behaviours& all);
void addHumanoid(Behaviours& all);
void addSounds(Behaviours& all);
void addScenery(Behaviours& all);
void addTweens(Behaviours& all);
void addDebris(Behaviours& all);
void addEncoding(Behaviours& all);
void addQueries(Behaviours& all);
void addCollisionGroups(Behaviours& all);
void addSpatialQueries(Behaviours& all);
void addSharedTableRegistry(Behaviours& all);

/// As `GetService` does, for the name at index 2.
int giveService(lua_State* L, World& world);

} // namespace mohs
