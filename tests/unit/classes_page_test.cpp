// Makes docs/simulated-classes.md from the catalogue. The build target `classes_page` writes it.
#include "roblox/types/data_types.h"
#include "sim/simulator.h"
#include "support.h"

#include <map>
#include <set>

namespace mohs
{

namespace
{

constexpr std::string_view kIntroduction = R"(# Simulated classes

<!-- Generated: `cmake --build --preset release --target classes_page` writes this page. -->

This page says what each of Roblox's classes does under `mohs --simulate`, and on the [simulator's](simulator.md) servers
and clients. For every class:

- A property holds what a script stores in it, and starts at Roblox's default. One that the engine works out, or whose default
  is not published, gives the verdict [needs engine](roblox.md) until a script sets it or the test does, with `Sim.set`.
- A method works if it is listed here, for the class or one that it inherits from. Any other needs the engine until the test
  replaces it with `spyOn`.
- Any event can be connected to. The test fires those that only the engine would, with `Sim.fire`.

A listed member may still need the engine for some uses, as the `Position` of a falling part does.
[Simulated services](services.md) has the limits and assumptions.
)";

/// The uses of data types that call `needEngine`.
constexpr auto kLimitsOfTypes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Content", "`fromObject`"},
    {"DateTime",
     "`fromIsoDate` for any form but `2020-01-02T10:30:45Z`. Formatting for a locale other than `\"en-us\"`, or with a "
     "letter that is no token, a `[` or a backslash"},
    {"Font", "Assigning to `Family`. `fromEnum` for a font whose family Roblox does not state"},
    {"PhysicalProperties",
     "`new` for a material whose numbers Roblox does not state. A material's `AcousticAbsorption`"},
    {"Random", "`NextInteger` with a bound that is no 64-bit integer"},
    {"RBXScriptSignal", "`ConnectParallel`"},
    {"SecurityCapabilities", "`fromCurrent`"},
    {"User", "`fromId`, `fromString`"},
    {"Vector2int16", "Dividing by zero"},
    {"Vector3int16", "Dividing by zero"},
});

using Names = std::set<std::string_view>;

/// The catalogue has no value for these, but the simulator gives one to each instance that it makes.
constexpr std::array<std::string_view, 4> kGivenWhenMade = {
    "Pages.IsFinished", "Player.DisplayName", "Player.UserId", "Tween.TweenInfo"
};

std::string listed(const Names& names)
{
    return join(Strings(names.begin(), names.end()), ", ");
}

std::string paragraphOf(const Names& names)
{
    std::string text;
    size_t column = 0;
    for (std::string_view name : names)
    {
        if (column > 0 && column + name.size() > 116)
        {
            text += ",\n";
            column = 0;
        }
        std::string word = format("{}{}", column > 0 ? ", " : "", name);
        text += word;
        column += word.size();
    }
    return text + ".\n";
}

/// A base class may have no default of its own, and leave it to the classes that are made.
bool isEverSimulated(std::string_view className, std::string_view member)
{
    if (std::ranges::count(kGivenWhenMade, format("{}.{}", className, member)) > 0)
        return true;
    auto hasIt = [&](const ClassInfo& info)
    {
        const Class& type = simulatedClasses()[info.name];
        return type.isA(className) && type[member].isSimulated();
    };
    return std::ranges::any_of(allClasses(), hasIt);
}

struct Row
{
    Names methods;
    Names workedOut;
    Names needEngine;
};

std::map<std::string_view, Row> rowsByClass()
{
    std::map<std::string_view, Row> rows;
    for (const Behaviour& behaviour : simulatedClasses().behaviours)
    {
        Row& row = rows[behaviour.className];
        for (const MethodCode& method : behaviour.methods)
            row.methods.insert(method.name);
        for (const PropertyCode& property : behaviour.properties)
            row.workedOut.insert(property.name);
        for (const View& view : behaviour.views)
            row.workedOut.insert(view.name);
        for (const Range& range : behaviour.ranges)
            row.workedOut.insert(range.name);
    }
    std::erase_if(
        rows, [](const auto& entry) { return entry.second.methods.empty() && entry.second.workedOut.empty(); }
    );
    for (auto& [name, row] : rows)
        for (const Member& member : findClassInfo(name)->members)
            if (member.aliasOf.empty() && member.kind == Member::Kind::Property && !isEverSimulated(name, member.name))
                row.needEngine.insert(member.name);
    return rows;
}

std::string tableOf(const std::map<std::string_view, Row>& rows, bool isOfServices)
{
    std::string text = format(
        "| {} | Methods | Properties with logic | Properties that need the engine |\n|---|---|---|---|\n",
        isOfServices ? "Service" : "Class"
    );
    for (const auto& [name, row] : rows)
        if (findClassInfo(name)->isService == isOfServices)
            text += format(
                "| **{}** | {} | {} | {} |\n", name, listed(row.methods), listed(row.workedOut), listed(row.needEngine)
            );
    return text;
}

std::string dataTypesSection()
{
    Names whole = {"Enum", "RBXScriptConnection"};
    for (auto type = static_cast<int>(Type::EnumItem); type <= static_cast<int>(Type::ValueCurveKey); ++type)
        whole.insert(typeNameOf(static_cast<Type>(type)));
    for (const auto& [name, limits] : kLimitsOfTypes)
        whole.erase(name);

    std::string text = "These are whole:\n\n" + paragraphOf(whole);
    text += "\nThese are whole but for some uses:\n\n| Type | Needs the engine |\n|---|---|\n";
    for (const auto& [name, limits] : kLimitsOfTypes)
        text += format("| {} | {} |\n", name, limits);
    return text;
}

std::string page()
{
    std::map<std::string_view, Row> rows = rowsByClass();
    Names others;
    for (const ClassInfo& info : allClasses())
        if (info.isCreatable && !rows.contains(info.name))
            others.insert(info.name);

    std::string text(kIntroduction);
    text += "\n## Services\n\n" + tableOf(rows, true);
    text += "\n`GetService` gives any other service too, with only its properties.\n";
    text += "\n## Classes with code\n\n" + tableOf(rows, false);
    text += "\n## Classes that only hold their properties\n\n";
    text += "`Instance.new` makes these. They also have all that they inherit from the classes above.\n\n";
    text += paragraphOf(others);
    text += "\n## Data types\n\n" + dataTypesSection();
    return text;
}

TEST(ClassesPage, IsUpToDate)
{
    const std::string file = MOHS_DOCS_FOLDER "/simulated-classes.md";
    if (getEnvironment("MOHS_WRITE_DOCS"))
    {
        ASSERT_TRUE(writeAll(File::create(file).value().descriptor(), page()));
    }
    EXPECT_EQ(replaceAll(readFile(file).value_or(""), "\r\n", "\n"), page())
        << "run: cmake --build --preset release --target classes_page";
}

} // namespace

} // namespace mohs
