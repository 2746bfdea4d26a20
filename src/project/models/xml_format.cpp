// The elements of `.rbxmx` and `.rbxlx`.
#include "platform/base64.h"
#include "project/models/formats.h"

#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

namespace mohs
{

namespace
{

using Element = pugi::xml_node;
using Numbers = std::vector<double>;

constexpr const char* kSpaces = " \t\r\n";

/// Instances of one class need not have the same properties here, nor the same type for each.
class XmlColumn final : public SavedColumn
{
public:
    /// Rows must not fall.
    void add(uint32_t row, const SavedValue& value)
    {
        if (!entries.empty() && entries.back().row == row)
            entries.pop_back();
        auto first = static_cast<uint32_t>(numbers.size());
        numbers.insert(numbers.end(), value.numbers.begin(), value.numbers.end());
        entries.push_back({value.text, value.target, row, first, static_cast<uint32_t>(numbers.size()), value.type});
    }

    [[nodiscard]] SavedValue at(size_t row) const override
    {
        auto entry = std::ranges::lower_bound(entries, row, {}, &Entry::row);
        if (entry == entries.end() || entry->row != row)
            return {};
        return {
            entry->type, {numbers.begin() + entry->first, numbers.begin() + entry->end}, entry->text, entry->target
        };
    }

private:
    struct Entry
    {
        std::string_view text;
        const PlaceNode* target;
        uint32_t row;
        /// Its part of `numbers`.
        uint32_t first;
        uint32_t end;
        SavedType type;
    };

    std::vector<Entry> entries;
    Numbers numbers;
};

/// A type that is numbers alone: those of the element's text, or of its children with these names.
struct Layout
{
    std::string_view element;
    SavedType type;
    /// Separated by spaces. `a/b` is `b` within `a`.
    std::string_view fields;
};

constexpr std::string_view kFrameFields = "X Y Z R00 R01 R02 R10 R11 R12 R20 R21 R22";

constexpr std::array<Layout, 22> kLayouts = {{
    {"float", SavedType::Number},
    {"token", SavedType::EnumItem},
    {"Vector3", SavedType::Vector3, "X Y Z"},
    {"CoordinateFrame", SavedType::CFrame, kFrameFields},
    {"int", SavedType::Number},
    {"int64", SavedType::Number},
    {"double", SavedType::Number},
    {"SecurityCapabilities", SavedType::SecurityCapabilities},
    {"Axes", SavedType::Axes, "axes"},
    {"BrickColor", SavedType::BrickColor},
    {"Color3", SavedType::Color3, "R G B"},
    {"Faces", SavedType::Faces, "faces"},
    {"NumberRange", SavedType::NumberRange},
    {"NumberSequence", SavedType::NumberSequence},
    {"Ray", SavedType::Ray, "origin/X origin/Y origin/Z direction/X direction/Y direction/Z"},
    {"Rect2D", SavedType::Rect, "min/X min/Y max/X max/Y"},
    {"Region3int16", SavedType::Region3int16, "min/X min/Y min/Z max/X max/Y max/Z"},
    {"UDim", SavedType::UDim, "S O"},
    {"UDim2", SavedType::UDim2, "XS XO YS YO"},
    {"Vector2", SavedType::Vector2, "X Y"},
    {"Vector2int16", SavedType::Vector2int16, "X Y"},
    {"Vector3int16", SavedType::Vector3int16, "X Y Z"},
}};

/// Takes the text up to the first `separator` off `text`.
std::string_view takeWord(std::string_view& text, char separator)
{
    std::string_view word = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    return word;
}

Element childNamed(Element parent, std::string_view name)
{
    Element child = parent.first_child();
    while (child && child.name() != name)
        child = child.next_sibling();
    return child;
}

/// Each of these readers returns false for what is malformed. This one also takes `INF` and `NAN`.
bool appendNumbers(Element element, Numbers& numbers)
{
    const char* at = element.child_value();
    size_t before = numbers.size();
    for (at += std::strspn(at, kSpaces); *at != '\0'; at += std::strspn(at, kSpaces))
    {
        char* end = nullptr;
        numbers.push_back(std::strtod(at, &end));
        if (end == at)
            return false;
        at = end;
    }
    return numbers.size() > before;
}

bool appendFields(Element element, std::string_view fields, Numbers& numbers)
{
    while (!fields.empty())
    {
        Element field = element;
        for (std::string_view path = takeWord(fields, ' '); !path.empty();)
            field = childNamed(field, takeWord(path, '/'));
        if (!appendNumbers(field, numbers))
            return false;
    }
    return true;
}

std::optional<bool> flagOf(Element element)
{
    std::string word = asciiLower(trim(element.child_value()));
    return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

/// All three channels in one integer.
bool appendPackedColor(Element element, Numbers& numbers)
{
    std::optional<int64_t> packed = parseInteger(trim(element.child_value()));
    for (int shift : {16, 8, 0})
        numbers.push_back(static_cast<double>((packed.value_or(0) >> shift) & 255) / 255);
    return packed.has_value();
}

/// Each keypoint ends in an envelope that means nothing.
bool appendColorKeypoints(Element element, Numbers& numbers)
{
    Numbers all;
    if (!appendNumbers(element, all) || all.size() % 5 != 0)
        return false;
    for (size_t at = 0; at < all.size(); ++at)
        if (at % 5 != 4)
            numbers.push_back(all[at]);
    return true;
}

bool appendPhysicalProperties(Element element, Numbers& numbers)
{
    std::optional<bool> isCustom = flagOf(element.child("CustomPhysics"));
    if (!isCustom || !*isCustom)
        return isCustom.has_value();
    Element acoustics = element.child("AcousticAbsorption");
    return appendFields(element, "Density Friction Elasticity FrictionWeight ElasticityWeight", numbers) &&
           (!acoustics || appendNumbers(acoustics, numbers));
}

bool readNumeric(Element element, std::string_view kind, SavedValue& value)
{
    if (kind == "bool")
    {
        std::optional<bool> flag = flagOf(element);
        value.type = SavedType::Bool;
        value.numbers.push_back(flag.value_or(false) ? 1 : 0);
        return flag.has_value();
    }
    // Old files pack any colour.
    if (kind == "Color3uint8" || (kind == "Color3" && !element.child("R")))
    {
        value.type = SavedType::Color3;
        return appendPackedColor(element, value.numbers);
    }
    if (const auto* layout = std::ranges::find(kLayouts, kind, &Layout::element); layout != kLayouts.end())
    {
        value.type = layout->type;
        bool isRead = layout->fields.empty() ? appendNumbers(element, value.numbers)
                                             : appendFields(element, layout->fields, value.numbers);
        return isRead && (value.type != SavedType::Number || value.numbers.size() == 1);
    }
    if (kind == "OptionalCoordinateFrame")
    {
        Element frame = element.child("CFrame");
        value.type = frame ? SavedType::CFrame : SavedType::Absent;
        return !frame || appendFields(frame, kFrameFields, value.numbers);
    }
    if (kind == "PhysicalProperties")
    {
        value.type = SavedType::PhysicalProperties;
        return appendPhysicalProperties(element, value.numbers);
    }
    value.type = kind == "ColorSequence" ? SavedType::ColorSequence : SavedType::Unknown;
    return value.type == SavedType::Unknown || appendColorKeypoints(element, value.numbers);
}

class XmlReader
{
public:
    explicit XmlReader(Model& model)
        : model(model)
    {
    }

    Result<> read(Element top)
    {
        for (Element shared : top.child("SharedStrings").children("SharedString"))
            if (!decodeBase64(shared, sharedStrings[shared.attribute("md5").value()]))
                return fail("it is damaged: a shared string is not Base64");
        // A reference may be to an instance further on.
        MOHS_CHECK(addItems(top));
        for (const Item& item : items)
            MOHS_CHECK(readProperties(item));
        return {};
    }

private:
    struct Item
    {
        Element element;
        PlaceNode* instance;
        SavedTable* table;
    };

    Result<> addChildren(Element holder, PlaceNode* parent)
    {
        for (Element element : holder.children("Item"))
        {
            std::string_view className = element.attribute("class").value();
            SavedTable*& table = tables[className];
            if (!table)
            {
                table = &model.tables.emplace_back();
                table->className = className;
            }
            MOHS_TRY(PlaceNode * instance, model.add(*table));
            model.attach(*instance, parent);
            items.push_back({element, instance, table});
            if (std::string_view referent = element.attribute("referent").value(); !referent.empty())
                referents.emplace(referent, instance);
        }
        return {};
    }

    Result<> addItems(Element top)
    {
        MOHS_CHECK(addChildren(top, nullptr));
        size_t done = 0;
        while (done < items.size())
        {
            Item item = items[done++];
            MOHS_CHECK(addChildren(item.element, item.instance));
        }
        return {};
    }

    Result<> readProperties(const Item& item)
    {
        SavedValue value;
        for (Element element : item.element.child("Properties").children())
        {
            if (element.type() != pugi::node_element)
                continue;
            std::string_view name = element.attribute("name").value();
            value.numbers.clear();
            value.text = {};
            value.target = nullptr;
            if (!readValue(element, value))
                return fail(
                    "it is damaged: the {} of a {} is no {}",
                    oneLine(name),
                    oneLine(item.table->className),
                    element.name()
                );
            if (name == "Name" && value.type == SavedType::String)
                item.instance->name = value.text;

            std::unique_ptr<SavedColumn>& column = item.table->columns[name];
            if (!column)
                column = std::make_unique<XmlColumn>();
            static_cast<XmlColumn&>(*column).add(item.instance->row, value);
        }
        return {};
    }

    bool readValue(Element element, SavedValue& value)
    {
        std::string_view kind = element.name();
        value.type = SavedType::String;
        if (kind == "string" || kind == "ProtectedString")
            value.text = textOf(element);
        else if (kind == "BinaryString")
            return decodeBase64(element, value.text);
        else if (kind == "SharedString" || kind == "NetAssetRef")
            return mayBeShared(element.attribute("name").value()) && findSharedString(element, value.text);
        else if (kind == "Content" || kind == "ContentId")
            readContent(element, value);
        else if (kind == "Font")
            return readFont(element, value);
        else if (kind == "Ref")
            readReference(element, value);
        else
            return readNumeric(element, kind, value);
        return true;
    }

    /// It may come in pieces, as when a script holds the `]]>` that would end its CDATA.
    std::string_view textOf(Element element)
    {
        if (element.first_child() == element.last_child())
            return element.child_value();
        std::string joined;
        for (Element piece : element.children())
            joined += piece.value();
        return model.keep(std::move(joined));
    }

    bool decodeBase64(Element element, std::string_view& text)
    {
        std::string digits(textOf(element));
        std::erase_if(digits, [](char letter) { return static_cast<unsigned char>(letter) <= ' '; });
        std::optional<std::string> bytes = fromBase64(digits);
        if (bytes && !bytes->empty())
            text = model.keep(std::move(*bytes));
        return bytes.has_value();
    }

    bool findSharedString(Element element, std::string_view& text) const
    {
        auto found = sharedStrings.find(trim(element.child_value()));
        if (found != sharedStrings.end())
            text = found->second;
        return found != sharedStrings.end();
    }

    /// Any child but these stands for no content.
    void readContent(Element element, SavedValue& value)
    {
        Element address = element.child("url");
        value.text = textOf(address ? address : element.child("uri"));
        if (element.child("Ref"))
            value.type = SavedType::Unknown;
    }

    bool readFont(Element element, SavedValue& value)
    {
        // Studio has written fonts with nothing in them.
        if (!element.child("Family"))
        {
            value.type = SavedType::Unknown;
            return true;
        }
        readContent(element.child("Family"), value);
        value.type = SavedType::Font;
        if (!appendFields(element, "Weight", value.numbers))
            return false;
        std::string_view style = trim(element.child_value("Style"));
        value.numbers.push_back(style == "Italic" ? 1 : 0);
        if (style != "Italic" && style != "Normal")
            value.type = SavedType::Unknown;
        return true;
    }

    void readReference(Element element, SavedValue& value) const
    {
        auto found = referents.find(trim(element.child_value()));
        value.type = SavedType::Reference;
        value.target = found == referents.end() ? nullptr : found->second;
    }

    Model& model;
    std::vector<Item> items;
    std::unordered_map<std::string_view, SavedTable*> tables;
    std::unordered_map<std::string_view, const PlaceNode*> referents;
    std::unordered_map<std::string_view, std::string_view> sharedStrings;
};

} // namespace

Result<> readXmlModel(std::string& text, Model& model)
{
    if (!trim(withoutBom(text)).starts_with('<'))
        return fail("it is in neither of Roblox's formats");
    if (static_cast<size_t>(std::ranges::count(text, '<')) > kMaxModelTags)
        return fail("it has more than {} XML tags, which is Mohs's limit", kMaxModelTags);

    // The document's texts stay in `text`, so they outlast it. A text of spaces alone is kept.
    pugi::xml_document document;
    pugi::xml_parse_result parsed = document.load_buffer_inplace(
        text.data(), text.size(), pugi::parse_default | pugi::parse_ws_pcdata_single, pugi::encoding_utf8
    );
    if (!parsed)
        return fail("it is damaged: {} at byte {}", asciiLower(parsed.description()), parsed.offset);
    Element top = document.child("roblox");
    if (!top)
        return fail("it is XML without a <roblox> element");
    if (std::string_view version = top.attribute("version").as_string("4"); version != "4")
        return fail("it is in version {} of the XML format, and Mohs reads version 4", oneLine(version));
    return XmlReader(model).read(top);
}

} // namespace mohs
