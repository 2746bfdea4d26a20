#include "roblox/classes/classes.h"

#include "roblox/classes/values.h"
#include "roblox/enums.h"
#include "roblox/needs_engine.h"
#include "roblox/types/font.h"
#include "vm/stack.h"

// The properties of interfaces that show one another. Layout and the size of text are the engine's.
namespace mohs
{

namespace
{

constexpr std::array<std::string_view, 4> kCorners = {
    "TopLeftRadius", "TopRightRadius", "BottomRightRadius", "BottomLeftRadius"
};

Value readFont(const Value& face)
{
    return &fontOf(std::get<Datum>(face)).toEnum();
}

/// Several items may stand for one face, so the one that was set is kept while it still fits.
Value getFont(lua_State* L, Instance& label)
{
    const Value* face = label.stored(label.type["FontFace"]);
    if (const Value* given = label.stored(label.type["Font"]))
    {
        std::optional<Font> font = Font::fromEnum(*std::get<const EnumItem*>(*given));
        if (!face || (font && Value(toDatum(*font)) == *face))
            return *given;
    }
    return readFont(label.get(L, "FontFace"));
}

void setFont(lua_State* L, Instance& label, const Value& value)
{
    const EnumItem& item = *std::get<const EnumItem*>(value);
    // It stands for whatever `FontFace` holds, and published games set it beside that.
    if (item.name == "Unknown")
        return;
    std::optional<Font> font = Font::fromEnum(item);
    if (!font)
    {
        label.forget(label.type["FontFace"]);
        label.store(L, "Font", value);
        return;
    }
    label.with("Font", value);
    label.store(L, "FontFace", toDatum(*font));
}

Value getTextAndBackgroundTransparency(lua_State* L, Instance& label)
{
    Value background = label.get(L, "BackgroundTransparency");
    if (background != label.get(L, "TextTransparency"))
        needEngine(L, format("{}.Transparency, when its text's and its background's differ", label.type.name()));
    return background;
}

void setTextAndBackgroundTransparency(lua_State* L, Instance& label, const Value& value)
{
    label.store(L, "BackgroundTransparency", value);
    label.store(L, "TextTransparency", value);
}

void setTextScaled(lua_State* L, Instance& label, const Value& value)
{
    label.store(L, "TextScaled", value);
    if (std::get<bool>(value))
        label.store(L, "TextWrapped", true);
}

Value getContentText(lua_State* L, Instance& label)
{
    Value text = label.get(L, "Text");
    if (label.stored<bool>("RichText") && std::get<std::string>(text).find_first_of("<&") != std::string::npos)
        needEngine(L, format("{}.ContentText, of rich text", label.type.name()));
    return text;
}

void setCornerRadius(lua_State* L, Instance& corner, const Value& value)
{
    for (std::string_view property : kCorners)
        corner.store(L, property, value);
}

Value readIgnoresInset(const Value& insets)
{
    return std::get<const EnumItem*>(insets)->name != "CoreUISafeInsets";
}

Value writeIgnoresInset(const Value& insets, const Value& ignores)
{
    if (readIgnoresInset(insets) == ignores)
        return insets;
    return &enumItem("ScreenInsets", std::get<bool>(ignores) ? "DeviceSafeInsets" : "CoreUISafeInsets");
}

} // namespace

void addInterface(Behaviours& all)
{
    all.push_back({
        .className = "GuiObject",
        .views = {
            sameAs("Transparency", "BackgroundTransparency"),
            brickColorOf("BackgroundColor", "BackgroundColor3"),
            brickColorOf("BorderColor", "BorderColor3")
        },
    });
    for (std::string_view className : {"TextLabel", "TextButton", "TextBox"})
        all.push_back({
            .className = className,
            .properties =
                {{"Font", getFont, setFont},
                 {"TextScaled", nullptr, setTextScaled},
                 {"ContentText", getContentText},
                 {"Transparency", getTextAndBackgroundTransparency, setTextAndBackgroundTransparency}},
            .views = {
                {"Font", "FontFace", readFont},
                sameAs("TextWrap", "TextWrapped"),
                brickColorOf("TextColor", "TextColor3")
            },
        });
    all.push_back({.className = "TextBox", .firstValues = {{"CursorPosition", -1.0}, {"SelectionStart", -1.0}}});
    all.push_back({
        .className = "UICorner",
        .properties = {{"CornerRadius", nullptr, setCornerRadius}},
        .views = {sameAs("CornerRadius", kCorners[0])},
    });
    all.push_back(
        {.className = "ScreenGui", .views = {{"IgnoreGuiInset", "ScreenInsets", readIgnoresInset, writeIgnoresInset}}}
    );
    all.push_back({.className = "GuiBase3d", .views = {brickColorOf("Color", "Color3")}});
    for (std::string_view className : {"SelectionBox", "SelectionSphere"})
        all.push_back({.className = className, .views = {brickColorOf("SurfaceColor", "SurfaceColor3")}});
    all.push_back({.className = "GuiService", .firstValues = {{"SelectedObject", Value()}}});
}

} // namespace mohs
