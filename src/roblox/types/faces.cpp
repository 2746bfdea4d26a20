#include "roblox/types/faces.h"

#include "roblox/types/binding.h"
#include "roblox/types/families.h"

namespace mohs::binding
{

namespace
{

template<class T, int Bit>
bool has(const T& set)
{
    return (set.bits >> Bit & 1) != 0;
}

std::string namesOf(unsigned bits, std::string_view enumName)
{
    Strings names;
    for (const EnumItem& item : findEnum(enumName)->items)
        if (bits >> item.value & 1)
            names.emplace_back(item.name);
    return join(names, ", ");
}

/// Any other argument is ignored.
int createFaces(lua_State* L)
{
    Faces faces;
    for (int index = 1; index <= lua_gettop(L); ++index)
        if (const EnumItem* item = toEnumItem(L, index); item && item->type->name == "NormalId")
            faces.bits |= 1 << item->value;
    return result(L, faces);
}

std::string facesText(const Faces& faces)
{
    return namesOf(faces.bits, "NormalId");
}

constexpr DataType kFaces = {
    .type = Type::Faces,
    .constructors = {{"new", createFaces}},
    .fields =
        {
            field<has<Faces, 0>>("Right"),
            field<has<Faces, 1>>("Top"),
            field<has<Faces, 2>>("Back"),
            field<has<Faces, 3>>("Left"),
            field<has<Faces, 4>>("Bottom"),
            field<has<Faces, 5>>("Front"),
        },
    .metamethods = {{"__eq", equal<Faces>}, {"__tostring", bound<facesText>}},
};

/// A face stands for its axis.
int createAxes(lua_State* L)
{
    Axes axes;
    for (int index = 1; index <= lua_gettop(L); ++index)
    {
        const EnumItem* item = toEnumItem(L, index);
        if (item && (item->type->name == "Axis" || item->type->name == "NormalId"))
            axes.bits |= 1 << (item->value % 3);
    }
    return result(L, axes);
}

std::string axesText(const Axes& axes)
{
    return namesOf(axes.bits, "Axis");
}

constexpr DataType kAxes = {
    .type = Type::Axes,
    .constructors = {{"new", createAxes}},
    .fields =
        {
            field<has<Axes, 0>>("X"),
            field<has<Axes, 1>>("Y"),
            field<has<Axes, 2>>("Z"),
            field<has<Axes, 0>>("Right"),
            field<has<Axes, 1>>("Top"),
            field<has<Axes, 2>>("Back"),
            field<has<Axes, 0>>("Left"),
            field<has<Axes, 1>>("Bottom"),
            field<has<Axes, 2>>("Front"),
        },
    .metamethods = {{"__eq", equal<Axes>}, {"__tostring", bound<axesText>}},
};

} // namespace

void openFaces(lua_State* L)
{
    open(L, kFaces);
    open(L, kAxes);
}

} // namespace mohs::binding
