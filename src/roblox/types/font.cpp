#include "roblox/types/font.h"

#include "roblox/needs_engine.h"
#include "roblox/types/binding.h"
#include "roblox/types/content.h"
#include "roblox/types/families.h"

#include <algorithm>
#include <array>

namespace mohs
{

namespace
{

struct FontRow
{
    std::string_view item;
    std::string_view family;
    std::string_view weight = "Regular";
    std::string_view style = "Normal";
};

/// What each item of `Enum.Font` stands for.
constexpr std::array<FontRow, 52> kFonts = {{
    {"AmaticSC", "AmaticSC"},
    {"Antique", "RomanAntique"},
    {"Arcade", "PressStart2P"},
    {"Arimo", "Arimo"},
    {"ArimoBold", "Arimo", "Bold"},
    {"Bangers", "Bangers"},
    {"Bodoni", "AccanthisADFStd"},
    {"BuilderSans", "BuilderSans"},
    {"BuilderSansBold", "BuilderSans", "Bold"},
    {"BuilderSansExtraBold", "BuilderSans", "ExtraBold"},
    {"BuilderSansMedium", "BuilderSans", "Medium"},
    {"Cartoon", "ComicNeueAngular"},
    {"Code", "Inconsolata"},
    {"Creepster", "Creepster"},
    {"DenkOne", "DenkOne"},
    {"Fantasy", "Balthazar"},
    {"Fondamento", "Fondamento"},
    {"FredokaOne", "FredokaOne"},
    {"Garamond", "Guru"},
    {"GrenzeGotisch", "GrenzeGotisch"},
    {"Highway", "HighwayGothic"},
    {"IndieFlower", "IndieFlower"},
    {"JosefinSans", "JosefinSans"},
    {"Jura", "Jura"},
    {"Kalam", "Kalam"},
    {"Legacy", "LegacyArial"},
    {"LuckiestGuy", "LuckiestGuy"},
    {"Merriweather", "Merriweather"},
    {"Michroma", "Michroma"},
    {"Nunito", "Nunito"},
    {"Oswald", "Oswald"},
    {"PatrickHand", "PatrickHand"},
    {"PermanentMarker", "PermanentMarker"},
    {"Roboto", "Roboto"},
    {"RobotoCondensed", "RobotoCondensed"},
    {"RobotoMono", "RobotoMono"},
    {"Sarpanch", "Sarpanch"},
    {"SciFi", "Zekton"},
    {"SourceSans", "SourceSansPro"},
    {"SourceSansBold", "SourceSansPro", "Bold"},
    {"SourceSansItalic", "SourceSansPro", "Regular", "Italic"},
    {"SourceSansLight", "SourceSansPro", "Light"},
    {"SourceSansSemibold", "SourceSansPro", "SemiBold"},
    {"SpecialElite", "SpecialElite"},
    {"TitilliumWeb", "TitilliumWeb"},
    {"Ubuntu", "Ubuntu"},
    // Roblox has removed these, and maps them to other families.
    {"Arial", "Arimo"},
    {"ArialBold", "Arimo", "Bold"},
    {"Gotham", "Montserrat"},
    {"GothamMedium", "Montserrat", "Medium"},
    {"GothamBold", "Montserrat", "Bold"},
    {"GothamBlack", "Montserrat", "Heavy"},
}};

/// A font's bytes are these, and then its family.
struct Face
{
    const EnumItem* weight;
    const EnumItem* style;
};

std::string familyNamed(std::string_view name)
{
    return format("rbxasset://fonts/families/{}.json", name);
}

Font fontOfBytes(std::string_view bytes)
{
    Face face{};
    std::memcpy(&face, bytes.data(), sizeof face);
    return {std::string(bytes.substr(sizeof face)), face.weight, face.style};
}

} // namespace

std::optional<Font> Font::fromEnum(const EnumItem& item)
{
    const auto* row = std::ranges::find(kFonts, item.name, &FontRow::item);
    if (row == kFonts.end())
        return std::nullopt;
    return Font{familyNamed(row->family), &enumItem("FontWeight", row->weight), &enumItem("FontStyle", row->style)};
}

const EnumItem& Font::toEnum() const
{
    for (const FontRow& row : kFonts)
        if (row.weight == weight->name && row.style == style->name && familyNamed(row.family) == family)
            return enumItem("Font", row.item);
    return enumItem("Font", "Unknown");
}

Datum toDatum(const Font& font)
{
    Face face{font.weight, font.style};
    return {Type::Font, std::string(reinterpret_cast<const char*>(&face), sizeof face) + font.family};
}

Font fontOf(const Datum& datum)
{
    return fontOfBytes(datum.bytes);
}

} // namespace mohs

namespace mohs::binding
{

namespace
{

Font checkFont(lua_State* L)
{
    return fontOfBytes(checkBytes(L, 1, Type::Font));
}

/// Unlike most data types, a font can be changed in place.
Face& checkFace(lua_State* L)
{
    checkBytes(L, 1, Type::Font);
    return *static_cast<Face*>(lua_touserdata(L, 1));
}

/// The weight and the style are the second and third arguments.
int giveFont(lua_State* L, std::string family)
{
    const EnumItem& weight = optionalEnumItem(L, 2, "FontWeight", "Regular");
    const EnumItem& style = optionalEnumItem(L, 3, "FontStyle", "Normal");
    return result(L, toDatum(Font{std::move(family), &weight, &style}));
}

int create(lua_State* L)
{
    return giveFont(L, std::string(checkText(L, 1)));
}

int fromName(lua_State* L)
{
    std::string_view name = checkText(L, 1);
    constexpr std::string_view kAllowed = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
    if (name.find_first_not_of(kAllowed) != std::string_view::npos)
        luaL_argerror(L, 1, "a font's name may hold only letters, digits, _ and -");
    return giveFont(L, familyNamed(name));
}

int fromId(lua_State* L)
{
    return giveFont(L, uriOfAsset(luaL_checknumber(L, 1)));
}

int fromEnum(lua_State* L)
{
    const EnumItem& item = checkEnumItem(L, 1, "Font");
    if (item.name == "Unknown")
        luaL_argerror(L, 1, "Enum.Font.Unknown stands for no font");
    std::optional<Font> font = Font::fromEnum(item);
    if (!font)
        needEngine(L, format("Font.fromEnum({})", fullNameOf(item)));
    return result(L, toDatum(*font));
}

int getFamily(lua_State* L)
{
    return result(L, checkFont(L).family);
}

/// The reference does not say whether Roblox allows it.
int setFamily(lua_State* L)
{
    needEngine(L, "assigning to Font.Family");
}

int getWeight(lua_State* L)
{
    return result(L, checkFace(L).weight);
}

int setWeight(lua_State* L)
{
    checkFace(L).weight = &checkEnumItem(L, 3, "FontWeight");
    return 0;
}

int getStyle(lua_State* L)
{
    return result(L, checkFace(L).style);
}

int setStyle(lua_State* L)
{
    checkFace(L).style = &checkEnumItem(L, 3, "FontStyle");
    return 0;
}

int getBold(lua_State* L)
{
    return result(L, checkFace(L).weight->value >= enumItem("FontWeight", "SemiBold").value);
}

int setBold(lua_State* L)
{
    checkFace(L).weight = &enumItem("FontWeight", luaL_checkboolean(L, 3) ? "Bold" : "Regular");
    return 0;
}

int text(lua_State* L)
{
    auto [family, weight, style] = checkFont(L);
    return result(L, format("Font {{ Family = {}, Weight = {}, Style = {} }}", family, weight->name, style->name));
}

constexpr DataType kFont = {
    .type = Type::Font,
    .constructors = {{"new", create}, {"fromEnum", fromEnum}, {"fromName", fromName}, {"fromId", fromId}},
    .fields =
        {
            {"Family", getFamily, setFamily},
            {"Weight", getWeight, setWeight},
            {"Style", getStyle, setStyle},
            {"Bold", getBold, setBold},
        },
    .metamethods = {{"__eq", equalBytes<Type::Font>}, {"__tostring", text}},
};

} // namespace

void openFont(lua_State* L)
{
    open(L, kFont);
}

} // namespace mohs::binding
