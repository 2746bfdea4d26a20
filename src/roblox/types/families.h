#pragma once

#include <lua.h>

// The parts of `openDataTypes`, one for each file.
namespace mohs::binding
{

void openBrickColor(lua_State* L);
void openCapabilities(lua_State* L);
void openCFrame(lua_State* L);
void openColor3(lua_State* L);
void openContent(lua_State* L);
void openCurveKeys(lua_State* L);
void openDockWidgetInfo(lua_State* L);
void openFaces(lua_State* L);
void openFont(lua_State* L);
void openInt16Vectors(lua_State* L);
void openPathPoints(lua_State* L);
void openPhysicalProperties(lua_State* L);
void openQueryParams(lua_State* L);
void openRayAndRegion(lua_State* L);
void openSequences(lua_State* L);
void openSharedTable(lua_State* L);
void openTweenInfo(lua_State* L);
void openUDims(lua_State* L);
void openUnicode(lua_State* L);
void openVector2(lua_State* L);
void openVector3(lua_State* L);

} // namespace mohs::binding
